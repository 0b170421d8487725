package change

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// blankInclude takes the place of a test include that did not exist, since ADT cannot remove one.
const blankInclude = `*"* use this source file for your ABAP unit test classes` + "\n"

// restorer brings the sources of an admitted object back to earlier versions.
type restorer struct {
	*undoer
	permit  *gate.Permit
	outcome *Outcome
	present objectVersions // follows the saves
	// mainProgram is the context of an include, unless noContext says why there is none.
	mainProgram object.Object
	noContext   error
}

// restoration is a text that a source is to get.
type restoration struct {
	sourceVersions
	text *string
}

// restore saves and activates the wanted active versions, then saves the wanted drafts on top.
func (u *undoer) restore(ctx context.Context, permit *gate.Permit, wanted, present objectVersions, outcome *Outcome) error {
	r := &restorer{undoer: u, permit: permit, outcome: outcome, present: present}
	r.mainProgram, r.noContext = u.w.sources.MainProgram(ctx, permit.Object, "")
	actives, drafts := r.plan(wanted)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx = context.WithoutCancel(ctx) // half an undo is worse than none

	if err := r.saveAll(ctx, actives, len(actives) == 1 && u.change.Action == store.Saved && !u.Force); err != nil {
		return err
	}
	var activationErr error
	if len(actives) > 0 && permit.Type.HasDrafts() {
		activationErr = r.activate(ctx, wanted, actives)
	}
	activationErr = cmp.Or(activationErr, r.restorePool(ctx, wanted))
	if err := r.saveAll(ctx, drafts, false); err != nil {
		return err
	}
	if len(drafts) > 0 {
		outcome.Draft = !outcome.Activated
		outcome.Note("%s was a draft before change %d, and is one again, which does not run.", drafts[0].Part, u.change.ID)
	}
	outcome.Unchanged = !outcome.Saved
	return activationErr
}

func (r *restorer) plan(wanted objectVersions) (actives, drafts []restoration) {
	for _, then := range wanted {
		now := r.present.of(then.Part)
		if object.IsGenerated(then.Object) || !then.Type.HasSource() || then.Include.IsPoolPart() {
			continue
		}
		if then.newest() == nil && now.newest() != nil {
			then.active = new(blankInclude)
			r.outcome.Note("ADT cannot remove an include, so %s is left empty.", then.Part)
		}
		isActive := now.active != nil && then.same(then.active, now.active)
		if then.active != nil && (!isActive || then.draft == nil && now.draft != nil) {
			actives = append(actives, restoration{then, then.active})
		}
		if then.draft != nil {
			drafts = append(drafts, restoration{then, then.draft})
		}
	}
	return actives, drafts
}

// saveAll first creates the members that a group lacks, since that can change its main source.
func (r *restorer) saveAll(ctx context.Context, steps []restoration, mustCompile bool) error {
	for _, step := range steps {
		if step.Object == r.permit.Object || r.present.of(step.Part).newest() != nil {
			continue
		}
		member, err := r.permit.CreateMember(ctx, adt.NewObject{Object: step.Object, Description: cmp.Or(step.description, step.Name)})
		if err != nil {
			return err
		}
		skeleton, err := member.Skeleton(ctx)
		if err != nil {
			return err
		}
		r.saved(step.Part, skeleton.Text)
	}
	for _, step := range steps {
		if err := r.save(ctx, step, mustCompile); err != nil {
			r.outcome.Incomplete = r.outcome.Saved || r.outcome.Created
			return r.w.ExplainLostLock(ctx, err)
		}
	}
	return nil
}

