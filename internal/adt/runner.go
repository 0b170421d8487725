package adt

import (
	"context"
	"math"

	"sap-mcp/internal/icf"
)

// Runner runs code in a session of its own, outside max_parallel. Only package
// debug may make one, which a test of the import rules enforces.
type Runner struct {
	conn    *icf.Client
	session patientSession
}

// NewRunner returns a runner for one run. It must be closed.
func NewRunner(conn *icf.Client) *Runner {
	return &Runner{conn: conn, session: patientSession{conn.NewSession()}}
}

// Close ends the runner's session. It works even if ctx is done.
func (r *Runner) Close(ctx context.Context) error { return r.session.Close(ctx) }

// patientSession waits for a reply as long as the context lasts, since SAP
// keeps a request open while its code is stopped. It sends nothing twice.
type patientSession struct{ *icf.Session }

func (s patientSession) Do(ctx context.Context, request icf.Request) (*icf.Response, error) {
	request.Timeout, request.Changes, request.Runs = math.MaxInt64, true, true
	return s.Session.Do(ctx, request)
}
