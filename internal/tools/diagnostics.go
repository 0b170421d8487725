package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/adt/dumps"
	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/adt/traces"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/diagnose"
	"sap-mcp/internal/object"
	"sap-mcp/internal/toolkit"
)

func diagnosticTools() []toolkit.Tool { return slices.Concat(dumpTools(), traceTools()) }

// dumpedError is the summary of the dump that ended a run.
type dumpedError string

func (e dumpedError) Error() string { return string(e) }

// explainDump turns the error of a run that began at started, and has just
// ended in a short dump, into the dump's id and summary. It passes any other error on.
func explainDump(ctx context.Context, c *toolkit.Call, runErr error, started time.Time) error {
	page, dumped := dumps.ReadErrorPage(runErr)
	if !dumped {
		return runErr
	}
	found, err := c.Diagnostics.DumpOfRun(ctx, page, started)
	var r report
	if found.Dump != nil {
		r.add("The run ended in short dump %s; GetDump shows its source and variables.", found.Dump.Key.Short())
		r.addDumpSummary(*found.Dump)
		return dumpedError(r.String())
	}
	r.add("The run ended with an error: %s", found.Text)
	switch {
	case err != nil:
		r.add("Its dump could not be read: %v", err)
	case len(found.Candidates) == 0:
		r.add("SAP lists no dump for it; an error message of type E or A ends a run without one.")
	default:
		r.add("No dump is certainly its own. These are from the same moment:")
	}
	r.addDumpRows(found.Candidates, c.System.Client)
	return errors.New(r.String())
}

// traced makes a run measure its execution of target and append the profile to
// its result. The trace request is withdrawn on every way out.
func traced(c *toolkit.Call, run debug.Run, target traces.Target) debug.Run {
	var trace *diagnose.RunTrace
	inner := run
	run.Prepare = func(ctx context.Context) (err error) {
		if inner.Prepare != nil {
			if err = inner.Prepare(ctx); err != nil {
				return err
			}
		}
		if trace, err = c.Diagnostics.TraceRun(ctx, target); err != nil {
			return fmt.Errorf("nothing was run, because it cannot be traced: %w", err)
		}
		return nil
	}
	run.Do = func(ctx context.Context, runner *runs.Runner) (string, error) {
		result, err := inner.Do(ctx, runner)
		if err != nil {
			err = fmt.Errorf("%w\nIf SAP has measured the run, ListTraces shows it as %q", err, trace.Title())
			return result, errors.Join(err, trace.Close(ctx))
		}
		profile := profileOfRun(ctx, trace)
		if err := trace.Close(ctx); err != nil {
			profile += "\nNote: " + err.Error()
		}
		return join("\n\n", result, profile), nil
	}
	run.Cleanup = func(ctx context.Context) error {
		if trace != nil {
			if err := trace.Close(ctx); err != nil {
				c.Logger.Warn("cleaning up after a traced run", "error", err)
			}
		}
		if inner.Cleanup == nil {
			return nil
		}
		return inner.Cleanup(ctx)
	}
	return run
}

// profileOfRun cannot fail, so that the run's own result is never lost.
func profileOfRun(ctx context.Context, trace *diagnose.RunTrace) string {
	const hits, tables = 10, 5
	profile, err := trace.Profile(ctx)
	if err != nil {
		return "No profile: " + err.Error()
	}
	var r report
	r.addTraceHead(profile.Trace)
	r.addHits(profile.Hits, hits)
	r.addTables(profile.Tables, tables)
	r.addDraftWarning(profile.Drafts)
	return r.String()
}

func (r *report) addDraftWarning(drafted []object.Object) {
	if len(drafted) > 0 {
		r.add("Lines count in the active version, and there is a draft of %s: give GetSource version=active.", names(drafted, 5))
	}
}

// utc writes a time of SAP's. Headers say that it is UTC.
func utc(at time.Time) string { return when(!at.IsZero(), at.UTC().Format(time.DateTime)) }

func getSQLTraceState(ctx context.Context, c *toolkit.Call, _ struct{}) (string, error) {
	states, err := c.Diagnostics.SQLTraceStates(ctx)
	if err != nil {
		return "", err
	}
	var r report
	for _, state := range states {
		if len(state.On) == 0 {
			continue
		}
		var filters []string
		for _, filter := range state.Filters {
			filters = append(filters, filter.Name+"="+filter.Value)
		}
		r.row(state.Instance, "ON: "+strings.Join(state.On, ", "), cmp.Or(strings.Join(filters, " "), "no filter"),
			prefixed("changed ", join(" ", prefixed("by ", state.ChangedBy), when(!state.ChangedAt.IsZero(), "at "+utc(state.ChangedAt)+" UTC"))))
	}
	if len(r.lines) == 0 {
		return fmt.Sprintf("No ST05 trace is on (%s).", count(len(states), "application server")), nil
	}
	r.add("A trace is on at %d of %s. It slows what it records; transaction ST05 switches it off.", len(r.lines), count(len(states), "application server"))
	return r.String(), nil
}
