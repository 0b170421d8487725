package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/change"
	"sap-mcp/internal/object"
)

func activationTools() []Tool {
	return []Tool{
		define(activate, Tool{
			Name: "Activate", Effect: Overwrites,
			Description: "Activate one object, or several together.",
			Details: "Sends at most 50 objects, 5 of them from the dictionary, in a request, dependencies first, and stops at a request that fails. " +
				"Where SAP's reply is no proof, the list of inactive objects decides. Frees this server's locks on them first.",
		}),
		define(activatePackage, Tool{
			Name: "ActivatePackage", Effect: Overwrites,
			Description: "Activate the user's inactive objects in a package.",
			Details:     "Leaves out a draft that was saved on top of a colleague's; Activate takes that.",
		}),
		define(getInactiveObjects, Tool{
			Name: "GetInactiveObjects", Effect: ReadsOnly,
			Description: "List the user's saved but inactive objects.",
		}),
	}
}

type activateArgs struct {
	ObjectType string   `arg:"object_type?" doc:"see Conventions"`
	Name       string   `arg:"name?"`
	Parent     string   `arg:"parent?" doc:"function group, or an include's main program"`
	Objects    []string `arg:"objects?" help:"such as CLAS ZCL_X"`
	lossArg
}

func activate(ctx context.Context, c *call, in activateArgs) (string, error) {
	refs, err := parseAll(in.Objects, object.ParseRef)
	if err != nil {
		return "", err
	}
	if in.Name != "" {
		ref, err := objectArgs{in.ObjectType, in.Name, in.Parent}.ref(c)
		if err != nil {
			return "", err
		}
		refs = slices.Insert(refs, 0, ref)
	}
	if len(refs) == 0 {
		return "", errors.New("name what to activate: object_type and name, or objects")
	}
	return c.reportActivation(c.Changer.Activate(ctx, refs, c.forcedIntent("", in.Force)))
}

type activatePackageArgs struct {
	nameArgs
	IncludeSubpackages *bool `arg:"include_subpackages?" help:"default true"`
	lossArg
}

func activatePackage(ctx context.Context, c *call, in activatePackageArgs) (string, error) {
	name, err := object.ParseName(in.Name)
	if err != nil {
		return "", err
	}
	done, err := c.Changer.ActivatePackage(ctx, name, valueOr(in.IncludeSubpackages, true), c.forcedIntent("", in.Force))
	if err == nil && len(done.Objects) == 0 {
		c.noteAll(done.Notes)
		return fmt.Sprintf("Nothing was activated: package %s has no draft that is this user's alone.", name), nil
	}
	return c.reportActivation(done, err)
}

func (c *call) reportActivation(done change.Activated, err error) (string, error) {
	const listed = 30
	c.noteAll(done.Notes)
	if len(done.Unlocked) > 0 {
		c.note("the lock on %s was freed, since SAP activates nothing that is locked.", names(done.Unlocked, listed))
	}
	if done.Untried > 0 {
		c.note("the activation stopped at the failure and left %s untried; call again once it is mended.", count(done.Untried, "object"))
	}
	var r report
	if _, refused := errors.AsType[*change.ActivationError](err); refused || err == nil {
		active := slices.DeleteFunc(slices.Clone(done.Objects), func(o object.Object) bool { return slices.Contains(done.Inactive, o) })
		r.field("not activated", names(done.Inactive, listed))
		r.field(when(err == nil, "activated")+when(err != nil, "active"), names(active, listed))
	}
	r.addMessages(done.Messages)
	if err != nil {
		return "", fmt.Errorf("%w%s", err, prefixed("\n", r.String()))
	}
	return r.String(), nil
}

func getInactiveObjects(ctx context.Context, c *call, _ noArgs) (string, error) {
	drafts, err := c.Changer.InactiveObjects(ctx)
	if err != nil {
		return "", err
	}
	if len(drafts) == 0 {
		return "This user has no inactive objects.", nil
	}
	var r report
	for _, draft := range drafts {
		r.row(draft.String(), prefixed("group ", draft.Group), draft.User, draft.Request, when(draft.Deleted, "deleted"))
	}
	return r.String(), nil
}
