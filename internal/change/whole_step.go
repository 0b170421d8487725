package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// What a step does besides when its Set is applied whole.

// DraftError is work in a draft that a Set would activate or delete, and that this installation did not write.
type DraftError struct{ ForeignDraft }

func (e *DraftError) Error() string { return e.String() }

// OvertakenError is a source that someone else saved while a Set was at work on it.
type OvertakenError struct{ Part object.Part }

func (e *OvertakenError) Error() string { return fmt.Sprintf("someone else has just saved %s", e.Part) }

// WritingAmong is Writing for a Set in which earlier members may edit the same source. The hash is that of the text in SAP.
func (c *Changer) WritingAmong(ctx context.Context, in Write) (Member, error) {
	member, err := c.Writing(ctx, in)
	if err != nil {
		return member, err
	}
	in.Force = true
	forced, err := c.Writing(ctx, in)
	if err != nil {
		return member, err
	}
	member.Edits[0].unguarded = forced.Edits[0].Rewrite
	if in.Method != "" {
		member.Edits[0].First = nil
	}
	return member, nil
}

// after applies an edit to what earlier edits have made of the text in SAP, which is nil for a new source.
func (edit Edit) after(edited adt.Source, inSAP *adt.Source) (string, error) {
	text, err := edit.Rewrite(edited)
	if edit.unguarded == nil || !errors.As(err, new(*StaleError)) && !errors.As(err, new(*NoHashError)) {
		return text, err
	}
	if inSAP != nil {
		if _, stale := edit.Rewrite(*inSAP); stale != nil {
			return "", err
		}
	}
	return edit.unguarded(edited)
}

// isRepeated reports whether the source is what these very edits made of it in its last change.
// A single edit finds that out by itself.
func (e *editor) isRepeated(ctx context.Context) bool {
	if len(e.later) == 0 || e.step.IsNew() {
		return false
	}
	last, _ := e.step.c.gate.ChangeBefore(ctx, e.part, math.MaxInt64) // a journal that cannot be read stops the save itself
	then := versionsOf(last.Parts).of(e.part)
	if then.newest() == nil || !then.wrote(&e.preview.Text) {
		return false
	}
	text, err := e.newText(adt.Source{Part: e.part, Text: *then.newest()})
	return err == nil && then.wrote(&text)
}

// vetDrafts finds the drafts that the object has before the Set, and refuses those that the step may not take along.
func (s *Step) vetDrafts(ctx context.Context) (err error) {
	if s.undoes != 0 || len(s.Permit.Drafts()) == 0 && s.Permit.Type != object.FunctionGroup {
		return nil
	}
	if s.earlierDrafts, err = s.c.draftVersions(ctx, s.Permit.Object); err != nil {
		return err
	}
	foreign, err := s.c.foreignAmong(ctx, s.earlierDrafts...)
	if obstacles := s.Activate.obstacles(foreign); len(obstacles) > 0 {
		return &DraftError{obstacles[0]}
	}
	for _, draft := range foreign {
		s.Note("%s, which go along.", draft)
	}
	return err
}

// recordDrafts journals the drafts that the activation takes along and no save has replaced, so that they can come back.
func (s *Step) recordDrafts(ctx context.Context) error {
	for _, then := range s.earlierDrafts {
		if _, replaced := s.stored[then.Part]; replaced || s.Delete || s.leavesToOthers(then.Object) {
			continue
		}
		if err := s.Permit.RecordDraft(ctx, then.Part, *then.draft, then.active); err != nil {
			return err
		}
	}
	return nil
}

// leavesToOthers reports whether a module or include of the step's group is a member in its own right.
func (s *Step) leavesToOthers(obj object.Object) bool {
	return obj != s.Permit.Object && slices.ContainsFunc(s.plan.Steps, func(other *Step) bool { return other.is(obj) })
}

