package change

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/store"
)

// After a save on top of a colleague's draft SAP names only the logon user. The
// colleague's name is kept in the journal, so that no later call, of any
// process, activates that unfinished work unasked.

func (c *Changer) rememberedAuthor(ctx context.Context, object object.Object) (string, error) {
	author, err := c.journal.DraftAuthor(context.WithoutCancel(ctx), c.system.Origin(), gate.Key(object))
	if err != nil {
		return "", fmt.Errorf("the change journal cannot tell who worked on the draft of %s: %w", object, err)
	}
	return author, nil
}

func (c *Changer) rememberAuthor(ctx context.Context, object object.Object, author string) error {
	if known, err := c.rememberedAuthor(ctx, object); err != nil || known == author {
		return err
	}
	return c.journal.SetDraftAuthor(context.WithoutCancel(ctx), c.system.Origin(), gate.Key(object), author)
}

// keepAuthor precedes a save. With no draft to save on, it forgets an old name.
func (c *Changer) keepAuthor(ctx context.Context, permit *gate.Permit) error {
	if author := permit.ForeignAuthor(); author != "" || len(permit.Drafts()) == 0 {
		return c.rememberAuthor(ctx, permit.Object, author)
	}
	return nil
}

// OtherAuthor names someone else whose changes an activation of the object
// would take along. That of a function group takes the drafts of its members.
func (c *Changer) OtherAuthor(ctx context.Context, permit *gate.Permit) (string, error) {
	switch author := permit.ForeignAuthor(); {
	case author != "":
		return author, nil
	case permit.Type == object.FunctionGroup:
		drafts, err := c.InactiveObjects(context.WithoutCancel(ctx))
		if err != nil {
			return "", err
		}
		return c.authorAmong(ctx, drafts, permit.Object)
	case len(permit.Drafts()) > 0:
		return c.rememberedAuthor(ctx, permit.Object)
	default:
		return "", nil
	}
}

// authorAmong is the remembered author of any of the drafts that belong to an object.
func (c *Changer) authorAmong(ctx context.Context, drafts []adt.Draft, object object.Object) (string, error) {
	for _, draft := range drafts {
		if !draft.BelongsTo(object) {
			continue
		}
		if author, err := c.rememberedAuthor(ctx, draft.Object); err != nil || author != "" {
			return author, err
		}
	}
	return "", nil
}

// An activation takes along every draft of its object. One that nobody asked for by
// name may take only what the journal shows to be this installation's own work.

// ForeignDraft is work in a draft that this installation did not write: that of a
// colleague, or of the logon user in another editor.
type ForeignDraft struct {
	object.Part
	Author string // empty for the logon user
	// Active is empty for a source that was never activated. Text lacks this installation's later edits.
	Active, Text string
}

// Origin completes the words "holds changes".
func (d ForeignDraft) Origin() string {
	if d.Author != "" {
		return "by " + d.Author
	}
	return "made in another editor"
}

func (d ForeignDraft) String() string {
	return fmt.Sprintf("the draft of %s holds changes %s", d.Part, d.Origin())
}

// foreignDrafts finds the foreign work that an activation of the step's object would take along.
func (s *Step) foreignDrafts(ctx context.Context) ([]ForeignDraft, error) {
	var replaced []object.Part
	switch {
	case s.Created || s.Activate == ActivateAll && !s.plan.alone:
		return nil, nil
	case s.verbatim:
		for _, e := range s.editors {
			replaced = append(replaced, e.part)
		}
	case s.plan.alone && len(s.editors) == 1 && s.editors[0].Checked:
		return s.editors[0].foreignDrafts(ctx)
	}
	return s.c.foreignDraftsOf(ctx, s.Permit.Object, replaced...)
}

// noteForeign shows the drafts that keep a change from being activated, or else names those that go along.
func (o *Outcome) noteForeign(drafts []ForeignDraft, heldBack bool) {
	if !heldBack {
		for _, draft := range drafts {
			o.Note("%s, which activate=true takes along.", draft)
		}
		return
	}
	const maxDiffs = 3
	for i, draft := range drafts {
		if i == maxDiffs {
			o.Note("%d more sources have such drafts.", len(drafts)-i)
			break
		}
		o.Note("%s:\n%s", draft, ShortDiff(draft.Active, draft.Text))
	}
	o.Note("an activation takes those changes along. Once their author agrees, call Activate.")
}

func (c *Changer) foreignDraftsOf(ctx context.Context, object object.Object, except ...object.Part) ([]ForeignDraft, error) {
	present, err := c.draftVersions(ctx, object, except...)
	if err != nil {
		return nil, err
	}
	return c.foreignAmong(ctx, present...)
}

// draftVersions reads the drafts of an object, each with the active text beneath it.
func (c *Changer) draftVersions(ctx context.Context, object object.Object, except ...object.Part) (objectVersions, error) {
	drafts, err := c.draftsOf(ctx, object, except...)
	if err != nil {
		return nil, fmt.Errorf("the drafts of %s could not be read: %w", object, err)
	}
	present, err := parallel.Collect(drafts, func(draft adt.Source) (sourceVersions, error) {
		active, err := c.activeText(ctx, draft.Part)
		return sourceVersions{Part: draft.Part, active: active, draft: &draft.Text}, err
	})
	if err != nil {
		return nil, fmt.Errorf("the active text of %s could not be read: %w", object, err)
	}
	return present, nil
}

