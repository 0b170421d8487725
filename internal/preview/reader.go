// Package preview reads table rows through data preview, as far as the system's settings allow.
package preview

import (
	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/parallel"
)

// Reader runs queries on one system.
type Reader struct {
	system config.System
	sap    *adt.Client

	// plainTables says of a name in a query whether it was a table when last looked up.
	plainTables parallel.Map[string, bool]
}

// New returns the Reader of a system.
func New(system config.System, sap *adt.Client) *Reader {
	return &Reader{system: system, sap: sap}
}
