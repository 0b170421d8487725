package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/store"
)

// rollback puts back what a pending set has written. Unlike an undo it does all that it can, and names the rest.
// It works from the journal and from what SAP holds, so it can be repeated, also by another process.
type rollback struct {
	c      *Changer
	claim  store.Claim
	intent gate.Intent
	// force overwrites what others have saved since.
	force bool
	// reserved means that the caller has the turn on the objects.
	reserved bool
	// inDoubt means that SAP may still be working on a request of the set.
	inDoubt bool
}

// run gives the claim up. The set stays pending if another try may put more back.
func (r rollback) run(ctx context.Context, result *Result) {
	c := r.c
	result.TakenBack, result.Left = true, r.pass(ctx, result)
	if len(result.Left) > 0 { // for a passing fault, and for what had to wait for a deletion
		result.Left = r.pass(ctx, result)
	}
	open := slices.ContainsFunc(result.Left, func(l Leftover) bool { return !isFinal(l.Why) })
	if len(result.Left) > 0 || r.inDoubt {
		result.Standing = c.survey(ctx, r.claim.ID)
		result.Standing.Open = open
	}
	switch {
	case open:
		result.ID = r.claim.ID
		c.reported.Store(r.claim.ID, true)
		r.claim.Release()
	case len(result.Left) > 0:
		c.end(ctx, r.claim, store.Unknown, result)
	case r.inDoubt:
		c.end(ctx, r.claim, store.Unknown, result)
		result.Notes = append(result.Notes, fmt.Sprintf("SAP may still carry out the request that it did not answer. "+
			"UndoChange id=%d then takes that back too.", r.claim.ID))
	default:
		c.end(ctx, r.claim, store.Failed, result)
	}
}

// isFinal reports whether trying again would end the same way.
func isFinal(err error) bool {
	return errors.As(err, new(*UndoRefusedError)) || errors.As(err, new(*OvertakenError)) || errors.As(err, new(*ActivationError))
}

func (r rollback) pass(ctx context.Context, result *Result) (left []Leftover) {
	members, err := r.c.undoing(ctx, r.claim.ID, r.force)
	if err != nil {
		return []Leftover{{Why: err}}
	}
	r.intent.Set = r.claim.ID
	p := &Plan{c: r.c, intent: r.intent, whole: true, reserved: r.reserved, isRollback: true}
	if err := p.make(ctx, members); err != nil {
		return []Leftover{{Why: err}}
	}
	if p.Loss != nil {
		p.dropFailed(nil) // the same force would override those refusals too
		p.Close(ctx)
		return append(p.left, Leftover{Why: errors.New(p.Loss.Error())}) // not final, so that the set waits for force
	}
	p.doWhatCan(ctx)
	p.Close(ctx)
	for _, s := range p.Steps {
		result.Notes = append(result.Notes, s.Notes...)
		switch {
		case slices.Contains(result.Recreated, s.Ref) || slices.Contains(result.WasLive, s.Ref):
		case s.Created:
			result.Recreated = append(result.Recreated, s.Ref)
		case s.undoesActive:
			result.WasLive = append(result.WasLive, s.Ref)
		}
	}
	return p.left
}

// doWhatCan is Apply, but goes on without each step that fails.
func (p *Plan) doWhatCan(ctx context.Context) {
	p.dropFailed(nil)
	p.dropFailed(p.run(ctx, Saving, func(*Step) bool { return true }, (*Step).stage))
	p.Phase = Activating
	for err := p.activate(ctx); err != nil; err = p.activate(ctx) { // one object's error cancels the activation of all
		waiting := slices.DeleteFunc(slices.Clone(p.Steps), func(s *Step) bool { return s.skipped || !s.Draft || s.Activate == KeepDraft })
		blamed := slices.DeleteFunc(slices.Clone(waiting), func(s *Step) bool {
			return s.Err == nil && !p.Activation.Blames(s.Permit.Object)
		})
		if len(blamed) == 0 {
			blamed = waiting
		}
		for _, s := range blamed {
			s.Err = cmp.Or(s.Err, fmt.Errorf("its earlier text is back only as a draft: %w", err))
		}
		if p.dropFailed(err); len(blamed) == 0 {
			break
		}
	}
	p.dropFailed(p.run(ctx, SettingTexts, (*Step).hasTexts, (*Step).setTexts))
	p.dropFailed(p.removeAll(ctx))
}

