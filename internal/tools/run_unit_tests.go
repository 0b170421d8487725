package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/quality"
)

const maxCoverageGaps = 25

// describeCoverage words a failure too, so that the tests' result is not lost with it.
func describeCoverage(nodes []runs.Coverage, err error) string {
	if err != nil {
		return "no coverage: " + err.Error()
	}
	return join("\n", coverageTotal(nodes), coverageGaps(nodes))
}

func coverageTotal(nodes []runs.Coverage) string {
	total := quality.TotalCoverage(nodes)
	if total.Statements.Total == 0 {
		return "coverage: SAP measured no statements"
	}
	return fmt.Sprintf("coverage: %d%%, %s", 100*total.Statements.Executed/total.Statements.Total,
		join(", ", share(total.Statements, "statements"), share(total.Branches, "branches"), share(total.Procedures, "procedures")))
}

func share(s runs.Share, things string) string {
	return when(s.Total > 0, fmt.Sprintf("%d/%d %s", s.Executed, s.Total, things))
}

func coverageGaps(nodes []runs.Coverage) string {
	gaps := quality.CoverageGaps(nodes)
	var r report
	for _, gap := range first(gaps, maxCoverageGaps) {
		r.add("  %s: %s%s", gap.Name, join(", ", share(gap.Statements, "statements"), share(gap.Branches, "branches")),
			prefixed(" at ", position(gap.Location)))
	}
	if len(gaps) > maxCoverageGaps {
		r.add("  and %d more", len(gaps)-maxCoverageGaps)
	}
	return r.String()
}

type runUnitTestsArgs struct {
	objectArgs
	Risk     string `arg:"risk?" help:"up to harmless (default), dangerous or critical"`
	Coverage bool   `arg:"coverage?" doc:"adds the totals and the procedures that are not fully covered"`
	runArgs
}

func planTestRun(ctx context.Context, c *call, in runUnitTestsArgs) (debug.Run, error) {
	if err := policy.Debug(c.System.Rules()); err != nil {
		return debug.Run{}, err
	}
	ref, err := in.ref(c)
	if err != nil {
		return debug.Run{}, err
	}
	risk, err := quality.ParseRisk(in.Risk)
	if err != nil {
		return debug.Run{}, err
	}
	subject, err := c.Checker.TestSubject(ctx, ref)
	if err != nil {
		return debug.Run{}, err
	}
	if len(subject.Drafted) > 0 {
		noteDraftsDoNotRun(c, subject.Drafted...)
	}
	return debug.Run{
		What: "the tests of " + subject.String(), Timeout: in.timeout(),
		Do: func(ctx context.Context, runner *runs.Runner) (string, error) {
			started := time.Now()
			found, err := runner.RunUnitTests(ctx, runs.TestRun{Scope: subject.TestScope, UpTo: risk, Coverage: in.Coverage})
			if err != nil {
				return "", explainRun(ctx, c, err, "unit tests", started)
			}
			result := testResult{TestReport: found, subject: subject, upTo: risk}
			if in.Coverage && result.executed() > 0 {
				result.coverage = describeCoverage(c.Checker.Coverage(ctx, subject, found))
			}
			return result.text()
		},
	}, nil
}

// Bounds on what a result spells out.
const (
	maxPassedNames = 40
	maxTestFrames  = 5
)

// testResult is a finished run of unit tests.
type testResult struct {
	runs.TestReport
	subject  quality.TestSubject
	upTo     runs.Risk
	coverage string
}

func (t testResult) executed() int {
	return t.Methods(runs.Passed) + t.Methods(runs.Warned) + t.Methods(runs.Failed)
}

func (t testResult) failed() bool {
	return slices.ContainsFunc(t.Outcomes, func(o runs.TestOutcome) bool { return o.Verdict() == runs.Failed })
}

// text fails when nothing was tested. A test that fails is a result.
func (t testResult) text() (string, error) {
	if t.executed() == 0 {
		return "", errors.New(join("\n",
			fmt.Sprintf("%s: no test was executed, which is not a pass", t.subject), t.leftOut(), t.findings()))
	}
	return join("\n", t.headline(), t.leftOut(), t.findings(), t.coverage, t.passes()), nil
}

