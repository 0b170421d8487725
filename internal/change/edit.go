package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// editor carries the edits of one source through.
type editor struct {
	Edit   // the first of them
	later  []Edit
	step   *Step
	part   object.Part
	permit *gate.Permit // of the part's object, once the save has begun

	// preview is the source as read without the lock, so that the check can run while the lock is being taken.
	preview adt.Source
	isRead  bool
	// text is what the plan has made of the preview.
	text string
	// current is the preview, and then the source as read under the lock.
	current adt.Source
	// active is nil if there is no active text. See readActive.
	active      *string
	knowsActive bool

	// See foreignDrafts.
	hasLooked  bool
	foreign    []ForeignDraft
	foreignErr error
}

// editorsFor has one editor for each source that the edits touch.
func (s *Step) editorsFor(obj object.Object, edits []Edit) (editors []*editor) {
	for _, edit := range edits {
		part := object.Part{Object: cmp.Or(edit.inGroup.Object, obj), Include: edit.Include}
		if i := slices.IndexFunc(editors, func(e *editor) bool { return e.part == part }); i >= 0 {
			editors[i].later = append(editors[i].later, edit)
		} else {
			editors = append(editors, &editor{Edit: edit, step: s, part: part, preview: adt.Source{Part: part}})
		}
	}
	return editors
}

func (e *editor) readPreview(ctx context.Context) (err error) {
	e.preview, err = e.step.c.sap.Source(ctx, e.part, object.Inactive)
	if adt.IsNotFound(err) && e.Include != object.Main {
		e.preview, err = adt.Source{Part: e.part}, nil
	}
	e.current, e.isRead = e.preview, true
	return err
}

// foreignDrafts looks, once, for what an activation would take along beside this installation's work.
// It is the way of a checked edit, which has read most of that already.
func (e *editor) foreignDrafts(ctx context.Context) ([]ForeignDraft, error) {
	s := e.step
	if e.hasLooked || !e.Checked || s.verbatim || s.Created || !e.part.Type.HasDrafts() {
		return e.foreign, e.foreignErr
	}
	ctx, e.hasLooked = context.WithoutCancel(ctx), true
	var here, elsewhere []ForeignDraft
	e.foreignErr = parallel.Together(
		func() (err error) {
			if err = e.readActive(ctx); err == nil && e.current.IsDraft() {
				here, err = s.c.foreignAmong(ctx, sourceVersions{Part: e.current.Part, active: e.active, draft: &e.current.Text})
			}
			return err
		},
		func() (err error) {
			if e.part.Type == object.Class || e.part.Type == object.FunctionGroup {
				elsewhere, err = s.c.foreignDraftsOf(ctx, e.permit.Object, e.current.Part)
			}
			return err
		},
	)
	e.foreign = slices.Concat(here, elsewhere)
	return e.foreign, e.foreignErr
}

// save locks the source, makes sure that it is what the plan read or else edits it anew, and stores the text.
func (e *editor) save(ctx context.Context) error {
	if err := e.prepare(ctx); err != nil || e.keptAsIs() {
		return err
	}
	var lock *gate.Lock
	var locked *adt.Source
	var report adt.CheckReport
	err := parallel.Together(
		func() (err error) { lock, locked, err = e.permit.LockAndRead(ctx, e.Include); return err },
		func() (err error) { report, err = e.check(ctx, e.text); return err },
		func() error { return e.readActive(ctx) },
	)
	if err != nil {
		return err
	}
	e.current = *cmp.Or(locked, &adt.Source{Part: e.preview.Part})
	if err := e.refreshAuthors(ctx); err != nil {
		return err
	}
	if e.current.Text != e.preview.Text {
		if e.step.plan.whole && !e.step.verbatim && e.current.IsDraft() {
			return &OvertakenError{e.part}
		}
		if e.text, err = e.newText(e.current); err != nil || e.keptAsIs() {
			return err
		}
		if report, err = e.check(ctx, e.text); err != nil {
			return err
		}
	}
	if err := e.judge(ctx, report); err != nil {
		return err
	}
	if err := e.step.c.keepAuthor(ctx, e.permit); err != nil {
		return err
	}
	if e.current.IsDraft() {
		lock.Active = e.active
	}
	var stored string
	err = parallel.Together(
		func() (err error) { stored, err = lock.Save(ctx, e.Include, locked, e.text); return err },
		func() error { _, _ = e.foreignDrafts(ctx); return nil }, // under the lock, and in no round trip of its own
	)
	if err != nil {
		e.step.EmptyInclude = lock.CreatedInclude
		return err
	}
	e.reportSave(stored)
	return nil
}

