package debug

import (
	"context"
	"strings"

	"sap-mcp/internal/adt/debugger"
)

// Probe asks SAP whether the user could listen now, and changes nothing. It asks
// as an unknown IDE, so any listener is an [*adt.ListenerConflictError].
func (d *Debugger) Probe(ctx context.Context) error {
	return debugger.NewClient(d.conn, d.system.Username, strings.Repeat("D", 32)).CheckConflict(ctx)
}
