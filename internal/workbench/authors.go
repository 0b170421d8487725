package workbench

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// After a save on top of a colleague's draft SAP names only the logon user. The
// colleague's name is kept in the journal, so that no later call, of any
// process, activates that unfinished work unasked.

func (w *Workbench) rememberedAuthor(ctx context.Context, object object.Object) (string, error) {
	author, err := w.journal.DraftAuthor(context.WithoutCancel(ctx), w.gate.Origin(), gate.Key(object))
	if err != nil {
		return "", fmt.Errorf("the change journal cannot tell who worked on the draft of %s: %w", object, err)
	}
	return author, nil
}

func (w *Workbench) rememberAuthor(ctx context.Context, object object.Object, author string) error {
	if known, err := w.rememberedAuthor(ctx, object); err != nil || known == author {
		return err
	}
	return w.journal.SetDraftAuthor(context.WithoutCancel(ctx), w.gate.Origin(), gate.Key(object), author)
}

// keepAuthor precedes a save. With no draft to save on, it forgets an old name.
func (w *Workbench) keepAuthor(ctx context.Context, pass *gate.Pass) error {
	if author := pass.ForeignAuthor(); author != "" || len(pass.Drafts()) == 0 {
		return w.rememberAuthor(ctx, pass.Object, author)
	}
	return nil
}

// otherAuthor names someone else whose changes an activation of the object
// would take along. That of a function group takes the drafts of its members.
func (w *Workbench) otherAuthor(ctx context.Context, pass *gate.Pass) (string, error) {
	switch author := pass.ForeignAuthor(); {
	case author != "":
		return author, nil
	case pass.Type == object.FunctionGroup:
		drafts, err := w.InactiveObjects(context.WithoutCancel(ctx))
		if err != nil {
			return "", err
		}
		return w.authorAmong(ctx, drafts, pass.Object)
	case len(pass.Drafts()) > 0:
		return w.rememberedAuthor(ctx, pass.Object)
	default:
		return "", nil
	}
}

// authorAmong is the remembered author of any of the drafts that belong to an object.
func (w *Workbench) authorAmong(ctx context.Context, drafts []adt.Draft, object object.Object) (string, error) {
	for _, draft := range drafts {
		if !draft.BelongsTo(object) {
			continue
		}
		if author, err := w.rememberedAuthor(ctx, draft.Object); err != nil || author != "" {
			return author, err
		}
	}
	return "", nil
}
