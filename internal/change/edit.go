package change

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// Edit is a change of one source, whichever way its new text comes about.
type Edit struct {
	gate.Intent
	Ref                 object.Ref
	Include             object.Include
	Activate, unchecked bool
	takeAlong           bool // activates even with a ForeignDraft
	// Rewrite makes the new text of the current one, which is empty for a
	// missing include. It runs again if the text differs under the lock.
	Rewrite func(current adt.Source) (string, error)
}

// Editor carries an edit through on an admitted object.
type Editor struct {
	Edit
	w       *Changer
	Permit  *gate.Permit
	outcome *Outcome
	Leave   func()

	// preview is the source as read without the lock, so that the check can
	// run while the lock is being taken.
	preview adt.Source
	// current is the preview, and then the source as read under the lock.
	current adt.Source
	// active is nil if there is no active text. See readActive.
	active      *string
	knowsActive bool
	// See foreignDrafts.
	mustLook   bool
	foreign    []ForeignDraft
	foreignErr error
	// mainProgram is the context of an include, unless noContext says why there is none.
	mainProgram object.Object
	noContext   error
}

// apply edits an existing object.
func (c *Changer) apply(ctx context.Context, change Edit) (Outcome, error) {
	if err := source.RequireSource(change.Ref); err != nil {
		return Outcome{}, err
	}
	e, err := ToChange(ctx, c, change.Ref, func(object object.Object) (*Editor, error) { return c.OpenEditor(ctx, change, object) })
	if err != nil {
		return Outcome{}, err
	}
	defer e.Leave()
	return Under(ctx, e.Permit, func(outcome *Outcome) error { return e.Run(ctx, outcome) })
}

func (c *Changer) OpenEditor(ctx context.Context, change Edit, object object.Object) (*Editor, error) {
	leave, err := c.queues.enter(ctx, object)
	if err != nil {
		return nil, err
	}
	e := &Editor{Edit: change, w: c, Leave: leave}
	err = parallel.Together(
		func() (err error) { e.Permit, err = c.admitObject(ctx, object, change.Intent); return err },
		func() error { return e.readPreview(ctx, object) },
		func() error {
			e.mainProgram, e.noContext = c.sources.MainProgram(ctx, object, change.Ref.Parent)
			return nil
		},
	)
	if err == nil && e.Activate {
		err = e.noContext
	}
	if err != nil {
		leave()
	}
	return e, err
}

func (e *Editor) readPreview(ctx context.Context, obj object.Object) (err error) {
	part := object.Part{Object: obj, Include: e.Include}
	if e.preview, err = e.w.sap.Source(ctx, part, object.Inactive); adt.IsNotFound(err) && e.Include != object.Main {
		e.preview, err = adt.Source{Part: part}, nil
	}
	e.current = e.preview
	return err
}

func (e *Editor) Run(ctx context.Context, outcome *Outcome) error {
	e.outcome, outcome.Part = outcome, e.preview.Part
	outcome.Draft = outcome.Created && e.Permit.Type.HasDrafts() || e.preview.IsDraft() || len(e.Permit.Drafts()) > 0
	e.mustLook = !outcome.Created && !e.unchecked && e.Permit.Type.HasDrafts()
	if err := e.save(ctx); adt.IsParameterBlock(err) {
		return fmt.Errorf(`%w. Remove the lines that begin with *"; the signature belongs inside the FUNCTION statement, as in FUNCTION z_f IMPORTING iv_a TYPE i`, err)
	} else if err != nil {
		return e.w.ExplainLostLock(ctx, err)
	}
	if !outcome.Draft {
		return nil
	}
	foreign, err := e.foreignDrafts(ctx)
	if err != nil {
		return err
	}
	if !e.Activate || len(foreign) > 0 && !e.takeAlong {
		outcome.noteHeldBack(foreign)
		return nil
	}
	for _, draft := range foreign {
		outcome.Note("%s, which activate=true takes along.", draft)
	}
	return e.w.activateInto(ctx, outcome, gate.Candidate{Permit: e.Permit, MainProgram: e.mainProgram})
}

// foreignDrafts looks, once, for what an activation would take along beside this installation's work.
func (e *Editor) foreignDrafts(ctx context.Context) ([]ForeignDraft, error) {
	if !e.mustLook {
		return e.foreign, e.foreignErr
	}
	ctx, e.mustLook = context.WithoutCancel(ctx), false
	var here, elsewhere []ForeignDraft
	e.foreignErr = parallel.Together(
		func() (err error) {
			if err = e.readActive(ctx); err == nil && e.current.IsDraft() {
				here, err = e.w.foreignAmong(ctx, sourceVersions{Part: e.current.Part, active: e.active, draft: &e.current.Text})
			}
			return err
		},
		func() (err error) {
			if e.Permit.Type == object.Class || e.Permit.Type == object.FunctionGroup {
				elsewhere, err = e.w.foreignDraftsOf(ctx, e.Permit.Object, e.current.Part)
			}
			return err
		},
	)
	e.foreign = slices.Concat(here, elsewhere)
	return e.foreign, e.foreignErr
}

