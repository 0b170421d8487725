package quality

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Contracts reads the release state of an object as an API.
func (c *Checker) Contracts(ctx context.Context, ref object.Ref) ([]adt.Contract, error) {
	metadata, err := c.sources.Describe(ctx, ref)
	if err != nil {
		return nil, err
	}
	contracts, err := c.sap.Contracts(ctx, metadata.Object)
	if !adt.IsNotFound(err) {
		return contracts, err
	}
	if discovery, err := c.sap.Discovery(ctx); err == nil && !discovery.Lists("apireleases") {
		return nil, &adt.UnsupportedError{System: c.system.Name, Feature: "API release states"}
	}
	return nil, fmt.Errorf("%s exists, but SAP gives no release state for it: %w", ref, err)
}