// save takes the way of any other edit, and looks under the lock once more for a change by others.
func (r *restorer) save(ctx context.Context, step restoration, mustCompile bool) error {
	permit := r.permit
	if step.Object != permit.Object {
		permit = permit.Member(step.Type, step.Name)
	}
	defer permit.Close(ctx)
	seen := r.present.of(step.Part)
	result := Outcome{Created: r.outcome.Created, Draft: r.outcome.Draft || seen.draft != nil}
	e := &Editor{w: r.w, Permit: permit, outcome: &result, mainProgram: r.mainProgram, noContext: r.noContext}
	e.Edit = Edit{Include: step.Include, Activate: mustCompile, Rewrite: func(current adt.Source) (string, error) {
		if !r.Force && !r.outcome.Created && !seen.same(seen.newest(), &current.Text) {
			return "", changedSince(step.Part, r.change.ID)
		}
		return *step.text, nil
	}}
	if err := e.readPreview(ctx, step.Object); err != nil {
		return err
	}
	err := e.save(ctx)
	if _, broken := errors.AsType[*SyntaxError](err); broken {
		r.outcome.addMessages(result.Messages)
		return &UndoRefusedError{"the earlier text does not pass the syntax check", "saves it as a draft"}
	}
	if result.Saved {
		if step.Part == r.outcome.Part {
			r.outcome.Before, r.outcome.Text = cmp.Or(r.outcome.Before, result.Before), result.Text
		}
		r.saved(step.Part, result.Text)
	}
	return err
}

func (r *restorer) saved(part object.Part, text string) {
	now := r.present.of(part)
	now.draft = &text
	r.present = append(slices.DeleteFunc(r.present, func(t sourceVersions) bool { return t.Part == part }), now)
	r.outcome.Saved, r.outcome.Draft = true, part.Type.HasDrafts()
}

// leftByUndo reports whether a draft is an earlier active text that an undo could not activate yet.
// Where the journal cannot tell, it counts as someone's work.
func (r *restorer) leftByUndo(ctx context.Context, now sourceVersions) bool {
	changes, _ := r.w.Changes(ctx, now.Name, 0)
	last := slices.IndexFunc(changes, func(c store.Change) bool {
		return c.Outcome != store.Failed && slices.ContainsFunc(c.Parts, func(p store.Part) bool { return gate.PartOf(p) == now.Part })
	})
	if last < 0 {
		return false
	}
	undone, err := r.w.journal.Get(ctx, changes[last].Undoes)
	then := versionsOf(undone.Parts).of(now.Part)
	return err == nil && then.draft == nil && then.same(then.active, now.draft)
}

// activate leaves a draft where the activation would take other work along.
func (r *restorer) activate(ctx context.Context, wanted objectVersions, restored []restoration) error {
	r.outcome.Draft = true
	var replaced []object.Part
	for _, step := range restored {
		replaced = append(replaced, step.Part)
	}
	if may, err := r.w.mayActivate(ctx, r.permit.Object, r.outcome, replaced...); !may {
		return err
	}
	for _, now := range r.present {
		unfinished := now.draft != nil && !now.same(now.draft, now.active) && !object.IsGenerated(now.Object) && !now.Include.IsPoolPart()
		if unfinished && !r.outcome.Created && !slices.ContainsFunc(wanted, func(t sourceVersions) bool { return t.Part == now.Part }) && !r.leftByUndo(ctx, now) {
			r.outcome.Note("%s has a draft that an activation would take along, so what runs has not changed. Activate activates both.", now.Part)
			return nil
		}
	}
	switch author, err := r.w.otherAuthor(ctx, r.permit); {
	case err != nil || r.noContext != nil:
		return cmp.Or(err, r.noContext)
	case author != "":
		r.outcome.Note("%s has worked on the draft, so it was not activated. Once %[1]s agrees, call Activate.", author)
		return nil
	case r.permit.Type == object.ProgramInclude && r.mainProgram.Name == "":
		r.outcome.Note("no active program uses the include; activate it together with one that does.")
		return nil
	default:
		return r.w.activateInto(ctx, r.outcome, gate.Candidate{Permit: r.permit, MainProgram: r.mainProgram})
	}
}
