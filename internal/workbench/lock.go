package workbench

import (
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// Lock locks an object beyond this call, or confirms the lock that is held.
func (w *Workbench) Lock(ctx context.Context, ref object.Ref, intent gate.Intent) (held gate.Held, outcome Outcome, err error) {
	if err := requireSource(ref); err != nil {
		return held, outcome, err
	}
	outcome, err = w.inTurn(ctx, ref, intent, func(pass *gate.Pass, outcome *Outcome) error {
		// The read shows that the session, and with it the lock, lasts.
		lock, _, err := lockAndRead(ctx, pass, object.Main, outcome)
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
func (w *Workbench) Locks() []gate.Held { return w.gate.Locks() }

// HeldLock finds the held lock on an object. A handle, if given, must be that lock's.
func (w *Workbench) HeldLock(ref object.Ref, handle string) (gate.Held, bool, error) {
	locks := w.Locks()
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
func (w *Workbench) Unlock(ctx context.Context, object object.Object) error {
	leave, err := w.queues.enter(ctx, object)
	if err != nil {
		return err
	}
	defer leave()
	return w.gate.Unlock(ctx, object)
}
