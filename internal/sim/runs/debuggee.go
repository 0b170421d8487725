package runs

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sap-mcp/internal/panics"
	"sap-mcp/internal/sim/web"
)

const defaultAttachWindow = 30 * time.Second

// debugging is the state of the external debugger. Its lock guards the
// listeners, the breakpoints and every debuggee.
type debugging struct {
	mu          sync.Mutex
	listeners   []*listener              // the oldest first
	breakpoints map[string][]*breakpoint // the external ones, by user
	debuggees   []*debuggee              // stopped or attached
	runs        atomic.Int64
}

// debuggee is a run as the debugger sees it. While it is stopped, its frames
// belong to the requests of the attached context.
type debuggee struct {
	system *Runtime
	x      *execution
	id     string

	context     *web.StatefulContext // nil unless attached
	breakpoints []*breakpoint        // its own, which external changes do not reach
	until       func(*Frame) bool
	stop        *stop         // nil while it runs
	stopped     chan struct{} // closed at the next stop or the end
	dumpID      string        // not empty after the fact
}

// stop is a halt before a statement.
type stop struct {
	frames   []*Frame
	cursor   int // the index in the stack, from the top, whose variables are read
	reached  []reachedBreakpoint
	attached chan struct{}
	resume   chan error // takes nil to go on
}

func (s *Runtime) newDebuggee(x *execution) *debuggee {
	return &debuggee{system: s, x: x, id: web.NewGUID(), stopped: make(chan struct{})}
}

// haltAt is called before each statement, and returns nil if the run may go on. At a CATCH, caught is the exception.
func (d *debuggee) haltAt(f *Frame, caught *raisedError) *stop {
	g := &d.system.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	if d.context != nil && d.context.Over() {
		d.detach()
		d.breakpoints = nil
	}
	armed := d.breakpoints
	if d.context == nil && g.listenerOf(d.x.trace.User) != nil {
		armed = slices.Concat(armed, g.breakpoints[d.x.trace.User])
	}
	reached := reachedBy(armed, f, caught)
	if len(reached) == 0 && (d.until == nil || !d.until(f)) {
		return nil
	}
	return d.halt(d.x.frames, reached)
}

// halt makes the debuggee known to the debugger that is attached, or else to the listener.
func (d *debuggee) halt(frames []*Frame, reached []reachedBreakpoint) *stop {
	g := &d.system.debugging
	d.stop = &stop{frames: frames, reached: reached, attached: make(chan struct{}), resume: make(chan error, 1)}
	d.until = nil
	close(d.stopped)
	d.stopped = make(chan struct{})
	if d.context != nil {
		close(d.stop.attached)
		return d.stop
	}
	g.debuggees = append(g.debuggees, d)
	d.breakpoints = slices.Concat(d.breakpoints, g.breakpoints[d.x.trace.User])
	if l := g.listenerOf(d.x.trace.User); l != nil {
		g.answer(l, heard{debuggee: d.element()})
	}
	return d.stop
}

// wait holds the run until a step, or until nobody has attached in time, or the debugger's context ends.
func (d *debuggee) wait(halted *stop) error {
	s := d.system
	select {
	case <-halted.attached:
	case <-time.After(cmp.Or(s.Options().AttachWindow, defaultAttachWindow)):
	case <-s.Running.Done():
		return errClosed
	}
	s.debugging.mu.Lock()
	if d.stop == halted && d.context == nil {
		d.abandon()
	}
	debugger := d.context
	s.debugging.mu.Unlock()
	if debugger == nil {
		return <-halted.resume
	}
	select {
	case err := <-halted.resume:
		return err
	case <-s.Running.Done():
		return errClosed
	case <-debugger.Ended:
	}
	s.debugging.mu.Lock()
	if d.stop == halted {
		d.abandon()
	}
	s.debugging.mu.Unlock()
	return <-halted.resume
}

func (d *debuggee) resume(err error) {
	d.stop.resume <- err
	d.stop = nil
}

// abandon lets a stopped debuggee run on without a debugger.
func (d *debuggee) abandon() {
	d.detach()
	d.breakpoints = nil
	d.resume(nil)
}

// detach leaves only the breakpoints that were set in the debugger's own scope.
func (d *debuggee) detach() {
	g := &d.system.debugging
	g.debuggees = slices.DeleteFunc(g.debuggees, func(other *debuggee) bool { return other == d })
	d.breakpoints = slices.DeleteFunc(slices.Clone(d.breakpoints), func(b *breakpoint) bool { return b.external })
	d.context, d.until = nil, nil
}

// leaveScripts ends a step that returns into SAP's own code, where it does not stop.
func (d *debuggee) leaveScripts() {
	d.system.debugging.mu.Lock()
	defer d.system.debugging.mu.Unlock()
	d.until = nil
}

func (d *debuggee) finish() {
	d.system.debugging.mu.Lock()
	defer d.system.debugging.mu.Unlock()
	d.detach()
	d.stop = nil
	close(d.stopped)
}

// offerPostMortem hands a dump to a listener, as a debuggee that cannot go on.
func (d *debuggee) offerPostMortem(raised *raisedError, dumpID string) {
	s := d.system
	s.debugging.mu.Lock()
	defer s.debugging.mu.Unlock()
	if !s.Options().PostMortem || d.context != nil || len(raised.frames) == 0 || s.debugging.listenerOf(d.x.trace.User) == nil {
		return
	}
	corpse := s.newDebuggee(d.x)
	corpse.dumpID = dumpID
	halted := corpse.halt(raised.frames, nil)
	panics.Go(func() {
		_ = corpse.wait(halted) // every way to go on ends it
		corpse.finish()
	})
}

func (s *Runtime) countDebugging(stats *web.Stats) {
	g := &s.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	stats.Listeners, stats.Runs = len(g.listeners), int(g.runs.Load())
	for _, set := range g.breakpoints {
		stats.Breakpoints += len(set)
	}
	for _, d := range g.debuggees {
		if d.stop != nil {
			stats.StoppedDebuggees++
		}
	}
}
