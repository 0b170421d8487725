// Package find searches objects and their text, and follows what code uses and is used by.
package find

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/source"
)

// Finder searches one system.
type Finder struct {
	system  config.System
	sap     *adt.Client
	sources *source.Reader
}

// New returns the Finder of a system.
func New(system config.System, sap *adt.Client, sources *source.Reader) *Finder {
	return &Finder{system: system, sap: sap, sources: sources}
}
