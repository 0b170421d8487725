package tools

import (
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/debug"
)

// runs makes a tool of a function that plans a run.
func runs[In any](plan func(context.Context, *call, In) (debug.Run, error)) func(context.Context, *call, In) (string, error) {
	return func(ctx context.Context, c *call, in In) (string, error) {
		run, err := plan(ctx, c, in)
		if err != nil {
			return "", err
		}
		c.noteAll(c.Preparer.SweepSnippets(ctx, c.intent("")))
		return c.runInBackground(ctx, run)
	}
}

// runInBackground starts a run and answers with its result, with where it has
// stopped, or with the news that it is still running. The run can outlast the
// call, so its functions other than Prepare must not touch c's notes or blocks.
func (c *call) runInBackground(ctx context.Context, run debug.Run) (text string, err error) {
	defer func() { err = c.explainDebugState(ctx, err) }()
	started, err := c.Debugger.Start(ctx, run)
	if err != nil {
		return "", err
	}
	status := c.awaitDebugger(ctx, func(s debug.Status) bool { return s.Run != started || s.Phase == debug.Stopped })
	return c.reportProgress(ctx, status, started)
}

// awaitDebugger waits no longer than the call may take.
func (c *call) awaitDebugger(ctx context.Context, wanted func(debug.Status) bool) debug.Status {
	ctx, cancel := context.WithDeadline(ctx, c.deadline())
	defer cancel()
	return c.Debugger.Await(ctx, wanted)
}

// reportProgress answers with the result of the awaited run, or of the latest
// if none is awaited, and otherwise with the state. Results that nobody has
// seen yet follow in blocks of their own.
func (c *call) reportProgress(ctx context.Context, status debug.Status, awaited *debug.Execution) (string, error) {
	if ctx.Err() != nil { // the results stay for a caller who is still there
		return "", context.Cause(ctx)
	}
	finished := c.Debugger.Collect(status)
	status.Finished = nil
	switch {
	case status.Phase == debug.Stopped || awaited != nil && awaited == status.Run:
		awaited = nil
	case awaited == nil && len(finished) > 0:
		awaited = finished[len(finished)-1]
	}
	for _, run := range finished {
		if run != awaited {
			c.blocks = append(c.blocks, cut(fmt.Sprintf("An earlier run, %s, has ended:\n%s", run.What, outcomeText(run)), c.MaxOutput, ""))
		}
	}
	switch {
	case awaited != nil:
		c.noteAfterRun(status, awaited)
		return outcomeOf(awaited)
	case status.Phase == debug.Stopped:
		return c.showStop(status.Stop, 1), nil
	default:
		return describeState(status), nil
	}
}

func (c *call) noteAfterRun(status debug.Status, run *debug.Execution) {
	switch {
	case status.Phase.Listens() && !run.ReachedBreakpoint:
		c.note("the run reached no breakpoint. The listener is still up; DebuggerStopListener ends it.")
	case status.Phase == debug.Idle && len(status.Breakpoints) > 0:
		c.note("the run has ended. Breakpoints are still set, but stop code only after DebuggerListen.")
	}
}

func outcomeOf(run *debug.Execution) (string, error) {
	if run.Terminated {
		return "The run of " + run.What + " was terminated in the debugger, so it has no result.", nil
	}
	return run.Text, run.Err
}

func outcomeText(run *debug.Execution) string {
	text, err := outcomeOf(run)
	if err != nil {
		return "It failed: " + err.Error()
	}
	return text
}

// explainDebugState passes on what has happened in the background, and adds the
// state and the next tool to an error that is due to the state.
func (c *call) explainDebugState(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		for _, notice := range c.Debugger.Notices() {
			c.note("%s.", notice)
		}
	}
	if wrongState, ok := errors.AsType[*debug.StateError](err); ok {
		return fmt.Errorf("%w. %s", err, describeState(wrongState.Status))
	}
	return err
}
