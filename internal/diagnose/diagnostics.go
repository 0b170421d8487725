// Package diagnose reads short dumps, and starts and reads traces.
package diagnose

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/dumps"
	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/parallel"
)

// Diagnostics looks into what went wrong, or slowly, on one system.
type Diagnostics struct {
	system config.System
	conn   *icf.Client
	sap    *adt.Client

	// claimedDumps were each found to belong to a run.
	claimedDumps parallel.Map[dumps.Key, bool]
}

// New returns the Diagnostics of a system.
func New(system config.System, conn *icf.Client, sap *adt.Client) *Diagnostics {
	return &Diagnostics{system: system, conn: conn, sap: sap}
}