func (t testResult) headline() string {
	methods := func(verdict runs.Verdict, what string) string {
		return when(t.Methods(verdict) > 0, fmt.Sprintf("%d %s", t.Methods(verdict), what))
	}
	verdict := "PASSED"
	if t.failed() {
		verdict = "FAILED"
	} else if t.Methods(runs.Passed) < len(t.Outcomes) || len(t.subject.LeftOut(t.TestReport)) > 0 {
		verdict = "PASSED IN PART"
	}
	seconds := 0.0
	for _, outcome := range t.Outcomes {
		seconds += outcome.Seconds
	}
	counts := join(", ", methods(runs.Failed, "failed"), methods(runs.Warned, "with warnings"), methods(runs.Skipped, "skipped"),
		methods(runs.Passed, "passed"))
	return fmt.Sprintf("%s: %s (%s; risk=%s%s)", t.subject, verdict, counts, t.upTo, when(seconds >= 1, fmt.Sprintf("; %.1f s", seconds)))
}

// leftOut names the test classes that SAP passed over without a word.
func (t testResult) leftOut() string {
	var r report
	for _, class := range t.subject.LeftOut(t.TestReport) {
		// ABAP takes a class that declares no risk level for critical.
		if risk, err := quality.ParseRisk(cmp.Or(class.Risk, runs.Critical.String())); err == nil && risk > t.upTo {
			r.add("not run %s: it needs risk=%s%s", class.Name, risk, when(class.Risk == "", ", since it declares no RISK LEVEL"))
		} else {
			r.add("not run %s", class.Name)
		}
	}
	if t.executed() == 0 && len(t.subject.Classes) == 0 && t.upTo < runs.Critical && t.subject.Type != object.Class {
		r.add("Tests above risk=%s were not asked for.", t.upTo)
	}
	return r.String()
}

// findings lists all alerts, the worst first.
func (t testResult) findings() string {
	outcomes := slices.Clone(t.Outcomes)
	slices.SortStableFunc(outcomes, func(a, b runs.TestOutcome) int { return cmp.Compare(b.Verdict(), a.Verdict()) })
	labels := map[runs.Verdict]string{runs.Failed: "failed", runs.Skipped: "skipped", runs.Warned: "warning"}
	var r report
	for _, outcome := range outcomes {
		for _, alert := range outcome.Alerts {
			r.add("%s: %s", join(" ", labels[outcome.Verdict()], t.name(outcome)), alert.Title)
			r.addAlertDetails(outcome, alert)
		}
	}
	return r.String()
}

func (t testResult) name(o runs.TestOutcome) string {
	return join(" ", when(o.Program != t.subject.Name, o.Program), join("->", o.Class, o.Method))
}

func (r *report) addAlertDetails(o runs.TestOutcome, alert runs.TestAlert) {
	for _, detail := range alert.Details {
		if !strings.Contains(detail, "'"+o.Class+"->"+o.Method+"' ") { // SAP names the test once more
			r.add("  %s", detail)
		}
	}
	for _, frame := range first(alert.Stack, maxTestFrames) {
		r.add("  at %s", cmp.Or(when(frame.Known(), position(frame.Location)), frame.Description))
	}
	if len(alert.Stack) > maxTestFrames {
		r.add("  and %s further out", count(len(alert.Stack)-maxTestFrames, "call"))
	}
}

// passes names the methods that passed by test class, or counts them if there are many.
func (t testResult) passes() string {
	var classes []string
	methods := map[string][]string{}
	for _, outcome := range t.Outcomes {
		if outcome.Verdict() != runs.Passed {
			continue
		}
		class := t.name(runs.TestOutcome{Program: outcome.Program, Class: outcome.Class})
		if methods[class] == nil {
			classes = append(classes, class)
		}
		methods[class] = append(methods[class], outcome.Method)
	}
	var r report
	many := t.Methods(runs.Passed) > maxPassedNames
	for _, class := range classes {
		r.add("passed %s: %s", class, cmp.Or(when(many, count(len(methods[class]), "test")), strings.Join(methods[class], ", ")))
	}
	return r.String()
}
