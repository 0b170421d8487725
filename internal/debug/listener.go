package debug

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sap-mcp/internal/adt/debugger"
	"sap-mcp/internal/panics"
)

const (
	// longestPoll is SAP's own default.
	longestPoll = 240 * time.Second
	// blindWait is what other clients allow for registering a listener. It applies
	// where SAP cannot be asked; otherwise the asking may take verifyLimit.
	blindWait   = 2 * time.Second
	verifyLimit = 5 * time.Second
	// pollEndLimit is how long a poll may go on after its listener was deleted.
	pollEndLimit = 5 * time.Second
	// A poll that fails later than steadyPoll was ended by a proxy's time limit.
	steadyPoll = 10 * time.Second
	retryPause = 250 * time.Millisecond
	maxTries   = 3
)

// listen polls until it holds a debuggee, the time is up or the watch is dismissed.
func (w *watch) listen() (*debuggee, error) {
	for failures, prepared := 0, true; ; {
		wait, wanted := w.beginPoll()
		if !wanted {
			return nil, nil
		}
		began := time.Now()
		var waiting []debugger.Debuggee
		var err error
		if !prepared {
			err = w.exclusively(w.wanted, func() error { return w.prepare(w.ctx) })
		}
		if err == nil {
			waiting, err = w.poll(wait)
		}
		if caught := w.attachToOne(waiting); caught != nil {
			return caught, nil
		}

		failures++
		if err == nil || time.Since(began) > steadyPoll {
			failures = 0
		}
		switch {
		case w.Status().Phase == Ending: // a poll that was cut short is no failure
			return nil, nil
		case debugger.IsListenerConflict(err):
			w.update(func() { w.registered = false })
			return nil, err
		case failures == maxTries:
			return nil, errors.Join(err, w.removeListener(w.ctx, w.sap))
		}
		// After an early end someone may have deleted the listener, and the breakpoints with it.
		prepared = err == nil && time.Since(began) >= wait
		if !prepared {
			w.advance(Registering)
			pause(w.wanted, retryPause)
		}
	}
}

// beginPoll says how long the next poll is to wait, if there is to be one.
func (w *watch) beginPoll() (wait time.Duration, wanted bool) {
	w.update(func() {
		wait = min(time.Until(w.until), longestPoll)
		wanted = wait > 0 && w.phase != Ending
		if wanted {
			w.pollEnds = time.Now().Add(wait)
			w.enterLocked(Registering)
		} else {
			w.enterLocked(Ending)
		}
	})
	return wait, wanted
}

// prepare makes sure that nobody else listens, and that SAP has the breakpoints.
func (w *watch) prepare(ctx context.Context) error {
	if err := w.sap.CheckConflict(ctx); err != nil {
		return err
	}
	exists, err := w.sap.HasListener(ctx)
	if exists { // without a conflict it is this installation's, and would swallow the next debuggee
		if err := w.sap.DeleteListener(ctx); err != nil {
			return err
		}
		exists, err = w.sap.HasListener(ctx)
	}
	w.verifiable = !exists && err == nil
	w.mu.Lock()
	set, posted := w.breakpoints, w.posted
	w.mu.Unlock()
	if !posted { // an empty set would only wipe another IDE's
		return nil
	}
	return w.post(ctx, w.sap, set)
}

// poll is one listener in SAP. It is deleted there, not dropped here, when the
// watch is dismissed: SAP would not notice a dropped request.
func (w *watch) poll(wait time.Duration) ([]debugger.Debuggee, error) {
	var waiting []debugger.Debuggee
	var err error
	polling, end := context.WithCancel(w.ctx)
	defer end()
	returned := make(chan struct{})
	w.update(func() { w.registered = true })
	panics.Go(func() {
		defer close(returned)
		defer end()
		waiting, err = panics.CatchValue(func() ([]debugger.Debuggee, error) { return w.sap.Listen(polling, wait) })
	})

	w.awaitRegistration(polling)
	if polling.Err() == nil {
		listens := w.advance(Listening)
		w.update(func() { w.hasListened = w.hasListened || listens })
	}
	select {
	case <-returned:
	case <-w.wanted.Done():
		if err := w.removeListener(w.ctx, w.sap); err == nil { // else it stays noted as registered
			waitFor(w.ctx, returned, pollEndLimit)
		}
		end()
		<-returned
	}
	if err == nil {
		w.update(func() { w.registered, w.hasListened = false, true })
	}
	return waiting, err
}

// awaitRegistration waits for what SAP does not announce.
func (w *watch) awaitRegistration(polling context.Context) {
	if !w.verifiable {
		pause(polling, blindWait)
		return
	}
	ctx, cancel := context.WithTimeout(polling, verifyLimit)
	defer cancel()
	for delay := 10 * time.Millisecond; ; delay = min(2*delay, retryPause) {
		pause(ctx, delay)
		if ctx.Err() != nil {
			return
		}
		if exists, _ := w.sap.HasListener(ctx); exists { // a failure is no confirmation
			return
		}
	}
}

// removeListener deletes the user's listener unless it has become another IDE's.
func (d *Debugger) removeListener(ctx context.Context, sap *debugger.Client) error {
	err := sap.CheckConflict(ctx)
	if err == nil {
		err = sap.DeleteListener(ctx)
	}
	if err != nil && !debugger.IsListenerConflict(err) {
		return fmt.Errorf("SAP may keep the listener for up to %s: %w", longestPoll, err)
	}
	d.update(func() { d.registered = false })
	return nil
}

// removeStrayListener deletes a listener that a failure has left in SAP.
func (d *Debugger) removeStrayListener(ctx context.Context) error {
	d.mu.Lock()
	stray, claim := d.registered && d.watch == nil, d.claim
	d.mu.Unlock()
	if !stray {
		return nil
	}
	return d.removeListener(ctx, claim.sap)
}

// attachToOne takes hold of the first debuggee that can be had, even if the
// watch is dismissed: only then can it be let go at once.
func (w *watch) attachToOne(waiting []debugger.Debuggee) *debuggee {
	var caught *debuggee
	for _, candidate := range waiting {
		program, _, _ := strings.Cut(candidate.Program, "=")
		switch {
		case candidate.HasDumped():
			w.notify("%s ended with a short dump while the listener was up", program)
		case caught != nil || candidate.AttachImpossible:
			w.notify("%s reached a breakpoint but was not attached to; SAP lets it run on shortly", program)
		default:
			var err error
			if caught, err = w.attach(candidate); err != nil {
				w.notify("%s reached a breakpoint, but attaching failed and SAP lets it run on: %v", program, err)
			}
		}
	}
	return caught
}
