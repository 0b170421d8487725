package change

import (
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

// Lock locks an object beyond this call, or confirms the lock that is held.
func (c *Changer) Lock(ctx context.Context, ref object.Ref, intent gate.Intent) (held gate.Held, outcome Outcome, err error) {
	if err := source.RequireSource(ref); err != nil {
		return held, outcome, err
	}
	outcome, err = c.inTurn(ctx, ref, intent, func(permit *gate.Permit, _ *Outcome) error {
		// The read shows that the session, and with it the lock, lasts.
		lock, _, err := permit.LockAndRead(ctx, object.Main)
		if err == nil && ctx.Err() != nil {
			err = context.Cause(ctx) // nobody would learn of the lock
		}
		if err == nil {
			held = lock.Hold()
		}
		return err
	})
	return held, outcome, err
}

// Locks lists the locks that are held between calls.
func (c *Changer) Locks() []gate.Held { return c.gate.Locks() }

// HeldLock finds the held lock on an object. A handle, if given, must be that lock's.
func (c *Changer) HeldLock(ref object.Ref, handle string) (gate.Held, bool, error) {
	locks := c.Locks()
	i := slices.IndexFunc(locks, func(held gate.Held) bool { return held.Object.String() == ref.String() })
	switch {
	case i < 0:
		return gate.Held{}, false, nil
	case handle != "" && !locks[i].Stuck && handle != locks[i].Handle:
		return gate.Held{}, false, fmt.Errorf("that lock_handle is not the one of the lock on %s; leave it out to use the held lock", ref)
	default:
		return locks[i], true, nil
	}
}

// Unlock frees a held lock once the changes that use it have ended.
func (c *Changer) Unlock(ctx context.Context, object object.Object) error {
	leave, err := c.queues.enter(ctx, object)
	if err != nil {
		return err
	}
	defer leave()
	return c.gate.Unlock(ctx, object)
}
