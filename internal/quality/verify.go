package quality

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/change"
	"sap-mcp/internal/impact"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

func objectsOf(changed []change.Rewritten) (refs []object.Ref) {
	for _, part := range changed {
		if part.Type != object.Package { // which would stand for all that it holds
			refs = addOnce(refs, object.RefTo(part.Object))
		}
	}
	return refs
}

// The bounds of the search for the tests that reach a change.
const (
	CallerDepth   = 5
	mostFollowed  = 200
	MostTestUsers = 20
)

// Reach is the objects with tests among the callers of a change, the nearest first.
type Reach struct {
	Callers *impact.Tree
	// Chosen and Left are without the changed objects. Left are those past MostTestUsers.
	Chosen, Left []object.Ref
}

// ReachOfChange follows the callers of the changed routines, and the users of objects that have changed elsewhere.
func ReachOfChange(ctx context.Context, analyzer *impact.Analyzer, changed []change.Rewritten, deadline time.Time) (Reach, error) {
	var units []impact.Unit
	for _, part := range changed {
		if part.Include != object.TestClasses && part.Type.HasSource() {
			units = addOnce(units, impact.UnitsAt(part.Part, part.After, source.ChangedLines(part.Before, part.After))...)
		}
	}
	tree, err := analyzer.CallersOf(ctx, units, CallerDepth, impact.Bound{Units: mostFollowed, Deadline: deadline})
	own := objectsOf(changed)
	var others []object.Ref
	for _, n := range tree.Nodes {
		if ref := object.RefTo(n.Object); n.Test && !slices.Contains(own, ref) {
			others = addOnce(others, ref)
		}
	}
	chosen := min(len(others), MostTestUsers)
	return Reach{Callers: tree, Chosen: others[:chosen], Left: others[chosen:]}, err
}

// TestsOfChange finds the harmless tests to run after a change: those of the changed objects and of the others.
// The gaps say whose tests cannot be run, and why.
func (c *Checker) TestsOfChange(ctx context.Context, changed []change.Rewritten, others []object.Ref) (all TestSubject, gaps []error) {
	type found struct {
		TestSubject
		gap error
	}
	drafts, release := c.draftsOnce(ctx), sync.OnceValue(func() string { return c.release(ctx) })
	refs := slices.DeleteFunc(append(objectsOf(changed), others...), func(ref object.Ref) bool { return !ref.Kind().Is(object.HoldsTests) })
	parts, err := parallel.Collect(refs, func(ref object.Ref) (found, error) {
		subject, err := c.testsOf(ctx, ref, drafts)
		switch {
		case err != nil:
			return found{gap: fmt.Errorf("%s: %w", ref, err)}, nil
		case !subject.knownHarmless() && release() <= "750":
			return found{gap: fmt.Errorf("%s: it may have tests that are not harmless, and release 7.50 may run those too", ref)}, nil
		}
		return found{TestSubject: subject}, nil
	})
	for _, part := range append(parts, found{gap: err}) {
		if all.add(part.TestSubject); part.gap != nil {
			gaps = append(gaps, part.gap)
		}
	}
	return all, gaps
}

func (s TestSubject) knownHarmless() bool {
	return s.OnlyClasses() && !slices.ContainsFunc(s.Classes, func(class TestClass) bool { return class.Risk != runs.Harmless.String() })
}

// ChangeFindings is what ATC says about a change.
type ChangeFindings struct {
	// The Findings are those on changed lines, and those that SAP gives no line.
	ATCResult
	Subject ATCSubject
	Variant string
	// Elsewhere counts the other findings in the same objects.
	Elsewhere int
}

// CheckChange runs the system's ATC variant on the changed objects.
func (c *Checker) CheckChange(ctx context.Context, changed []change.Rewritten) (found ChangeFindings, err error) {
	var variant CheckVariant
	var parts []ATCSubject
	err = parallel.Together(
		func() (err error) { variant, err = c.CheckVariant(ctx, ""); return err },
		func() (err error) {
			parts, err = parallel.Collect(objectsOf(changed), func(ref object.Ref) (ATCSubject, error) { return c.ATCSubject(ctx, ref) })
			return err
		},
	)
	for _, part := range parts {
		found.Subject.add(part)
	}
	if found.Variant = variant.Name; err != nil || len(found.Subject.Scopes) == 0 {
		return found, err
	}
	if found.ATCResult, err = c.RunATC(ctx, found.Subject, variant); err != nil {
		return found, err
	}
	touched, total := touchedLines(changed), len(found.Findings)
	found.Findings = slices.DeleteFunc(found.Findings, func(f adt.ATCFinding) bool {
		return hasLine(f.Location) && !touched[f.String()][f.Line]
	})
	found.Elsewhere = total - len(found.Findings)
	return found, nil
}

// touchedLines has, by part, all lines of each statement that has changed: ATC may name any of them.
func touchedLines(changed []change.Rewritten) map[string]map[int]bool {
	touched := map[string]map[int]bool{}
	for _, part := range changed {
		lines, all := source.ChangedLines(part.Before, part.After), map[int]bool{}
		for _, line := range lines {
			all[line] = true
		}
		if object.RefTo(part.Object).HasMethods() {
			for _, statement := range abap.Statements(part.After) {
				at, _ := slices.BinarySearch(lines, statement.Line)
				for line := statement.Line; at < len(lines) && lines[at] <= statement.EndLine && line <= statement.EndLine; line++ {
					all[line] = true
				}
			}
		}
		touched[part.String()] = all
	}
	return touched
}