// draftsOf reads the drafts of an object, whoever saved them. Those of a function group include its members'.
func (c *Changer) draftsOf(ctx context.Context, obj object.Object, except ...object.Part) ([]adt.Source, error) {
	if obj.Type == object.FunctionGroup { // its metadata is silent on its members, and SAP lists only one user's drafts
		sources, err := c.sources.SourcesOf(ctx, obj, object.Inactive)
		return slices.DeleteFunc(sources, func(s adt.Source) bool {
			return !s.IsDraft() || s.Owner() != obj || object.IsGenerated(s.Object) || slices.Contains(except, s.Part)
		}), err
	}
	metadata, err := c.sap.Metadata(ctx, obj)
	if err != nil {
		return nil, err
	}
	var parts []object.Part
	for _, state := range metadata.Drafts() {
		if part := (object.Part{Object: obj, Include: state.Include}); !slices.Contains(except, part) {
			parts = append(parts, part)
		}
	}
	return parallel.Collect(parts, func(part object.Part) (adt.Source, error) { return c.sap.Source(ctx, part, object.Inactive) })
}

// activeText is nil for a source that was never activated.
func (c *Changer) activeText(ctx context.Context, part object.Part) (*string, error) {
	active, err := c.sap.Source(ctx, part, object.Active)
	if adt.IsNotFound(err) || err == nil && active.IsDraft() {
		return nil, nil
	}
	return &active.Text, err
}

// foreignAmong finds the foreign work in drafts whose texts are known.
func (c *Changer) foreignAmong(ctx context.Context, present ...sourceVersions) ([]ForeignDraft, error) {
	var found []ForeignDraft
	for _, now := range present {
		text, err := c.foreignText(ctx, now)
		if err != nil {
			return nil, fmt.Errorf("the change journal cannot tell who wrote the draft of %s: %w", now.Part, err)
		}
		if text != nil {
			active := *cmp.Or(now.active, new(""))
			found = append(found, ForeignDraft{Part: now.Part, Author: c.authorOf(ctx, now.Part), Active: active, Text: *text})
		}
	}
	return found, nil
}

// foreignText follows a draft back through this installation's saves. It returns the
// text that they began with, or nil if that is the active one or a new object's.
func (c *Changer) foreignText(ctx context.Context, now sourceVersions) (*string, error) {
	same := func(a, b *string) bool { return now.same(now.handwritten(a), now.handwritten(b)) }
	text, before := now.draft, int64(math.MaxInt64)
	for !same(text, now.active) && !now.isOnlyBegun(*text) {
		change, err := c.gate.ChangeBefore(ctx, now.Part, before)
		if err != nil || change.ID == 0 {
			return text, err
		}
		before = change.ID
		then := versionsOf(change.Parts).of(now.Part)
		wrote := slices.ContainsFunc(then.written, func(written *string) bool { return same(written, text) })
		found := then.draft != nil && same(then.draft, text)
		switch {
		case wrote && c.restoredDraft(ctx, change, now.Part, text):
			before = change.Undoes
		case change.Action == store.Created && (wrote || found):
			return nil, nil
		case wrote && then.draft != nil:
			text = then.draft
		case wrote && same(then.active, now.active):
			return nil, nil
		case !found:
			return text, nil
		}
	}
	return nil, nil
}

// isOnlyBegun reports whether a text is the shell of an object that was never active, which holds nobody's work.
func (t sourceVersions) isOnlyBegun(text string) bool {
	return t.active == nil && t.Include == object.Main && isShell(t.Part, text, "")
}

// restoredDraft reports whether a change is an undo that only brought back a draft, whoever had written it.
func (c *Changer) restoredDraft(ctx context.Context, change store.Change, part object.Part, text *string) bool {
	if change.Undoes == 0 {
		return false
	}
	undone, err := c.journal.Get(ctx, change.Undoes)
	return err != nil || sameText(versionsOf(undone.Parts).of(part).draft, *text)
}

// handwritten leaves out the lines that SAP adds to the main program of a function group for new includes.
func (t sourceVersions) handwritten(text *string) *string {
	if t.Type != object.FunctionGroup || text == nil {
		return text
	}
	lines := slices.DeleteFunc(abap.Lines(*text), func(line string) bool {
		rest, isInclude := strings.CutPrefix(folded(line), "INCLUDE"+object.IncludePrefix(t.Name))
		return line == "" || isInclude && !strings.HasPrefix(rest, "TOP") && !strings.HasPrefix(rest, "UXX")
	})
	return new(strings.Join(lines, "\n"))
}

// authorOf names the colleague who worked on a draft, as far as that can be found out.
func (c *Changer) authorOf(ctx context.Context, part object.Part) string {
	metadata, _ := c.sap.Metadata(ctx, part.Object)
	for _, draft := range metadata.Drafts() {
		if draft.Include == part.Include && draft.ChangedBy != "" && draft.ChangedBy != c.gate.User() {
			return draft.ChangedBy
		}
	}
	author, _ := c.rememberedAuthor(ctx, part.Object)
	return author
}
