package tools

import (
	"context"

	"sap-mcp/internal/object"
)

func publishTools() []Tool {
	return []Tool{
		define(publishServiceBinding, Tool{
			Name: "PublishServiceBinding", Effect: Overwrites, Mode: Full, Group: Helpers,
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
	return c.reportOutcome(c.Changer.Publish(ctx, name, !in.Unpublish, c.intent("")))
}
