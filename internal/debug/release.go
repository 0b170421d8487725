package debug

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/debugger"
)

const (
	// maxContinues bounds the stops that a release goes through.
	maxContinues = 100
	// longestReleasePause is the most time between two tries of a release.
	longestReleasePause = 10 * time.Second
)

// releaseUntilDone keeps the session while a release fails, since no other
// session could let the code go. It gives up after debug_timeout.
func (g *debuggee) releaseUntilDone() {
	ctx, cancel := context.WithTimeout(g.ctx, g.system.DebugTimeout)
	defer cancel()
	for wait := retryPause; ; wait = min(2*wait, longestReleasePause) {
		err := g.release()
		if err == nil {
			return
		}
		if ctx.Err() != nil {
			g.notify("the code may still be stopped in SAP, where SM50 can end it: %v", err)
			return
		}
		g.update(func() {
			g.continuing = false
			g.stuck = fmt.Errorf("the code is still stopped in SAP, and is let go as soon as SAP takes the request: %w", err)
		})
		waitFor(ctx, g.retryRelease, wait)
	}
}

// release lets the code run on. Merely closing the session would leave it stopped.
func (g *debuggee) release() error {
	_, err := g.session.SetBreakpoints(g.ctx, nil)
	if err == nil { // else one of them would stop the code again, with nobody there
		err = g.session.Detach(g.ctx)
	}
	switch {
	case err == nil || debugger.IsDebuggeeGone(err):
		return nil
	case adt.IsUnanswered(err):
		return err
	default:
		return g.continueToEnd()
	}
}

// continueToEnd is the release where SAP cannot detach.
func (g *debuggee) continueToEnd() error {
	g.update(func() { g.continuing = true })
	failures := 0
	for range maxContinues {
		halt, ended, err := g.sendStep(debugger.Step{Kind: debugger.StepContinue})
		if ended || debugger.IsDebuggeeGone(err) || g.ctx.Err() != nil && adt.MayStillHappen(err) {
			return nil
		}
		if err != nil {
			failures++
		}
		if failures == maxTries {
			return err
		}
		for _, reached := range halt.Reached {
			_ = g.session.DeleteBreakpoint(g.ctx, reached.ID) // else it is passed once more
		}
	}
	return fmt.Errorf("it stopped again %d times", maxContinues)
}

// awaitEnd waits until a dismissed watch has cleared up. Code that runs on is
// left to itself after a while; code that is still stopped is an error.
func (w *watch) awaitEnd(ctx context.Context) error {
	waiting, cancel := context.WithTimeout(ctx, releaseLimit)
	defer cancel()
	status := w.Await(waiting, func(s Status) bool { return s.Phase != Ending || s.Stuck != nil })
	if status.Phase != Ending || status.Stuck != nil {
		return status.Stuck
	}
	w.mu.Lock()
	stopped := w.debuggee != nil && !w.continuing
	w.mu.Unlock()
	if stopped {
		return errors.New("SAP has not answered yet, so the code may still be stopped; the release goes on")
	}
	w.abort()
	<-w.done
	return nil
}
