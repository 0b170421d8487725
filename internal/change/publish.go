package change

import (
	"context"

	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// Publish switches the local endpoints of a service binding on or off.
func (c *Changer) Publish(ctx context.Context, name string, wanted bool, intent gate.Intent) (Outcome, error) {
	return c.InTurn(ctx, object.RefTo(object.Object{Type: object.ServiceBinding, Name: name}), intent, func(permit *gate.Permit, outcome *Outcome) error {
		changed, err := permit.Publish(ctx, wanted)
		if err != nil {
			return err
		}
		if outcome.Publication = string(store.Published); !wanted {
			outcome.Publication = string(store.Unpublished)
		}
		if !changed {
			outcome.Publication += " already"
		}
		return nil
	})
}
