package workbench

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
)

// toChange is firstPlace for a change: a read-only system is not even asked.
func toChange[T any](ctx context.Context, w *Workbench, ref object.Ref, admit func(object.Object) (T, error)) (T, error) {
	if err := policy.Write(w.system); err != nil {
		var none T
		return none, err
	}
	return firstPlace(ctx, w, ref, admit)
}

// admit finds an object and gets the gate's pass for it.
func (w *Workbench) admit(ctx context.Context, ref object.Ref, intent gate.Intent) (*gate.Pass, error) {
	return toChange(ctx, w, ref, func(object object.Object) (*gate.Pass, error) { return w.admitObject(ctx, object, intent) })
}

func (w *Workbench) admitObject(ctx context.Context, obj object.Object, intent gate.Intent) (*gate.Pass, error) {
	pass, err := inItsGroup(ctx, w, obj, func(object object.Object) (*gate.Pass, error) { return w.gate.Admit(ctx, object, intent) })
	if err == nil {
		err = w.RefuseDisguisedTable(ctx, obj, "changing")
	}
	return pass, err
}

// inTurn admits an object and changes it once no other change of it is under way.
func (w *Workbench) inTurn(ctx context.Context, ref object.Ref, intent gate.Intent, change func(*gate.Pass, *Outcome) error) (Outcome, error) {
	pass, err := w.admit(ctx, ref, intent)
	if err != nil {
		return Outcome{}, err
	}
	leave, err := w.queues.enter(ctx, pass.Object)
	if err != nil {
		return Outcome{}, err
	}
	defer leave()
	return under(ctx, pass, func(outcome *Outcome) error { return change(pass, outcome) })
}

// under runs a change and closes its pass on every way out.
func under(ctx context.Context, pass *gate.Pass, change func(*Outcome) error) (outcome Outcome, err error) {
	outcome.Part = pass.Main()
	defer outcome.finish(ctx, pass)
	err = change(&outcome)
	return outcome, err
}

// lockAndRead locks an object and reads one of its sources under the lock. A
// held lock that SAP has dropped meanwhile is taken anew.
func lockAndRead(ctx context.Context, pass *gate.Pass, include object.Include, outcome *Outcome) (*gate.Lock, *adt.Source, error) {
	lock, err := pass.Lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	source, err := lock.Read(ctx, include)
	if lock.WasHeld() && adt.IsContextGone(err) {
		if err := lock.Release(ctx); err != nil {
			return nil, nil, err
		}
		outcome.note("SAP had ended the session of the lock from LockObject, so %s was unlocked for a while.", pass.Object)
		return lockAndRead(ctx, pass, include, outcome)
	}
	return lock, source, err
}

// explainLostLock names the usual cause when SAP refuses a lock handle that it
// has just given out.
func (w *Workbench) explainLostLock(ctx context.Context, err error) error {
	if !adt.IsLockLost(err) {
		return err
	}
	components, lookErr := w.sap.Components(context.WithoutCancel(ctx))
	release := SystemInfo{Components: components}.Release()
	if adt.IsNotFound(lookErr) || release != "" && release < "751" { // 7.40 lacks the resource
		return fmt.Errorf("%w. Releases below 7.51 ignore stateful HTTP sessions unless the back end is enhanced for them, so the lock is gone before the save. "+
			"Repeating does not help; ask the Basis team. Reading still works", err)
	}
	return fmt.Errorf("%w. SAP dropped the lock; if that happens again, a proxy may be breaking the stateful session", err)
}
