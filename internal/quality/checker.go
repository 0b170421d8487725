// Package quality judges code: the syntax check, ATC, unit tests and release states.
package quality

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

// Checker checks the code of one system.
type Checker struct {
	system  string // its name
	sap     *adt.Client
	sources *source.Reader
}

// New returns the Checker of a system.
func New(system string, sap *adt.Client, sources *source.Reader) *Checker {
	return &Checker{system: system, sap: sap, sources: sources}
}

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
		return nil, &adt.UnsupportedError{System: c.system, Feature: "API release states"}
	}
	return nil, fmt.Errorf("%s exists, but SAP gives no release state for it: %w", ref, err)
}
