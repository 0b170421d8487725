package change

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
