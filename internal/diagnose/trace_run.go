package diagnose

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/traces"
)

// longestTraceWait bounds the wait for a trace, which SAP writes after the run has returned.
const longestTraceWait = 15 * time.Second

// RunTrace measures exactly one run. It must be closed.
type RunTrace struct {
	diagnostics *Diagnostics
	tracer      *traces.Tracer
	request     traces.Request
	closed      atomic.Bool
}

// TraceRun asks SAP to measure the run of target that follows.
func (d *Diagnostics) TraceRun(ctx context.Context, target traces.Target) (*RunTrace, error) {
	tracer, err := d.tracer()
	if err != nil {
		return nil, err
	}
	list, err := d.traceRequests(ctx, d.traceUser())
	if err != nil {
		return nil, err
	}
	if rival, found := d.waitingFor(list, target); found {
		return nil, fmt.Errorf("trace request %s waits for this run already, and SAP would serve only one; "+
			"run without trace, then see ListTraces", rival.ID)
	}
	request, err := d.requestTrace(ctx, tracer, traces.Request{Target: target, Maximal: 1, Expires: list.Now.Add(traceRequestLife)})
	if err != nil {
		return nil, err
	}
	return &RunTrace{diagnostics: d, tracer: tracer, request: request}, nil
}

// Title is what ListTraces shows the run's trace as.
func (t *RunTrace) Title() string { return t.request.Description }

// Profile waits for the trace of the run, which alone bears the title of its request.
func (t *RunTrace) Profile(ctx context.Context) (Profile, error) {
	patience := min(longestTraceWait, t.diagnostics.system.Timeout)
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		recorded, err := t.diagnostics.sap.Traces.List(ctx, t.request.User)
		if err != nil {
			return Profile{}, fmt.Errorf("%w. ListTraces shows the trace as %q", err, t.request.Description)
		}
		at := slices.IndexFunc(recorded, func(trace traces.Trace) bool { return trace.Title == t.request.Description })
		if at >= 0 && (recorded[at].Finished() || recorded[at].Failed()) {
			return t.diagnostics.profile(ctx, recorded[at], ProfileViews{Time: true, Database: true})
		}
		if time.Now().After(deadline) {
			return Profile{}, fmt.Errorf("SAP has not written the trace of this run within %v. "+
				"If it still does, ListTraces shows it as %q", patience, t.request.Description)
		}
		select {
		case <-time.After(min(pause, time.Until(deadline))):
		case <-ctx.Done():
			return Profile{}, fmt.Errorf("%w. ListTraces shows the trace as %q", context.Cause(ctx), t.request.Description)
		}
	}
}

// Close withdraws the request. It works even if ctx is done, and tries again only after a failure.
func (t *RunTrace) Close(ctx context.Context) error {
	if t.closed.Load() {
		return nil
	}
	err := t.tracer.DeleteRequest(context.WithoutCancel(ctx), t.request.ID)
	if err != nil && !adt.IsNotFound(err) {
		return fmt.Errorf("trace request %s may be left in SAP until it expires in an hour: %w", t.request.ID, err)
	}
	t.closed.Store(true)
	return nil
}
