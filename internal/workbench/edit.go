package workbench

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
)

// edit is a change of one source, whichever way its new text comes about.
type edit struct {
	gate.Intent
	ref                 object.Ref
	include             object.Include
	activate, unchecked bool
	takeAlong           bool // activates even with a ForeignDraft
	// rewrite makes the new text of the current one, which is empty for a
	// missing include. It runs again if the text differs under the lock.
	rewrite func(current adt.Source) (string, error)
}

// editor carries an edit through on an admitted object.
type editor struct {
	edit
	w       *Workbench
	pass    *gate.Pass
	outcome *Outcome
	leave   func()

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
func (w *Workbench) apply(ctx context.Context, change edit) (Outcome, error) {
	if err := requireSource(change.ref); err != nil {
		return Outcome{}, err
	}
	e, err := toChange(ctx, w, change.ref, func(object object.Object) (*editor, error) { return w.openEditor(ctx, change, object) })
	if err != nil {
		return Outcome{}, err
	}
	defer e.leave()
	return under(ctx, e.pass, func(outcome *Outcome) error { return e.run(ctx, outcome) })
}

func (w *Workbench) openEditor(ctx context.Context, change edit, object object.Object) (*editor, error) {
	leave, err := w.queues.enter(ctx, object)
	if err != nil {
		return nil, err
	}
	e := &editor{edit: change, w: w, leave: leave}
	err = together(
		func() (err error) { e.pass, err = w.admitObject(ctx, object, change.Intent); return err },
		func() error { return e.readPreview(ctx, object) },
		func() error { e.mainProgram, e.noContext = w.mainProgram(ctx, object, change.ref.Parent); return nil },
	)
	if err == nil && e.activate {
		err = e.noContext
	}
	if err != nil {
		leave()
	}
	return e, err
}

func (e *editor) readPreview(ctx context.Context, obj object.Object) (err error) {
	part := object.Part{Object: obj, Include: e.include}
	if e.preview, err = e.w.sap.Source(ctx, part, object.Inactive); adt.IsNotFound(err) && e.include != object.Main {
		e.preview, err = adt.Source{Part: part}, nil
	}
	e.current = e.preview
	return err
}

func (e *editor) run(ctx context.Context, outcome *Outcome) error {
	e.outcome, outcome.Part = outcome, e.preview.Part
	outcome.Draft = outcome.Created && e.pass.Type.HasDrafts() || e.preview.IsDraft() || len(e.pass.Drafts()) > 0
	e.mustLook = !outcome.Created && !e.unchecked && e.pass.Type.HasDrafts()
	if err := e.save(ctx); adt.IsParameterBlock(err) {
		return fmt.Errorf(`%w. Remove the lines that begin with *"; the signature belongs inside the FUNCTION statement, as in FUNCTION z_f IMPORTING iv_a TYPE i`, err)
	} else if err != nil {
		return e.w.explainLostLock(ctx, err)
	}
	if !outcome.Draft {
		return nil
	}
	foreign, err := e.foreignDrafts(ctx)
	if err != nil {
		return err
	}
	if !e.activate || len(foreign) > 0 && !e.takeAlong {
		outcome.noteHeldBack(foreign)
		return nil
	}
	for _, draft := range foreign {
		outcome.note("%s, which activate=true takes along.", draft)
	}
	return e.w.activateInto(ctx, outcome, gate.Candidate{Pass: e.pass, MainProgram: e.mainProgram})
}

// foreignDrafts looks, once, for what an activation would take along beside this installation's work.
func (e *editor) foreignDrafts(ctx context.Context) ([]ForeignDraft, error) {
	if !e.mustLook {
		return e.foreign, e.foreignErr
	}
	ctx, e.mustLook = context.WithoutCancel(ctx), false
	var here, elsewhere []ForeignDraft
	e.foreignErr = together(
		func() (err error) {
			if err = e.readActive(ctx); err == nil && e.current.IsDraft() {
				here, err = e.w.foreignAmong(ctx, trace{Part: e.current.Part, active: e.active, draft: &e.current.Text})
			}
			return err
		},
		func() (err error) {
			if e.pass.Type == object.Class || e.pass.Type == object.FunctionGroup {
				elsewhere, err = e.w.foreignDraftsOf(ctx, e.pass.Object, e.current.Part)
			}
			return err
		},
	)
	e.foreign = slices.Concat(here, elsewhere)
	return e.foreign, e.foreignErr
}

func (e *editor) save(ctx context.Context) error {
	text, err := e.newText(e.preview)
	if err != nil || e.isUnchanged(e.preview, text) {
		return err
	}
	var lock *gate.Lock
	var locked *adt.Source
	var report adt.CheckReport
	err = together(
		func() (err error) { lock, locked, err = lockAndRead(ctx, e.pass, e.include, e.outcome); return err },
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

	if err := e.w.keepAuthor(ctx, e.pass); err != nil {
		return err
	}
	if current.IsDraft() {
		lock.Active = e.active
	}
	var stored string
	err = together(
		func() (err error) { stored, err = lock.Save(ctx, e.include, locked, text); return err },
		func() error { _, _ = e.foreignDrafts(ctx); return nil }, // under the lock, and in no round trip of its own
	)
	if err != nil {
		e.outcome.EmptyInclude = lock.CreatedInclude
		return err
	}
	e.outcome.Saved, e.outcome.Draft, e.outcome.Before, e.outcome.Text = true, e.pass.Type.HasDrafts(), current.Text, stored
	if !e.outcome.Draft && !e.activate {
		e.outcome.note("a message class has no drafts, so the change is in effect.")
	}
	if current.Type.IsForm() && stored != text {
		e.outcome.note("SAP did not store all of it as sent:\n%s", Diff("sent", "stored", text, stored, 0))
	}
	e.noteLosses(current, stored)
	return nil
}

func (e *editor) newText(current adt.Source) (string, error) {
	text, err := e.rewrite(current)
	if err != nil {
		return "", err
	}
	return asStored(current, text)
}

// readActive finds the active text, which an undo needs once an edit of a draft is activated.
func (e *editor) readActive(ctx context.Context) (err error) {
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

func (e *editor) isUnchanged(current adt.Source, text string) bool {
	if abap.Normalize(current.Text) != abap.Normalize(text) {
		return false
	}
	e.outcome.Unchanged, e.outcome.Before, e.outcome.Text = true, current.Text, current.Text
	return true
}

// refreshAuthors notices a draft that someone saved between admission and lock.
func (e *editor) refreshAuthors(ctx context.Context, current adt.Source) error {
	if !current.IsDraft() || e.outcome.Created || current.Text == e.preview.Text && len(e.pass.Drafts()) > 0 {
		return nil
	}
	now, err := e.w.sap.Metadata(ctx, e.pass.Object)
	if err == nil {
		e.pass.State, e.pass.Includes, e.outcome.Draft = now.State, now.Includes, true
	}
	return err
}

// noteLosses points out what a save took away that is easy to overlook.
func (e *editor) noteLosses(before adt.Source, text string) {
	if gone := lostParameters(before, text); len(gone) > 0 {
		e.outcome.note("the signature no longer has %s; callers that use them will fail.", strings.Join(gone, ", "))
	}
	if length, stale := staleOutputLength(before, text); stale {
		e.outcome.note("output_length is still %d, as for the type before, and may cut values off. Without that line SAP works it out.", length)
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
