package landscape

import (
	"context"
	"fmt"

	"sap-mcp/internal/object"
	"sap-mcp/internal/panics"
)

// Live is a system that has been used since it was configured.
type Live struct {
	*System
	*Services
}

// Live lists the systems that have a connection, for a look at their state.
// To send a request, Use the system.
func (l *Landscape) Live() []Live {
	l.mu.Lock()
	l.follow()
	systems := l.systems
	l.mu.Unlock()

	var live []Live
	for _, system := range systems {
		if connection := system.connection(); connection != nil {
			live = append(live, Live{system, connection})
		}
	}
	return live
}

// Unlock frees a held lock, but waits for SAP only as long as ctx lasts. The
// request itself is never abandoned.
func (c *Services) Unlock(ctx context.Context, object object.Object) error {
	done := make(chan error, 1)
	panics.Go(func() { done <- panics.Catch(func() error { return c.Changer.Unlock(ctx, object) }) })
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return fmt.Errorf("SAP has not answered yet: %w", context.Cause(ctx))
	}
}