// dropFailed takes the steps that have failed out of the plan, and keeps their errors. err is that of the phase.
func (p *Plan) dropFailed(err error) {
	known := len(p.left)
	for _, s := range p.Steps {
		if s.Err != nil {
			p.left = append(p.left, Leftover{Ref: s.Ref, Why: s.Err})
			s.Skip()
		}
	}
	if err != nil && len(p.left) == known {
		p.left = append(p.left, Leftover{Why: err})
	}
}

// undoing builds the members that take back what a set has written.
func (c *Changer) undoing(ctx context.Context, id int64, force bool) (members []Member, err error) {
	set, setErr := c.journal.Get(ctx, id)
	entries, err := c.entriesOf(ctx, id)
	if err = cmp.Or(setErr, err); err != nil {
		return nil, err
	}
	for _, entry := range slices.Backward(entries) {
		u := c.undoerOf(entry, Undo{Intent: gate.Intent{Undoes: entry.ID}, Force: force})
		u.change.ID, u.inSet = id, true // the caller knows only the set's id
		u.mayBeShell = set.Outcome != store.Done
		member := u.member()
		member.undoes, member.mayBeGone = entry.ID, member.Delete
		if entry.Action == store.Deleted { // no request may hold it any more
			member.request = entry.Transport
		}
		members = append(members, member)
	}
	return members, nil
}

// entriesOf sums up what a set has written, in one entry for each object. A new group stands for its modules and includes.
func (c *Changer) entriesOf(ctx context.Context, id int64) (entries []store.Change, err error) {
	set, err := c.journal.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, entry := range set.Written() {
		obj := gate.ObjectOf(entry.Object)
		i := slices.IndexFunc(entries, func(e store.Change) bool {
			return e.Object == entry.Object || e.Action == store.Created && e.Object == gate.Key(obj.Owner())
		})
		if i < 0 {
			entries = append(entries, entry)
		} else if entries[i].Action != store.Deleted {
			entries[i].Parts = append(entries[i].Parts, entry.Parts...)
		}
	}
	return parallel.Collect(entries, func(entry store.Change) (store.Change, error) { return c.withStoredForms(ctx, entry) })
}

// withStoredForms adds to an entry, in the journal too, what SAP has made of its texts. A fault can have kept that from being recorded.
func (c *Changer) withStoredForms(ctx context.Context, entry store.Change) (store.Change, error) {
	for _, then := range versionsOf(entry.Parts) {
		if !then.Type.IsRewritten() || len(then.written) == 0 {
			continue
		}
		now, err := c.sap.Source(ctx, then.Part, object.Inactive)
		isStoredForm := func(sent *string) bool { return isStoredFormOf(then.Part, *sent, now.Text) }
		if err != nil || then.knows(&now.Text) || !slices.ContainsFunc(then.written, isStoredForm) {
			continue // a text that stays unknown is left alone
		}
		record := store.Part{Object: gate.Key(then.Object), Include: string(then.Include), Before: then.newest(), After: &now.Text}
		if err := c.journal.AddPart(ctx, entry.ID, record); err != nil {
			return entry, err
		}
		entry.Parts = append(entry.Parts, record)
	}
	return entry, nil
}

// undoSet takes a set back: one that has ended by a set of its own, and one that was cut short by its rollback.
func (c *Changer) undoSet(ctx context.Context, set store.Change, in Undo) (Result, error) {
	if set.Outcome == store.Pending {
		claim, err := c.claim(ctx, set.ID)
		if err != nil {
			return Result{}, err
		}
		result := Result{WasCutShort: true}
		in.Transport = cmp.Or(in.Transport, set.Transport)
		rollback{c: c, claim: claim, intent: in.Intent, force: in.Force}.run(context.WithoutCancel(ctx), &result)
		if len(result.Left) > 0 {
			return result, fmt.Errorf("change %d could not be taken back in full: %w", set.ID, result.Left[0].Why)
		}
		return result, nil
	}
	members, err := c.undoing(ctx, set.ID, in.Force)
	if err != nil {
		return Result{}, err
	}
	pending, err := c.journal.PendingSets(ctx, set.Origin)
	var claim store.Claim
	if i := slices.IndexFunc(pending, func(earlier store.Change) bool { return earlier.Undoes == set.ID }); i >= 0 {
		claim, err = c.claim(ctx, pending[i].ID) // the same call finishes an undo that was cut short
	}
	if err != nil {
		return Result{}, err
	}
	return c.applyWhole(ctx, in.Intent, members, false, claim)
}
