package change

import (
	"context"

	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// AttributesUndo takes back a change of attributes. Package attributes makes those, and builds on this one.
type AttributesUndo func(context.Context, Undo, store.Change) (Outcome, error)

// UndoAttributesBy is called once, before the first use.
func (c *Changer) UndoAttributesBy(undo AttributesUndo) { c.undoAttributes = undo }

// IsOfAttributes reports whether a journal entry is a change of attributes, and so of no source.
func IsOfAttributes(change store.Change) bool {
	return len(change.Parts) > 0 && change.Parts[0].Include == string(object.Attributes)
}

// HasDraft reports whether an activation of the object would take anything along, whoever saved it.
func (c *Changer) HasDraft(ctx context.Context, obj object.Object) (bool, error) {
	drafts, err := c.draftsOf(ctx, obj)
	return len(drafts) > 0, err
}
