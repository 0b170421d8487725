package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/change"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// runnerDescription marks the runner's objects even while they are empty.
const runnerDescription = "Report runner of sap-mcp"

// runnerSetup brings the runner's objects into shape. Each step can be repeated,
// since another server may be taking the same ones.
type runnerSetup struct {
	Runner
	w         *Preparer
	intent    gate.Intent
	installed []object.Object
	drafted   *gate.Permit // of the arguments program, once it may hold values
}

// currentClass returns a permit for the class once its active version is new enough.
func (s *runnerSetup) currentClass(ctx context.Context) (*gate.Permit, error) {
	var permit *gate.Permit
	var active adt.Source
	err := parallel.Together(
		func() (err error) { permit, err = s.obtain(ctx, s.Class); return err },
		func() (err error) {
			if active, err = s.w.sap.Source(ctx, s.Class.Main(), object.Active); adt.IsNotFound(err) {
				return nil
			}
			return err
		},
	)
	if err != nil || !active.IsDraft() && s.Version(active.Text) >= s.Version(s.Source) {
		return permit, err
	}
	return permit, s.installClass(ctx, permit)
}

func (s *runnerSetup) installClass(ctx context.Context, permit *gate.Permit) error {
	defer permit.Close(ctx)
	lock, current, err := change.LockAndRead(ctx, permit, object.Main, new(change.Outcome))
	if err != nil {
		return err
	}
	switch found := s.Version(current.Text); {
	case found == 0 && permit.Description != runnerDescription:
		return notTheRunners(permit)
	case found <= s.Version(s.Source) && abap.Normalize(current.Text) != abap.Normalize(s.Source):
		if err := s.install(ctx, lock, current, s.Source); err != nil {
			return err
		}
	}
	return s.activate(ctx, permit)
}

// draftArguments saves without activating, since SAP can keep a version of what was active.
func (s *runnerSetup) draftArguments(ctx context.Context, permit *gate.Permit, arguments string) error {
	defer permit.Close(ctx)
	lock, current, err := change.LockAndRead(ctx, permit, object.Main, new(change.Outcome))
	if err != nil {
		return err
	}
	if !gate.HoldsOnlyArguments(s.Arguments, current.Text) {
		if permit.Description != runnerDescription {
			return notTheRunners(permit)
		}
		// SAP's first text, or what someone added, goes to the journal.
		if err := s.install(ctx, lock, current, s.EmptyArguments); err != nil {
			return err
		}
		current.Text = s.EmptyArguments
	}
	s.drafted = permit // also if the save fails, as it may have arrived
	return lock.SaveArguments(ctx, current, arguments)
}

// clearArguments overwrites the draft, and activates it so that it leaves the user's worklist.
// It returns a remark if values are left.
func (s *runnerSetup) clearArguments(ctx context.Context) []string {
	if s.drafted == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	err := s.draftArguments(ctx, s.drafted, s.EmptyArguments)
	if err != nil { // a second try is safe, as it looks first
		err = s.draftArguments(ctx, s.drafted, s.EmptyArguments)
	}
	if err != nil {
		return []string{fmt.Sprintf("the selection values stay in a draft of %s until the next report runs or DeleteObject removes it: %v", s.Arguments, err)}
	}
	_, _ = s.w.gate.Activate(ctx, []gate.Candidate{{Permit: s.drafted}}) // an empty draft does no harm
	return s.drafted.Notes
}

// obtain admits one of the objects, and creates it if there is none.
func (s *runnerSetup) obtain(ctx context.Context, object object.Object) (*gate.Permit, error) {
	g := s.w.gate
	permit, err := g.Admit(ctx, object, s.intent)
	if adt.IsNotFound(err) {
		permit, err = g.Create(ctx, adt.NewObject{Object: object, Description: runnerDescription, Package: gate.TemporaryPackage}, s.intent)
		if err == nil {
			s.noteInstalled(object)
		} else if theirs, again := g.Admit(ctx, object, s.intent); again == nil { // another server was quicker
			permit, err = theirs, nil
		}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the report runner needs %s in $TMP: %w", object, err)
	case permit.Package != gate.TemporaryPackage:
		return nil, fmt.Errorf("the report runner needs %s in $TMP, but it is in %s; move or delete it", object, permit.Package)
	default:
		return permit, nil
	}
}

func (s *runnerSetup) install(ctx context.Context, lock *gate.Lock, current *adt.Source, text string) error {
	_, err := lock.Save(ctx, object.Main, current, text)
	if err == nil {
		s.noteInstalled(current.Object)
	}
	return err
}

func (s *runnerSetup) noteInstalled(object object.Object) {
	if !slices.Contains(s.installed, object) {
		s.installed = append(s.installed, object)
	}
}

func (s *runnerSetup) activate(ctx context.Context, permit *gate.Permit) error {
	activation, err := s.w.changer.ActivateAdmitted(ctx, []gate.Candidate{{Permit: permit}})
	if err == nil {
		return nil
	}
	var findings strings.Builder
	for _, message := range activation.Messages {
		if message.IsError() {
			fmt.Fprintf(&findings, "\nline %d: %s", message.Location.Line, message.Text)
		}
	}
	return fmt.Errorf("the report was not run, because %s of the report runner is left inactive: %w%s", permit.Object, err, &findings)
}

func notTheRunners(permit *gate.Permit) error {
	return fmt.Errorf("the report runner needs the name of %s, but that object is not its own and was left alone; rename or delete it", permit.Object)
}
