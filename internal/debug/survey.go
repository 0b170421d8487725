package debug

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sap-mcp/internal/adt/debugger"
	"sap-mcp/internal/icf"
)

const inUse = "the debugger is in use"

// Survey is a run that is looked at each time it stops, and then sent on.
type Survey struct {
	Run        Run
	Breakpoint debugger.Breakpoint
	// Watch is read at each stop, unless it names nothing.
	Watch    Query
	MaxStops int
	// OnSighting is called for each stop.
	OnSighting func(Sighting)
}

// Sighting is what a Survey saw at one stop.
type Sighting struct {
	*Stop
	Variables
	// Unread is why the variables are missing.
	Unread error
}

// Surveyed is how a Survey ended.
type Surveyed struct {
	Run *Execution
	// Unwatched is why the last part of the run went by without the debugger, if it did.
	Unwatched error
}

// surveyor carries out a Survey.
type surveyor struct {
	*Debugger
	Survey
	patience time.Duration // for each stop

	placed   bool
	replaced *Breakpoint // the user's own at the same place
	own      *watch
}

// Survey returns when the run has ended. On every way out it lets the code go,
// and leaves listener and breakpoints as it found them.
func (d *Debugger) Survey(ctx context.Context, survey Survey) (result Surveyed, err error) {
	if !d.surveying.TryLock() {
		return result, &StateError{Problem: inUse, Status: d.Status()}
	}
	defer d.surveying.Unlock()
	s := &surveyor{Debugger: d, Survey: survey, patience: cmp.Or(survey.Run.Timeout, d.system.Timeout)}
	run := survey.Run
	run.Prepare = s.prepare // by then no other run can begin
	if result.Run, err = d.Start(ctx, run); err == nil {
		result.Unwatched = s.follow(ctx, result.Run)
	}
	if failure := s.withdraw(context.WithoutCancel(ctx)); failure != nil && !errors.Is(failure, icf.ErrClosed) {
		d.notify("clearing up failed, so debug_timeout will do it unless DeleteBreakpoint and DebuggerStopListener do: %v", failure)
	}
	if err != nil {
		return result, err
	}
	d.Await(ctx, func(status Status) bool { return status.Run != result.Run && status.Phase != Ending })
	return result, context.Cause(ctx)
}

func (s *surveyor) prepare(ctx context.Context) error {
	status := s.Await(ctx, func(status Status) bool { return status.Phase != Ending })
	if status.Phase != Idle {
		status.Run = nil // it is this one
		return &StateError{Problem: inUse, Status: status}
	}
	if at := slices.IndexFunc(status.Breakpoints, s.isAtPlace); at >= 0 {
		s.replaced = &status.Breakpoints[at]
	}
	s.placed = true // also if the reply gets lost
	if _, err := s.SetBreakpoint(ctx, s.Breakpoint); err != nil {
		return err
	}
	if s.Run.Prepare != nil {
		if err := s.Run.Prepare(ctx); err != nil {
			return err
		}
	}
	defer s.update(func() { s.own = s.watch })
	return s.Listen(ctx, s.patience+gapMargin)
}

func (s *surveyor) isAtPlace(b Breakpoint) bool { return samePlace(b.Breakpoint, s.Breakpoint) }

// follow goes from stop to stop. It returns nil if it stayed to the end.
func (s *surveyor) follow(ctx context.Context, run *Execution) error {
	for stops := 1; ; stops++ {
		waiting, cancel := context.WithTimeout(ctx, s.patience)
		status := s.Await(waiting, func(status Status) bool { return status.Phase == Stopped || status.Phase == Idle || status.Run != run })
		cancel()
		switch {
		case status.Phase == Stopped && status.Stop.Problem != nil:
			return status.Stop.Problem
		case status.Phase == Stopped && stops > s.MaxStops:
			return fmt.Errorf("it stopped more often than max_stops (%d)", s.MaxStops)
		case status.Phase == Stopped:
			s.OnSighting(s.look(ctx, status.Stop))
		case status.Run != run || status.Phase == Idle && stops > 1:
			return nil
		case status.Phase == Idle:
			return errors.New("the listener ended early")
		default:
			return fmt.Errorf("it neither stopped nor ended within %s, which timeout_seconds can lengthen", s.patience)
		}
		if err := s.Step(ctx, debugger.StepContinue, 0); err != nil {
			return err
		}
	}
}

func (s *surveyor) look(ctx context.Context, stop *Stop) Sighting {
	sighting := Sighting{Stop: stop}
	if len(s.Watch.Names) > 0 {
		sighting.Variables, sighting.Unread = s.Variables(ctx, s.Watch)
	}
	return sighting
}

func (s *surveyor) withdraw(ctx context.Context) error {
	if !s.placed {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.system.Timeout+endLimit)
	defer cancel()
	s.update(func() {
		if s.watch == s.own {
			s.dismissLocked()
		}
	})
	if s.own != nil {
		waitFor(ctx, s.own.done, releaseLimit) // code that runs on keeps it longer
	}
	return s.command(ctx, func() error {
		set := slices.Clone(s.Status().Breakpoints)
		if at := slices.IndexFunc(set, s.isAtPlace); at >= 0 && s.replaced != nil {
			set[at] = *s.replaced
		} else {
			set = slices.DeleteFunc(set, s.isAtPlace)
		}
		return errors.Join(s.reduceTo(ctx, set), s.removeStrayListener(ctx))
	})
}
