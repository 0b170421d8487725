package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

// Creation asks for an empty object.
type Creation struct {
	gate.Intent
	Ref         object.Ref
	Package     string // for a package its parent
	Description string // the name if empty
	Structure   bool   // a TABL that is no table
	Text        string // that it is going to get, if known

	SoftwareComponent, TransportLayer string
}

// ExistsError is an object that cannot be created because it is there.
type ExistsError struct {
	Object  object.Object
	Package string
}

func (e *ExistsError) Error() string {
	if e.Object.Type == object.Package {
		return fmt.Sprintf("package %s exists already", e.Object.Name)
	}
	return fmt.Sprintf("%s exists already, in package %s", e.Object, e.Package)
}

// Create makes an empty, inactive object, or a package.
func (c *Changer) Create(ctx context.Context, in Creation) (Outcome, error) {
	obj, err := c.unusedObject(ctx, in)
	if taken, exists := errors.AsType[*ExistsError](err); exists {
		return c.finishCreation(ctx, in, taken)
	} else if err != nil {
		return Outcome{}, err
	}
	outcome, err := c.create(ctx, obj, in.Intent, func(ctx context.Context, permit *gate.Permit, outcome *Outcome) error {
		if !permit.Type.HasSource() {
			return nil
		}
		defer recordTopSkeleton(ctx, permit)
		skeleton, err := permit.Skeleton(ctx)
		if err != nil {
			outcome.Note("its first text could not be read, so GetSource has to give the hash: %v", err)
		}
		outcome.Text, outcome.Unchanged = skeleton.Text, err == nil
		return nil
	})
	if obj.Type == object.Package && adt.IsNotFound(err) {
		err = c.explainMissingParent(ctx, obj.Package, err)
	}
	return outcome, err
}

// explainMissingParent tells the two causes of a 404 for a new package apart.
func (c *Changer) explainMissingParent(ctx context.Context, parent string, err error) error {
	if discovery, lookErr := c.sap.Discovery(ctx); parent != "" && (lookErr != nil || discovery.Serves(object.Package)) {
		return fmt.Errorf("parent %s: %w", parent, err)
	}
	return c.sap.ExplainUnsupported(err, "creating packages")
}

// recordTopSkeleton spares the first write to a new group's TOP include the hash.
func recordTopSkeleton(ctx context.Context, permit *gate.Permit) {
	if permit.Type == object.FunctionGroup {
		_, _ = permit.Member(object.GroupInclude, object.IncludePrefix(permit.Name)+"TOP").Skeleton(ctx)
	}
}

// unusedObject describes the object to create, or returns an *ExistsError.
func (c *Changer) unusedObject(ctx context.Context, in Creation) (adt.NewObject, error) {
	permit, err := c.admit(ctx, in.Ref, in.Intent)
	if err == nil {
		return adt.NewObject{}, &ExistsError{Object: permit.Object, Package: permit.Package}
	}
	missing, ok := errors.AsType[*source.NotFoundError](err)
	if !ok {
		return adt.NewObject{}, err
	}
	return c.newObject(ctx, in, missing)
}

// newObject decides what exactly a missing object is to be.
func (c *Changer) newObject(ctx context.Context, in Creation, missing *source.NotFoundError) (obj adt.NewObject, err error) {
	if slices.ContainsFunc(missing.Namesakes, func(o object.Object) bool { return o.Type.Label() == in.Ref.Label }) {
		return obj, missing
	}
	obj = adt.NewObject{Description: cmp.Or(in.Description, in.Ref.Name), SoftwareComponent: in.SoftwareComponent, TransportLayer: in.TransportLayer}
	if obj.Object, err = c.placeOfNew(ctx, in); err != nil {
		return obj, err
	}
	switch {
	case obj.Type == object.FunctionModule && obj.Group == "":
		return obj, fmt.Errorf("%w. To create it, pass its function group as parent", missing)
	case in.Package != "":
		if obj.Package, err = object.ParseName(in.Package); err != nil {
			return obj, fmt.Errorf("package: %w", err)
		}
	case !obj.Type.InGroup() && obj.Type != object.Package:
		return obj, fmt.Errorf("%w. To create it, pass package ($TMP for a local object)", missing)
	}
	err = takeText(&obj, in.Text)
	return obj, err
}

func (c *Changer) placeOfNew(ctx context.Context, in Creation) (object.Object, error) {
	ref := in.Ref
	switch {
	case ref.Label == "FUNC":
		return object.Object{Type: object.FunctionModule, Name: ref.Name, Group: ref.Parent}, nil
	case ref.Label == "TABL" && in.Structure:
		return object.Object{Type: object.Structure, Name: ref.Name}, nil
	case ref.Label == "TABL":
		discovery, err := c.sap.Discovery(ctx)
		if err == nil && !discovery.Serves(object.Table) {
			err = &adt.UnsupportedError{System: c.system.Name, Feature: "creating tables"}
		}
		return object.Object{Type: object.Table, Name: ref.Name}, err
	}
	// An include belongs to a function group only if that group exists.
	places, err := c.sources.Candidates(ctx, ref)
	if err != nil {
		return object.Object{}, err
	}
	for _, place := range places[:len(places)-1] {
		if _, err := c.sap.Metadata(ctx, place.Owner()); !adt.IsNotFound(err) {
			return place, err
		}
		if ref.Parent != "" && place.Group == ref.Parent { // on its own it would take the name of that group's include
			return place, fmt.Errorf("%s does not exist on %s; create it first", place.Owner(), c.system.Name)
		}
	}
	return places[len(places)-1], nil
}

// create makes an object and lets fill go on with it, even if the caller has gone by then.
func (c *Changer) create(ctx context.Context, object adt.NewObject, intent gate.Intent, fill func(context.Context, *gate.Permit, *Outcome) error) (Outcome, error) {
	leave, err := c.queues.enter(ctx, object.Object)
	if err != nil {
		return Outcome{}, err
	}
	defer leave()
	permit, err := c.gate.Create(ctx, object, intent)
	if err != nil {
		return Outcome{}, err
	}
	ctx = context.WithoutCancel(ctx)
	return Under(ctx, permit, func(outcome *Outcome) error {
		outcome.Created, outcome.Draft = true, permit.Type.HasDrafts()
		return fill(ctx, permit, outcome)
	})
}
