package debug

import (
	"context"
	"time"

	"sap-mcp/internal/adt/debugger"
	"sap-mcp/internal/panics"
)

// watch is one goroutine's work, from registering a listener until the code
// that it caught has been let go.
type watch struct {
	*Debugger
	sap *debugger.Client

	// ctx is for requests. It outlasts wanted, which ends with the phase Ending,
	// so that the watch can clear up.
	ctx, wanted    context.Context
	abort, dismiss context.CancelFunc
	steps          chan debugger.Step
	retryRelease   chan struct{} // cuts short the pause after a failed release
	done           chan struct{}

	// verifiable says that SAP's answer on listeners will change once ours is there.
	verifiable bool

	// Guarded by Debugger.mu.
	until, pollEnds time.Time
	hasListened     bool
	failure         error // why it never listened
	debuggee        *debuggee
	continuing      bool  // the code runs on in a step, for want of a detach
	stuck           error // why the latest try to let the code go has failed
}

// Listen starts to listen for the logon user's code, or prolongs that, and
// returns when SAP knows the listener.
func (d *Debugger) Listen(ctx context.Context, window time.Duration) error {
	window = min(window, d.system.DebugTimeout)
	var w *watch
	err := d.command(ctx, func() (err error) {
		if w, err = d.prolong(window); w == nil && err == nil {
			w, err = d.startWatch(ctx, window)
		}
		return err
	})
	if err != nil {
		return err
	}
	d.Await(ctx, func(s Status) bool { return s.Phase != Registering && s.Phase != Ending })
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.failure != nil {
		return w.failure
	}
	return context.Cause(ctx)
}

// prolong returns the watch that already listens, or nil if the debugger is idle.
func (d *Debugger) prolong(window time.Duration) (w *watch, err error) {
	d.update(func() {
		switch until := time.Now().Add(window); {
		case d.phase.Listens():
			w = d.watch
			if until.After(w.until) {
				w.until = until
			}
			d.renewLocked()
		case d.phase != Idle:
			err = d.refuseLocked("the debugger holds one program at a time")
		}
	})
	return w, err
}

func (d *Debugger) startWatch(ctx context.Context, window time.Duration) (*watch, error) {
	sap, err := d.claimSystem()
	if err != nil {
		return nil, err
	}
	w := &watch{Debugger: d, sap: sap, steps: make(chan debugger.Step, 1), retryRelease: make(chan struct{}, 1), done: make(chan struct{})}
	if err := w.prepare(ctx); err != nil {
		return nil, err
	}
	return w, d.try(func() error {
		if err := d.admitLocked(); err != nil {
			return err
		}
		w.ctx, w.abort = context.WithCancel(d.life)
		w.wanted, w.dismiss = context.WithCancel(w.ctx)
		w.until = time.Now().Add(window)
		d.watch, d.last = w, nil
		d.enterLocked(Registering)
		d.background.Go(panics.Logged(w.work))
		return nil
	})
}

func (w *watch) work() {
	err := panics.Catch(func() error {
		caught, err := w.listen()
		if caught != nil {
			caught.serve()
		}
		return err
	})
	w.abort()
	w.update(func() {
		if err != nil && w.hasListened {
			w.notifyLocked("the listener has ended: %v", err)
		} else {
			w.failure = err
		}
		w.enterLocked(Ending)
		w.enterLocked(Idle)
		w.watch, w.stop = nil, nil
		w.renewLocked()
	})
	close(w.done)
}

// dismissLocked asks the watch, if there is one, to clear up and end. After a
// failed release it has the watch try again at once.
func (d *Debugger) dismissLocked() *watch {
	w := d.watch
	if w == nil {
		return nil
	}
	d.enterLocked(Ending)
	w.dismiss()
	if w.stuck != nil {
		w.stuck = nil
		select {
		case w.retryRelease <- struct{}{}:
		default:
		}
	}
	return w
}

// StopListening removes the listener, and reports whether there was one. The breakpoints stay.
func (d *Debugger) StopListening(ctx context.Context) (wasListening bool, err error) {
	var w *watch
	err = d.try(func() error {
		if d.phase.holdsCode() {
			return d.refuseLocked("the listener is gone since it caught code")
		}
		if d.phase.Listens() {
			w = d.dismissLocked()
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	if w != nil {
		select {
		case <-w.done:
		case <-ctx.Done():
			return true, context.Cause(ctx)
		}
	}
	return w != nil, d.command(ctx, func() error { return d.removeStrayListener(ctx) })
}
