// Package compare shows how sources differ between objects, packages, systems and versions.
package compare

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/source"
	"sap-mcp/internal/transport"
)

// Comparer is one system's side of a comparison.
type Comparer struct {
	system    config.System
	sap       *adt.Client
	sources   *source.Reader
	organizer *transport.Organizer
}

// New returns the Comparer of a system.
func New(system config.System, sap *adt.Client, sources *source.Reader, organizer *transport.Organizer) *Comparer {
	return &Comparer{system: system, sap: sap, sources: sources, organizer: organizer}
}
