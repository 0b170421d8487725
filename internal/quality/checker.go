// Package quality judges code: the syntax check, ATC, unit tests and release states.
package quality

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/source"
	"sap-mcp/internal/transport"
)

// Checker checks the code of one system.
type Checker struct {
	system    config.System
	sap       *adt.Client
	sources   *source.Reader
	organizer *transport.Organizer
}

// New returns the Checker of a system.
func New(system config.System, sap *adt.Client, sources *source.Reader, organizer *transport.Organizer) *Checker {
	return &Checker{system: system, sap: sap, sources: sources, organizer: organizer}
}
