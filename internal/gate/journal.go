package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// entry is the journal entry of a permit, begun with its first change.
type entry struct {
	id      int64
	outcome store.Outcome
}

// ChangeID is the journal entry of the changes made so far, or 0.
func (p *Permit) ChangeID() int64 {
	if p.entry.outcome == store.Failed {
		return 0
	}
	return p.entry.id
}

// Join makes the journal entry of the permit a member of a set.
func (p *Permit) Join(set int64) { p.intent.Set = set }

// RecordDraft journals a draft that an activation is about to take along, with the active text beneath it.
func (p *Permit) RecordDraft(ctx context.Context, part object.Part, draft string, active *string) error {
	record := store.Part{Object: Key(part.Object), Include: string(part.Include), Description: p.Description,
		Before: &draft, After: &draft, WasDraft: true, Active: active}
	return p.journaled(ctx, store.Saved, []store.Part{record}, func(context.Context) error { return nil })
}

// Subject names what a change is about.
func Subject(change store.Change) string {
	if change.Action == store.Applied {
		return change.Description
	}
	return ObjectOf(change.Object).String()
}

// Key names an object in the journal.
func Key(object object.Object) store.Object {
	return store.Object{Type: string(object.Type), Name: object.Name, Group: object.Group}
}

// ObjectOf is the inverse of Key.
func ObjectOf(key store.Object) object.Object {
	return object.Object{Type: object.Type(key.Type), Name: key.Name, Group: key.Group}
}

// PartOf is the source that a record of the journal is about.
func PartOf(record store.Part) object.Part {
	return object.Part{Object: ObjectOf(record.Object), Include: cmp.Or(object.Include(record.Include), object.Main)}
}

// LastChange is this installation's latest change of an object, or the zero Change.
func (g *Gate) LastChange(ctx context.Context, object object.Object) (store.Change, error) {
	change, err := g.journal.Last(ctx, g.system.Origin(), Key(object))
	if errors.Is(err, store.ErrNoChange) {
		return store.Change{}, nil
	}
	return change, err
}

// ChangeBefore is this installation's latest change below an id that touched a source or
// created its object, or the zero Change.
func (g *Gate) ChangeBefore(ctx context.Context, part object.Part, id int64) (store.Change, error) {
	change, err := g.journal.Before(ctx, id, g.system.Origin(), Key(part.Owner()), Key(part.Object), string(part.Include))
	if errors.Is(err, store.ErrNoChange) {
		return store.Change{}, nil
	}
	return change, err
}

// journaled records a change, then makes it, then records how it ended. A
// change that has begun is finished even if the caller has gone.
func (p *Permit) journaled(ctx context.Context, action store.Action, parts []store.Part, change func(context.Context) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx = context.WithoutCancel(ctx)
	if err := p.record(ctx, action, parts...); err != nil {
		return fmt.Errorf("SAP was not asked, because the change journal cannot record the change: %w", err)
	}
	err := change(ctx)
	p.gate.changed(p.Object)

	_, unknown := errors.AsType[*UnknownOutcomeError](err)
	switch {
	case err == nil:
		p.entry.outcome = store.Done
	case p.entry.outcome == store.Done:
	case unknown:
		p.entry.outcome = store.Unknown
	default:
		p.entry.outcome = store.Failed
	}
	if journalErr := p.gate.journal.Finish(ctx, p.entry.id, p.entry.outcome, p.Request); journalErr != nil {
		p.note("the change journal has the old text, but could not record the outcome: %v", journalErr)
	}
	return err
}

func (p *Permit) record(ctx context.Context, action store.Action, parts ...store.Part) (err error) {
	g := p.gate
	if p.entry.id == 0 {
		p.entry.id, err = g.journal.Begin(ctx, store.Change{
			System: g.system.Name, Origin: g.system.Origin(), User: g.User(), Tool: p.intent.Tool, Undoes: p.intent.Undoes,
			Action: action, Object: Key(p.Object), Package: p.journalPackage(), Description: p.Description, Parts: parts,
			Set: p.intent.Set,
		})
		return err
	}
	for _, part := range parts {
		if err := g.journal.AddPart(ctx, p.entry.id, part); err != nil {
			return err
		}
	}
	return nil
}

// journalPackage is where the object would be created again.
func (p *Permit) journalPackage() string {
	if p.Type == object.Package {
		return p.SuperPackage
	}
	return p.Package
}

// recordResult adds the text that SAP made of a change. Of several records of
// one part, the first has the text before and the last the text after.
func (p *Permit) recordResult(ctx context.Context, source adt.Source, before *string) {
	part := store.Part{Object: Key(source.Object), Include: string(source.Include), Description: p.Description, Before: before,
		After: &source.Text}
	if err := p.record(ctx, store.Saved, part); err != nil {
		p.note("the change journal could not record the new text: %v", err)
	}
}
