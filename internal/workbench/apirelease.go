package workbench

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Contracts reads the release state of an object as an API.
func (w *Workbench) Contracts(ctx context.Context, ref object.Ref) ([]adt.Contract, error) {
	metadata, err := w.Describe(ctx, ref)
	if err != nil {
		return nil, err
	}
	contracts, err := w.sap.Contracts(ctx, metadata.Object)
	if !adt.IsNotFound(err) {
		return contracts, err
	}
	if discovery, err := w.sap.Discovery(ctx); err == nil && !discovery.Lists("apireleases") {
		return nil, &UnsupportedError{System: w.system.Name, Feature: "API release states"}
	}
	return nil, fmt.Errorf("%s exists, but SAP gives no release state for it: %w", ref, err)
}
