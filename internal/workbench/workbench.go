// Package workbench holds a developer's workflows on one SAP system, such as
// reading, searching and editing, each built from several ADT requests.
package workbench

import (
	"context"
	"sync/atomic"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/store"
)

// Workbench works on one system. It is safe for concurrent use.
type Workbench struct {
	system  config.System
	conn    *icf.Client
	sap     *adt.Client
	gate    *gate.Gate
	journal *store.Journal
	cache   *store.Cache // nil if the system has none

	stampsDeniedAt atomic.Int64 // in Unix seconds
	queues         queues
	// plainTables says of a name in a query whether it was a table when last looked up.
	plainTables memory[string, bool]
	// claimedDumps were each found to belong to a run.
	claimedDumps memory[adt.DumpKey, bool]
}

// New returns the workbench of a system. It sends nothing yet.
func New(system config.System, conn *icf.Client, journal *store.Journal, cache *store.Cache) *Workbench {
	sap := adt.NewClient(conn)
	w := &Workbench{system: system, conn: conn, sap: sap, journal: journal}
	w.gate = gate.New(system, conn, sap, journal, w.forget)
	if system.Cache {
		w.cache = cache
	}
	return w
}

// Close frees the locks that are held between calls.
func (w *Workbench) Close(ctx context.Context) error { return w.gate.Close(ctx) }

// Progress is told how far long work has come.
type Progress func(done, total int, what string)
