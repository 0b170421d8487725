// Package source finds objects and packages, and reads their sources through the cache.
package source

import (
	"sync/atomic"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/preview"
	"sap-mcp/internal/store"
)

// Reader reads from one system. Its cache may be nil.
type Reader struct {
	system  config.System
	conn    *icf.Client
	sap     *adt.Client
	cache   *store.Cache
	preview *preview.Reader

	stampsDeniedAt atomic.Int64 // in Unix seconds
}

// New returns the Reader of a system.
func New(system config.System, conn *icf.Client, sap *adt.Client, cache *store.Cache, rows *preview.Reader) *Reader {
	return &Reader{system: system, conn: conn, sap: sap, cache: cache, preview: rows}
}
