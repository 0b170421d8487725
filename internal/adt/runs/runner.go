// Package runs executes classes and unit tests, and reads their coverage.
package runs

import (
	"context"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
)

// Runner runs code in a session of its own, outside max_parallel. Only package
// debug may make one, which a test of the import rules enforces.
type Runner struct {
	conn    *icf.Client
	session wire.PatientSession
}

// NewRunner returns a runner for one run. It must be closed.
func NewRunner(conn *icf.Client) *Runner {
	return &Runner{conn: conn, session: wire.PatientSession{Session: conn.NewSession()}}
}

// Close ends the runner's session. It works even if ctx is done.
func (r *Runner) Close(ctx context.Context) error { return r.session.Close(ctx) }
