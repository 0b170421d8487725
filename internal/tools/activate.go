package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/change"
	"sap-mcp/internal/object"
	"sap-mcp/internal/toolkit"
)

func activationTools() []tool {
	return []tool{
		overwrites("Activate", activate, tool{
			Description: "Activate one object, or several together.",
			Details: "Sends at most 50 objects, 5 of them from the dictionary, in a request, dependencies first, and stops at a " +
				"request that fails. " +
				"Where SAP's reply is no proof, the list of inactive objects decides. Frees this server's locks on them first.",
		}),
		overwrites("ActivatePackage", activatePackage, tool{
			Description: "Activate the user's inactive objects in a package.",
			Details:     "Leaves out and names the drafts that this installation did not write; Activate takes those.",
		}),
		reads("GetInactiveObjects", getInactiveObjects, tool{Description: "List the user's saved but inactive objects."}),
	}
}

type activateArgs struct {
	objectListArgs
	lossArg
}

func activate(ctx context.Context, c *call, in activateArgs) (string, error) {
	refs, err := in.refs(c, "activate")
	if err != nil {
		return "", err
	}
	activated, err := c.Changer.Activate(ctx, refs, forcedIntent(c, "", in.Force))
	return reportActivation(c, activated, err)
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
	done, err := c.Changer.ActivatePackage(ctx, name, valueOr(in.IncludeSubpackages, true), forcedIntent(c, "", in.Force))
	if err == nil && len(done.Objects) == 0 {
		noteAll(c, done.Notes)
		return fmt.Sprintf("Nothing was activated: package %s has no draft that is this installation's alone.", name), nil
	}
	return reportActivation(c, done, err)
}

func reportActivation(c *call, done change.Activated, err error) (string, error) {
	const listed = 30
	noteAll(c, done.Notes)
	if len(done.Unlocked) > 0 {
		c.Note("the lock on %s was freed, since SAP activates nothing that is locked.", names(done.Unlocked, listed))
	}
	if done.Untried > 0 {
		c.Note("the activation stopped at the failure and left %s untried; call again once it is mended.", count(done.Untried, "object"))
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

func getInactiveObjects(ctx context.Context, c *call, _ struct{}) (string, error) {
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

func publishTools() []tool {
	return []tool{
		overwrites("PublishServiceBinding", publishServiceBinding, tool{
			Mode: toolkit.Full, Group: toolkit.Helpers,
			Description: "Publish the local OData endpoint of an active service binding, or withdraw it.",
			Details:     "For OData V2 and V4. The result is the state that SAP shows afterwards. No transport request records it.",
		}),
	}
}

type publishArgs struct {
	nameArgs
	Unpublish bool `arg:"unpublish?"`
}

func publishServiceBinding(ctx context.Context, c *call, in publishArgs) (string, error) {
	name, err := object.ParseName(in.Name)
	if err != nil {
		return "", err
	}
	outcome, err := c.Changer.Publish(ctx, name, !in.Unpublish, intent(c, ""))
	return reportOutcome(c, outcome, err)
}
