package workbench

import (
	"cmp"
	"context"
	"iter"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
)

// Work on many objects finds out beforehand what would stop it halfway. Nothing here changes SAP.

// Each yields the result for each item in order, while it works on as many as the connection allows.
func Each[In, Out any](ctx context.Context, w *Workbench, items []In, work func(context.Context, In) (Out, error)) iter.Seq2[Out, error] {
	return readAhead(ctx, items, max(w.system.MaxParallel, 1), work)
}

// Named finds the objects of any type that have exactly this name.
func (w *Workbench) Named(ctx context.Context, name string) ([]object.Object, error) {
	return w.named(ctx, name, "")
}

// Serves reports whether the release has the resources of a type.
func (w *Workbench) Serves(ctx context.Context, t object.Type) (bool, error) {
	discovery, err := w.sap.Discovery(ctx)
	return err == nil && discovery.Serves(t), err
}

// ForeseeCreation returns the refusal that the creation of a missing object would meet.
// Its package or group need not exist yet.
func (w *Workbench) ForeseeCreation(ctx context.Context, in Creation, text string, missing *NotFoundError) error {
	in.Structure = definesStructure(text)
	obj, err := w.newObject(ctx, in, missing)
	if err != nil {
		return err
	}
	inPackage := obj.Package
	if obj.Type == object.Package {
		inPackage = obj.Name
	}
	if err := policy.Create(w.system, obj, inPackage); err != nil {
		return err
	}
	if err := obj.Validate(); err != nil {
		return err
	}
	if obj.Type == object.Package {
		if served, err := w.Serves(ctx, object.Package); !served {
			return cmp.Or[error](err, &UnsupportedError{System: w.system.Name, Feature: "creating packages"})
		}
	}
	if in.Transport != "" || (adt.NewObject{Object: object.Object{Type: object.Package, Name: inPackage}, SoftwareComponent: in.SoftwareComponent}).IsLocalPackage() || obj.Type.InGroup() {
		return nil
	}
	return policy.WithoutRequest(w.system, obj.Object)
}

// ForeseeChange returns the refusal that a change of an existing object would meet, and names
// someone else whose draft its activation would take along.
func (w *Workbench) ForeseeChange(ctx context.Context, ref object.Ref, intent gate.Intent) (otherAuthor string, err error) {
	pass, err := w.admit(ctx, ref, intent)
	if err != nil {
		return "", err
	}
	defer pass.Close(ctx)
	if refusal := policy.WithoutRequest(w.system, pass.Object); refusal != nil && intent.Transport == "" {
		check, err := w.sap.CheckTransport(ctx, pass.Owner(), pass.Package, false)
		if err != nil {
			return "", err
		}
		if check.Transportable && check.HeldBy.Number == "" {
			return "", refusal
		}
	}
	return w.otherAuthor(ctx, pass)
}

// HoldsNoWork reports whether a source is still what SAP starts one with.
func (w *Workbench) HoldsNoWork(ctx context.Context, current adt.Source) bool {
	return w.holdsNoWork(ctx, current)
}

// IsGeneratedInclude reports whether an object is an include that SAP maintains for a function group.
func IsGeneratedInclude(obj object.Object) bool { return object.IsGenerated(obj) }