// prepare reads a source that the plan could not, or that has changed with the creation of its group's members.
func (e *editor) prepare(ctx context.Context) (err error) {
	s := e.step
	e.permit = s.Permit
	if e.inGroup.Name != "" {
		e.permit = s.Permit.Member(e.part.Type, e.part.Name)
	}
	if !e.isRead {
		if err := e.readPreview(ctx); err != nil {
			return err
		}
		e.text, err = e.newText(e.preview)
	} else if s.Created {
		e.text, err = e.newText(e.preview)
	}
	s.Draft = s.Draft || e.preview.IsDraft() || !s.Activated && len(e.permit.Drafts()) > 0
	return err
}

// keptAsIs reports, in the outcome too, whether SAP holds the new text already.
func (e *editor) keptAsIs() bool {
	if abap.Normalize(e.current.Text) != abap.Normalize(e.text) {
		return false
	}
	e.report(e.current.Text)
	e.step.Unchanged = !e.step.Saved
	return true
}

func (e *editor) report(stored string) {
	if s := e.step; s.Part == e.part || len(s.editors) == 1 && !s.verbatim {
		s.Before, s.Text = cmp.Or(s.Before, e.current.Text), stored
	}
}

// reportSave also points out what the save did that is easy to overlook.
func (e *editor) reportSave(stored string) {
	s := e.step
	e.report(stored)
	s.stored[e.part] = stored
	s.Saved, s.Unchanged, s.Draft = true, false, e.part.Type.HasDrafts()
	if s.verbatim {
		return
	}
	if !s.Draft && (s.Activate == KeepDraft || !s.plan.alone && !s.plan.whole) {
		s.Note("a message class has no drafts, so the change is in effect.")
	}
	if e.part.Type.IsDocument() && stored != e.text {
		s.Note("SAP did not store all of it as sent:\n%s", source.Diff("sent", "stored", e.text, stored, 0))
	}
	if gone := lostParameters(e.current, stored); len(gone) > 0 {
		s.Note("the signature no longer has %s; callers that use them will fail.", strings.Join(gone, ", "))
	}
	if length, stale := staleOutputLength(e.current, stored); stale {
		s.Note("output_length is still %d, as for the type before, and may cut values off. Without that line SAP works it out.", length)
	}
}

// newText applies the edits in their order.
func (e *editor) newText(current adt.Source) (text string, err error) {
	isNew := e.step.IsNew() || e.isMissing
	edited, inSAP := current, &current
	if isNew {
		edited.Text, inSAP = "", nil
	}
	for _, edit := range append([]Edit{e.Edit}, e.later...) {
		if isNew && edit.First != nil {
			edited.Text = *edit.First
		} else if edited.Text, err = edit.after(edited, inSAP); err != nil {
			return "", err
		}
	}
	if !e.step.verbatim {
		if err := keepGeneratedIncludes(current, edited.Text, isNew); err != nil {
			return "", err
		}
	}
	if isNew && !e.isRead { // SAP's spelling shows only once the object is there
		return edited.Text, nil
	}
	return asStored(current, edited.Text)
}

// readActive finds the active text, which an undo needs once an edit of a draft is activated.
func (e *editor) readActive(ctx context.Context) (err error) {
	switch {
	case e.knowsActive || e.step.Created:
	case e.preview.IsDraft():
		e.active, err = e.step.c.activeText(ctx, e.preview.Part)
	case e.preview.Text != "":
		e.active = &e.preview.Text
	}
	e.knowsActive = err == nil
	return err
}

// refreshAuthors notices a draft that someone saved between admission and lock.
func (e *editor) refreshAuthors(ctx context.Context) error {
	if !e.current.IsDraft() || e.step.Created || e.current.Text == e.preview.Text && len(e.permit.Drafts()) > 0 {
		return nil
	}
	now, err := e.step.c.sap.Metadata(ctx, e.permit.Object)
	if err == nil {
		e.permit.State, e.permit.Includes, e.step.Draft = now.State, now.Includes, true
	}
	return err
}

func lostParameters(before adt.Source, text string) []string {
	if before.Type != object.FunctionModule {
		return nil
	}
	kept := abap.FunctionParameters(text)
	return slices.DeleteFunc(abap.FunctionParameters(before.Text), func(name string) bool { return slices.Contains(kept, name) })
}
