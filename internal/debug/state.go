package debug

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Phase is where debugging stands. A run can be under way in any phase.
type Phase int

// The phases. A listener catches one debuggee and is then gone.
const (
	Idle        Phase = iota
	Registering       // SAP does not know the listener yet, or not at this moment
	Listening
	Attaching
	Stopped
	Stepping
	Ending // the listener is being removed, or the code let go
)

var phases = [...]struct {
	name string
	next []Phase
}{
	Idle:        {"idle", []Phase{Registering}},
	Registering: {"registering the listener", []Phase{Listening, Attaching, Ending}},
	Listening:   {"listening", []Phase{Registering, Attaching, Ending}},
	Attaching:   {"attaching", []Phase{Stopped, Registering, Ending}},
	Stopped:     {"stopped", []Phase{Stepping, Ending}},
	Stepping:    {"stepping", []Phase{Stopped, Ending}},
	Ending:      {"ending", []Phase{Idle}},
}

func (p Phase) String() string { return phases[p].name }

// Listens reports whether a listener is up, or about to be.
func (p Phase) Listens() bool { return p == Registering || p == Listening }

// holdsCode reports whether a debuggee is caught.
func (p Phase) holdsCode() bool { return p == Attaching || p == Stopped || p == Stepping }

// suspendsTimeout reports whether a run has until debug_timeout.
func (p Phase) suspendsTimeout() bool { return p.Listens() || p.holdsCode() }

func (d *Debugger) enterLocked(next Phase) {
	if next != d.phase && !slices.Contains(phases[d.phase].next, next) {
		panic(fmt.Sprintf("the debugger cannot go from %q to %q", d.phase, next))
	}
	d.phase = next
}

// advance enters a phase unless debugging is to end, and reports whether it did.
func (d *Debugger) advance(next Phase) (entered bool) {
	d.update(func() {
		entered = d.phase != Ending
		if entered {
			d.enterLocked(next)
		}
	})
	return entered
}

// Status is the state at one moment.
type Status struct {
	Phase       Phase
	Breakpoints []Breakpoint
	// ListenUntil is set while the phase listens.
	ListenUntil time.Time
	// Stop is set while the phase is Stopped.
	Stop *Stop
	// Stuck is set while the phase is Ending and the code could not be let go yet.
	Stuck error
	// Deadline is when debug_timeout ends whatever is left by then.
	Deadline time.Time
	// Run is the run under way, and Last the one before it, until debugging starts anew.
	Run, Last *Execution
	// Finished lists the runs whose result nobody has collected.
	Finished []*Execution

	pollEnds time.Time
}

// AtRest reports whether nothing more will happen without a command.
func (s Status) AtRest() bool {
	return s.Phase == Stopped || s.Stuck != nil || s.Phase == Idle && s.Run == nil
}

// Status answers at once, whatever SAP is doing.
func (d *Debugger) Status() Status {
	return d.Await(context.Background(), func(Status) bool { return true })
}

func (d *Debugger) statusLocked() Status {
	s := Status{Phase: d.phase, Breakpoints: d.breakpoints, Run: d.run, Last: d.last, Finished: d.finished}
	if d.claim != nil {
		s.Deadline = d.deadline
	}
	if d.phase.Listens() {
		s.ListenUntil, s.pollEnds = d.watch.until, d.watch.pollEnds
	}
	if d.watch != nil {
		s.Stuck = d.watch.stuck
	}
	if d.phase == Stopped {
		s.Stop = d.stop
	}
	return s
}

// Await returns the status once it is as wanted, or else when ctx ends.
func (d *Debugger) Await(ctx context.Context, wanted func(Status) bool) Status {
	for {
		d.mu.Lock()
		status, changed := d.statusLocked(), d.changed
		d.mu.Unlock()
		if wanted(status) || ctx.Err() != nil {
			return status
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// StateError is a command that the state does not allow.
type StateError struct {
	Problem string
	Status  Status
}

func (e *StateError) Error() string { return e.Problem }

func (d *Debugger) refuseLocked(problem string) error {
	return &StateError{Problem: problem, Status: d.statusLocked()}
}