// mayActivateWhole makes sure, as late as can be, that nobody else has saved the object since the step did.
func (s *Step) mayActivateWhole(ctx context.Context) (bool, error) {
	if !s.Draft || s.Activate == KeepDraft || s.Delete {
		return false, nil
	}
	looks := []func() error{func() error { return s.chooseMainProgram(ctx) }}
	var edited []object.Part
	for _, e := range s.editors {
		edited, looks = append(edited, e.part), append(looks, func() error { return e.requireAsLeft(ctx) })
	}
	hasMoreSources := s.Permit.Type == object.Class || s.Permit.Type == object.FunctionGroup
	if hasMoreSources && !s.Created && s.Activate != ActivateAll {
		looks = append(looks, func() error {
			foreign, err := s.c.foreignDraftsOf(ctx, s.Permit.Object, edited...)
			if len(foreign) > 0 {
				return &OvertakenError{foreign[0].Part}
			}
			return err
		})
	}
	if err := parallel.Together(looks...); err != nil {
		return false, err
	}
	return true, nil
}

func (e *editor) requireAsLeft(ctx context.Context) error {
	now, err := e.step.c.sap.Source(ctx, e.part, object.Inactive)
	if adt.IsNotFound(err) && e.Include != object.Main {
		err = nil
	}
	if err == nil && !isStoredFormOf(e.part, cmp.Or(e.step.stored[e.part], e.text), now.Text) {
		return &OvertakenError{e.part}
	}
	return err
}

// requireNoNewDraft refuses, under the lock, to delete a draft that someone has saved since the plan was made.
func (s *Step) requireNoNewDraft(ctx context.Context, snapshots []gate.Snapshot) error {
	if !s.plan.whole || s.undoes != 0 { // an undo accepts only the texts that it knows
		return nil
	}
	drafts := slices.DeleteFunc(versionsIn(snapshots), func(now sourceVersions) bool {
		return !now.isUnfinished() || now.same(s.earlierDrafts.of(now.Part).draft, now.draft)
	})
	foreign, err := s.c.foreignAmong(ctx, drafts...)
	if len(foreign) > 0 {
		return &OvertakenError{foreign[0].Part}
	}
	return err
}

// chooseMainProgram finds the context in which an include is activated. Any program that uses it will do.
func (s *Step) chooseMainProgram(ctx context.Context) error {
	if s.Permit.Type != object.ProgramInclude || s.mainProgram.Name != "" || s.Ref.Parent != "" {
		return nil
	}
	programs, err := s.c.sap.MainPrograms(ctx, s.Permit.Object)
	if err != nil {
		return err
	}
	if s.noContext = nil; len(programs) > 0 {
		s.mainProgram = programs[0].Object
		return nil
	}
	var members []object.Ref
	for _, other := range s.plan.Steps {
		members = append(members, other.Ref)
	}
	s.mainProgram, err = s.c.contextAmong(ctx, s.Permit.Object, "", members)
	return err
}

var (
	literal      = regexp.MustCompile(`'[^'\n]*'`)
	outputLength = regexp.MustCompile(`(?m)^output_length:.*\n?`)
)

// isStoredFormOf reports whether a text is what SAP makes, by itself, of one that was sent.
func isStoredFormOf(part object.Part, sent, text string) bool {
	t := sourceVersions{Part: part}
	switch {
	case part.Type == object.Domain && !outputLength.MatchString(sent): // the activation works it out
		return sameText(&sent, outputLength.ReplaceAllString(text, ""))
	case part.Type.IsRewritten() && !part.Type.IsDocument():
		return folded(sent) == folded(text) && slices.Equal(literal.FindAllString(sent, -1), literal.FindAllString(text, -1))
	default:
		return t.same(t.handwritten(&sent), t.handwritten(&text))
	}
}

// intent is that of the Set. An undo names in each member the entry that it takes back.
func (s *Step) intent() gate.Intent {
	intent := s.plan.intent
	if s.plan.whole {
		intent.Undoes = s.undoes
	}
	if s.plan.isRollback {
		intent.Transport = cmp.Or(intent.Transport, s.request)
	}
	return intent
}
