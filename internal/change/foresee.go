package change

import (
	"cmp"
	"context"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
)

// Work on many objects finds out beforehand what would stop it halfway. Nothing here changes SAP.

// ForeseeCreation returns the refusal that the creation of a missing object would meet.
// Its package or group need not exist yet.
func (c *Changer) ForeseeCreation(ctx context.Context, in Creation, text string, missing *source.NotFoundError) error {
	in.Structure = source.DefinesStructure(text)
	obj, err := c.newObject(ctx, in, missing)
	if err != nil {
		return err
	}
	inPackage := obj.Package
	if obj.Type == object.Package {
		inPackage = obj.Name
	}
	if err := policy.Create(c.system.Rules(), obj, inPackage); err != nil {
		return err
	}
	if err := obj.Validate(); err != nil {
		return err
	}
	if obj.Type == object.Package {
		if served, err := c.sap.Serves(ctx, object.Package); !served {
			return cmp.Or[error](err, &adt.UnsupportedError{System: c.system.Name, Feature: "creating packages"})
		}
	}
	if in.Transport != "" || (adt.NewObject{Object: object.Object{Type: object.Package, Name: inPackage}, SoftwareComponent: in.SoftwareComponent}).IsLocalPackage() || obj.Type.InGroup() {
		return nil
	}
	return policy.WithoutRequest(c.system.Rules(), obj.Object)
}

// ForeseeChange returns the refusal that a change of an existing object would meet, and names
// someone else whose draft its activation would take along.
func (c *Changer) ForeseeChange(ctx context.Context, ref object.Ref, intent gate.Intent) (otherAuthor string, err error) {
	permit, err := c.admit(ctx, ref, intent)
	if err != nil {
		return "", err
	}
	defer permit.Close(ctx)
	if refusal := policy.WithoutRequest(c.system.Rules(), permit.Object); refusal != nil && intent.Transport == "" {
		check, err := c.sap.CheckTransport(ctx, permit.Owner(), permit.Package, false)
		if err != nil {
			return "", err
		}
		if check.Transportable && check.HeldBy.Number == "" {
			return "", refusal
		}
	}
	return c.otherAuthor(ctx, permit)
}

// HoldsNoWork reports whether a source is still what SAP starts one with.
func (c *Changer) HoldsNoWork(ctx context.Context, current adt.Source) bool {
	return c.holdsNoWork(ctx, current)
}
