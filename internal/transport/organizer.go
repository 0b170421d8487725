// Package transport lists, reads, creates, releases and deletes transport requests.
package transport

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/preview"
)

// Organizer works on the requests of one system.
type Organizer struct {
	sap     *adt.Client
	gate    *gate.Gate
	preview *preview.Reader
}

// New returns the Organizer of a system.
func New(sap *adt.Client, g *gate.Gate, rows *preview.Reader) *Organizer {
	return &Organizer{sap: sap, gate: g, preview: rows}
}
