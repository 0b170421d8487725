// Package filesync moves single sources between SAP and files, and remembers which
// version of a source each file came from.
package filesync

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/change"
	"sap-mcp/internal/config"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
)

// Syncer exports from and imports into one system.
type Syncer struct {
	system  config.System
	sap     *adt.Client
	journal *store.Journal
	sources *source.Reader
	changer *change.Changer
}

// New returns the Syncer of a system.
func New(system config.System, sap *adt.Client, journal *store.Journal, sources *source.Reader, changer *change.Changer) *Syncer {
	return &Syncer{system: system, sap: sap, journal: journal, sources: sources, changer: changer}
}