func (e *Editor) save(ctx context.Context) error {
	text, err := e.newText(e.preview)
	if err != nil || e.isUnchanged(e.preview, text) {
		return err
	}
	var lock *gate.Lock
	var locked *adt.Source
	var report adt.CheckReport
	err = parallel.Together(
		func() (err error) { lock, locked, err = LockAndRead(ctx, e.Permit, e.Include, e.outcome); return err },
		func() (err error) { report, err = e.check(ctx, text); return err },
		func() error { return e.readActive(ctx) },
	)
	if err != nil {
		return err
	}

	current := adt.Source{Part: e.preview.Part}
	if locked != nil {
		current = *locked
	}
	e.current = current
	if err := e.refreshAuthors(ctx, current); err != nil {
		return err
	}
	if current.Text != e.preview.Text {
		if text, err = e.newText(current); err != nil || e.isUnchanged(current, text) {
			return err
		}
		if report, err = e.check(ctx, text); err != nil {
			return err
		}
	}
	if err := e.judge(ctx, report); err != nil {
		return err
	}
	if err := e.vetLosses(ctx, current, text); err != nil {
		return err
	}

	if err := e.w.keepAuthor(ctx, e.Permit); err != nil {
		return err
	}
	if current.IsDraft() {
		lock.Active = e.active
	}
	var stored string
	err = parallel.Together(
		func() (err error) { stored, err = lock.Save(ctx, e.Include, locked, text); return err },
		func() error { _, _ = e.foreignDrafts(ctx); return nil }, // under the lock, and in no round trip of its own
	)
	if err != nil {
		e.outcome.EmptyInclude = lock.CreatedInclude
		return err
	}
	e.outcome.Saved, e.outcome.Draft, e.outcome.Before, e.outcome.Text = true, e.Permit.Type.HasDrafts(), current.Text, stored
	if !e.outcome.Draft && !e.Activate {
		e.outcome.Note("a message class has no drafts, so the change is in effect.")
	}
	if current.Type.IsDocument() && stored != text {
		e.outcome.Note("SAP did not store all of it as sent:\n%s", source.Diff("sent", "stored", text, stored, 0))
	}
	e.noteLosses(current, stored)
	return nil
}

func (e *Editor) newText(current adt.Source) (string, error) {
	text, err := e.Rewrite(current)
	if err != nil {
		return "", err
	}
	return asStored(current, text)
}

// readActive finds the active text, which an undo needs once an edit of a draft is activated.
func (e *Editor) readActive(ctx context.Context) (err error) {
	switch {
	case e.knowsActive || e.outcome.Created:
	case e.preview.IsDraft():
		e.active, err = e.w.activeText(ctx, e.preview.Part)
	case e.preview.Text != "":
		e.active = &e.preview.Text
	}
	e.knowsActive = err == nil
	return err
}

func (e *Editor) isUnchanged(current adt.Source, text string) bool {
	if abap.Normalize(current.Text) != abap.Normalize(text) {
		return false
	}
	e.outcome.Unchanged, e.outcome.Before, e.outcome.Text = true, current.Text, current.Text
	return true
}

// refreshAuthors notices a draft that someone saved between admission and lock.
func (e *Editor) refreshAuthors(ctx context.Context, current adt.Source) error {
	if !current.IsDraft() || e.outcome.Created || current.Text == e.preview.Text && len(e.Permit.Drafts()) > 0 {
		return nil
	}
	now, err := e.w.sap.Metadata(ctx, e.Permit.Object)
	if err == nil {
		e.Permit.State, e.Permit.Includes, e.outcome.Draft = now.State, now.Includes, true
	}
	return err
}

// noteLosses points out what a save took away that is easy to overlook.
func (e *Editor) noteLosses(before adt.Source, text string) {
	if gone := lostParameters(before, text); len(gone) > 0 {
		e.outcome.Note("the signature no longer has %s; callers that use them will fail.", strings.Join(gone, ", "))
	}
	if length, stale := staleOutputLength(before, text); stale {
		e.outcome.Note("output_length is still %d, as for the type before, and may cut values off. Without that line SAP works it out.", length)
	}
}

func lostParameters(before adt.Source, text string) []string {
	if before.Type != object.FunctionModule {
		return nil
	}
	kept := abap.FunctionParameters(text)
	return slices.DeleteFunc(abap.FunctionParameters(before.Text), func(name string) bool { return slices.Contains(kept, name) })
}

// inMethod names the source in the error of a method lookup.
func inMethod(part object.Part, err error) error {
	if _, absent := errors.AsType[*abap.NoMethodError](err); absent {
		return fmt.Errorf("%s: %w. EditSource adds a method; those of local and test classes need their include", part, err)
	}
	return fmt.Errorf("%s: %w", part, err)
}
