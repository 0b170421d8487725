package change

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
)

// ToChange is firstPlace for a change: a read-only system is not even asked.
func ToChange[T any](ctx context.Context, c *Changer, ref object.Ref, admit func(object.Object) (T, error)) (T, error) {
	if err := policy.Write(c.system.Rules()); err != nil {
		var none T
		return none, err
	}
	return source.FirstPlace(ctx, c.sources, ref, admit)
}

// admit finds an object and gets the gate's permit for it.
func (c *Changer) admit(ctx context.Context, ref object.Ref, intent gate.Intent) (*gate.Permit, error) {
	return ToChange(ctx, c, ref, func(object object.Object) (*gate.Permit, error) { return c.admitObject(ctx, object, intent) })
}

func (c *Changer) admitObject(ctx context.Context, obj object.Object, intent gate.Intent) (*gate.Permit, error) {
	permit, err := source.InItsGroup(ctx, c.sources, obj, func(object object.Object) (*gate.Permit, error) { return c.gate.Admit(ctx, object, intent) })
	if err == nil {
		err = c.sources.RefuseDisguisedTable(ctx, obj, "changing")
	}
	return permit, err
}

// InTurn admits an object and changes it once no other change of it is under way.
func (c *Changer) InTurn(ctx context.Context, ref object.Ref, intent gate.Intent, change func(*gate.Permit, *Outcome) error) (Outcome, error) {
	permit, err := c.admit(ctx, ref, intent)
	if err != nil {
		return Outcome{}, err
	}
	leave, err := c.queues.enter(ctx, permit.Object)
	if err != nil {
		return Outcome{}, err
	}
	defer leave()
	return Under(ctx, permit, func(outcome *Outcome) error { return change(permit, outcome) })
}

// Under runs a change and closes its permit on every way out.
func Under(ctx context.Context, permit *gate.Permit, change func(*Outcome) error) (outcome Outcome, err error) {
	outcome.Part = permit.Main()
	defer outcome.finish(ctx, permit)
	err = change(&outcome)
	return outcome, err
}

// LockAndRead locks an object and reads one of its sources under the lock. A
// held lock that SAP has dropped meanwhile is taken anew.
func LockAndRead(ctx context.Context, permit *gate.Permit, include object.Include, outcome *Outcome) (*gate.Lock, *adt.Source, error) {
	lock, err := permit.Lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	source, err := lock.Read(ctx, include)
	if lock.WasHeld() && adt.IsContextGone(err) {
		if err := lock.Release(ctx); err != nil {
			return nil, nil, err
		}
		outcome.Note("SAP had ended the session of the lock from LockObject, so %s was unlocked for a while.", permit.Object)
		return LockAndRead(ctx, permit, include, outcome)
	}
	return lock, source, err
}

// ExplainLostLock names the usual cause when SAP refuses a lock handle that it
// has just given out.
func (c *Changer) ExplainLostLock(ctx context.Context, err error) error {
	if !adt.IsLockLost(err) {
		return err
	}
	components, lookErr := c.sap.Components(context.WithoutCancel(ctx))
	release := adt.SystemInfo{Components: components}.Release()
	if adt.IsNotFound(lookErr) || release != "" && release < "751" { // 7.40 lacks the resource
		return fmt.Errorf("%c. Releases below 7.51 ignore stateful HTTP sessions unless the back end is enhanced for them, so the lock is gone before the save. "+
			"Repeating does not help; ask the Basis team. Reading still works", err)
	}
	return fmt.Errorf("%c. SAP dropped the lock; if that happens again, a proxy may be breaking the stateful session", err)
}
