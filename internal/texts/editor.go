// Package texts reads and sets text elements, messages and labels, and compares their translations.
package texts

import (
	"sap-mcp/internal/change"
	"sap-mcp/internal/config"
	"sap-mcp/internal/preview"
	"sap-mcp/internal/source"
)

// Editor works on the texts of one system.
type Editor struct {
	system  config.System
	preview *preview.Reader
	sources *source.Reader
	changer *change.Changer
}

// New returns the Editor of a system.
func New(system config.System, rows *preview.Reader, sources *source.Reader, changer *change.Changer) *Editor {
	return &Editor{system: system, preview: rows, sources: sources, changer: changer}
}
