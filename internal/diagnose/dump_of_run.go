package diagnose

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/adt"
)

// clockSlack covers whole seconds in SAP's times, and the way of a reply.
const clockSlack = 2 * time.Second

// RunDump is what the feed says about a run that has just failed.
type RunDump struct {
	// Text is that of the error page, as far as the policy allows.
	Text string
	// Dump is set if exactly one dump fits the run.
	Dump *Dump
	// Candidates are otherwise the user's dumps of that moment, newest first.
	Candidates []adt.DumpEntry
}

// DumpOfRun looks for the dump behind the error page of a run that began at
// started and has just ended. It never gives one dump to two runs.
func (d *Diagnostics) DumpOfRun(ctx context.Context, failure adt.ErrorPage, started time.Time) (RunDump, error) {
	found, err := d.matchDump(ctx, failure, started)
	found.Text = d.shownText(failure.Text)
	for i, candidate := range found.Candidates {
		found.Candidates[i].ShortText = d.shownText(candidate.ShortText)
	}
	return found, err
}

func (d *Diagnostics) matchDump(ctx context.Context, failure adt.ErrorPage, started time.Time) (RunDump, error) {
	page, err := d.dumpPage(ctx, adt.DumpQuery{Top: 20})
	if err != nil {
		return RunDump{}, err
	}
	earliest := page.Now.Add(-time.Since(started) - clockSlack) // on SAP's clock, which may differ from this one
	unclaimed := dumpsWhere(page.Entries, func(e adt.DumpEntry) bool {
		_, claimed := d.claimedDumps.Load(e.Key)
		return !claimed
	})
	candidates := dumpsWhere(unclaimed, func(e adt.DumpEntry) bool { return failure.Quotes(e.Key) })
	fitting := candidates
	if len(candidates) == 0 {
		candidates = dumpsWhere(unclaimed, func(e adt.DumpEntry) bool {
			return strings.EqualFold(e.User, d.system.Username) && cmp.Or(e.Key.Client(), d.system.Client) == d.system.Client && !e.Time.Before(earliest)
		})
	}
	if len(fitting) != 1 {
		fitting = dumpsWhere(candidates, func(e adt.DumpEntry) bool { return e.ShortText != "" && strings.Contains(failure.Text, e.ShortText) })
	}
	if len(fitting) != 1 {
		return RunDump{Candidates: candidates}, nil
	}
	d.claimedDumps.Store(fitting[0].Key, true)
	dump, err := d.readDump(ctx, fitting[0])
	if err != nil {
		return RunDump{Candidates: fitting}, err
	}
	return RunDump{Dump: &dump}, nil
}

func dumpsWhere(dumps []adt.DumpEntry, holds func(adt.DumpEntry) bool) []adt.DumpEntry {
	return slices.DeleteFunc(slices.Clone(dumps), func(e adt.DumpEntry) bool { return !holds(e) })
}
