package gate

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/store"
)

// TemporaryPackage exists on every system and is never transported.
const TemporaryPackage = "$TMP"

// Create admits and creates an empty object, and returns the permit for it.
func (g *Gate) Create(ctx context.Context, object adt.NewObject, intent Intent) (*Permit, error) {
	return (&permitState{gate: g, intent: intent}).create(ctx, object)
}

// CreateMember creates a module or include of the group that p is for. Its permit
// shares p's journal entry and is closed with p.
func (p *Permit) CreateMember(ctx context.Context, member adt.NewObject) (*Permit, error) {
	if member.Owner() != p.Object {
		return nil, fmt.Errorf("%s is not in %s", member.Object, p.Object)
	}
	return p.create(ctx, member)
}

// Member is the permit for an existing module or include of the group that p is
// for, on the terms of CreateMember.
func (p *Permit) Member(t object.Type, name string) *Permit {
	return &Permit{Metadata: adt.Metadata{Object: object.Object{Type: t, Name: name, Group: p.Name}, Package: p.Package}, permitState: p.permitState}
}

func (v *permitState) create(ctx context.Context, object adt.NewObject) (*Permit, error) {
	g := v.gate
	permit, err := v.admitNew(ctx, object)
	if err != nil {
		return nil, err
	}
	author := adt.Author{User: g.User(), Language: g.system.Language}
	permit.MasterLanguage = author.Language
	err = permit.journaled(ctx, store.Created, nil, func(ctx context.Context) error {
		err := g.writer.Create(ctx, object, author, permit.Request)
		return settle("the creation of "+object.String(), err, func() (bool, error) { return g.exists(ctx, object.Object) })
	})
	if err != nil {
		return nil, err
	}
	return permit, nil
}

func (v *permitState) admitNew(ctx context.Context, obj adt.NewObject) (*Permit, error) {
	g := v.gate
	if err := policy.ChangeName(g.system.Rules(), obj.Object); err != nil {
		return nil, err
	}
	if err := obj.Validate(); err != nil {
		return nil, err
	}
	permit := &Permit{Metadata: adt.Metadata{Object: obj.Object, Description: obj.Description, Package: obj.Package}, permitState: v}
	switch {
	case obj.Type == object.Package:
		permit.Package, permit.SuperPackage = obj.Name, obj.Package
	case obj.Type.InGroup():
		group, err := g.sap.Metadata(ctx, obj.Owner())
		if adt.IsNotFound(err) {
			return nil, fmt.Errorf("%s does not exist on %s; create it first", obj.Owner(), g.system.Name)
		} else if err != nil {
			return nil, err
		}
		permit.Package = group.Package
	}
	if err := policy.Create(g.system.Rules(), obj, permit.Package); err != nil {
		return nil, err
	}
	r, err := g.recordingOfNew(ctx, obj, permit.Package)
	if err != nil {
		return nil, err
	}
	return permit, permit.chooseRequest(ctx, r)
}

func (g *Gate) recordingOfNew(ctx context.Context, obj adt.NewObject, pkg string) (recording, error) {
	ask := func() (adt.TransportCheck, error) {
		return g.sap.CheckTransport(ctx, obj.Owner(), pkg, !obj.Type.InGroup())
	}
	switch {
	case pkg == TemporaryPackage || obj.IsLocalPackage():
		return recording{local: true}, nil
	case obj.Type == object.Package: // SAP can say nothing about a package that it does not know yet
		return recording{check: func() (adt.TransportCheck, error) {
			open, err := g.sap.Requests(ctx, adt.RequestFilter{User: g.User(), Modifiable: true})
			return adt.TransportCheck{Candidates: open}, err
		}}, nil
	}
	check, err := ask()
	if err != nil {
		return recording{}, err
	}
	for _, message := range check.Messages {
		if message.IsError() {
			return recording{}, fmt.Errorf("SAP would not record %s in package %s: %s", obj.Object, pkg, message.Text)
		}
	}
	if check.Package == "" {
		return recording{}, fmt.Errorf("package %s does not exist on %s; CreatePackage creates one", pkg, g.system.Name)
	}
	return recording{local: !check.Transportable, heldBy: check.HeldBy.Number, check: func() (adt.TransportCheck, error) { return check, nil }}, nil
}

// Skeleton reads and journals the text that SAP gave an object that p created.
func (p *Permit) Skeleton(ctx context.Context) (adt.Source, error) {
	source, err := p.gate.sap.Source(ctx, p.Main(), object.Inactive)
	if err == nil {
		p.recordResult(ctx, source, nil)
	}
	return source, err
}
