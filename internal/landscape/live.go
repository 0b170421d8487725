package landscape

import (
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/object"
	"sap-mcp/internal/panics"
)

// Live is a system that its caller has used since it was configured.
type Live struct {
	*System
	*Services
}

// Live lists the systems on which a caller has services, by name, for a look
// at their state. To send a request, Use the system.
func (l *Landscape) Live(caller Caller) []Live {
	return slices.DeleteFunc(l.allLive(), func(live Live) bool { return live.caller != caller })
}

func (l *Landscape) allLive() (live []Live) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.follow()
	for _, settings := range l.configured {
		for _, system := range l.systems {
			if services := system.connected(); services != nil && system.Config.Name == settings.Name {
				live = append(live, Live{system, services})
			}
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
