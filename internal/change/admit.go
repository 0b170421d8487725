package change

import (
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
)

// admit finds an object and gets the gate's permit for it. A read-only system is not even asked.
func (c *Changer) admit(ctx context.Context, ref object.Ref, intent gate.Intent) (*gate.Permit, error) {
	if err := policy.Write(c.system.Rules()); err != nil {
		return nil, err
	}
	return source.FirstPlace(ctx, c.sources, ref, func(obj object.Object) (*gate.Permit, error) { return c.admitObject(ctx, obj, intent) })
}

func (c *Changer) admitObject(ctx context.Context, obj object.Object, intent gate.Intent) (*gate.Permit, error) {
	permit, err := source.InItsGroup(ctx, c.sources, obj, func(object object.Object) (*gate.Permit, error) {
		return c.gate.Admit(ctx, object, intent)
	})
	if err == nil {
		err = c.sources.RefuseDisguisedTable(ctx, obj, "changing")
	}
	return permit, err
}

// inTurn admits an object and acts on it once no change of it is under way. It is for what is no Set: a lock, a publication.
func (c *Changer) inTurn(
	ctx context.Context, ref object.Ref, intent gate.Intent, act func(*gate.Permit, *Outcome) error,
) (outcome Outcome, err error) {
	permit, err := c.admit(ctx, ref, intent)
	if err != nil {
		return outcome, err
	}
	leave, err := c.queues.enter(ctx, permit.Object)
	if err != nil {
		return outcome, err
	}
	defer leave()
	outcome.Part = permit.Main()
	defer outcome.finish(ctx, permit)
	err = act(permit, &outcome)
	return outcome, err
}

// ExplainLostLock names the usual cause when SAP refuses a lock handle that it
// has just given out.
func (c *Changer) ExplainLostLock(ctx context.Context, err error) error {
	if !adt.IsLockLost(err) || errors.As(err, new(explained)) {
		return err
	}
	components, lookErr := c.sap.Components(context.WithoutCancel(ctx))
	release := adt.SystemInfo{Components: components}.Release()
	if adt.IsNotFound(lookErr) || release != "" && release < "751" { // 7.40 lacks the resource
		return explained{fmt.Errorf("%w. Releases below 7.51 ignore stateful HTTP sessions unless the back end is enhanced for them, "+
			"so the lock is gone before the save. "+
			"Repeating does not help; ask the Basis team. Reading still works", err)}
	}
	return explained{fmt.Errorf("%w. SAP dropped the lock; if that happens again, a proxy may be breaking the stateful session", err)}
}

// explained marks an error that has its explanation.
type explained struct{ error }

func (e explained) Unwrap() error { return e.error }
