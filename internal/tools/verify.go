package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/change"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/quality"
)

// verifyChange runs the tests and ATC for sources that have just been changed and activated.
// It never fails, since the change stands whatever they say.
func verifyChange(ctx context.Context, c *call, changed []change.Rewritten) string {
	var tests, atc string
	err := parallel.Together(
		func() error { tests = verifyByTests(ctx, c, changed); return nil },
		func() error { atc = verifyByATC(ctx, c, changed); return nil }, // must leave the notes of c to the other
	)
	if err != nil {
		return "Not verified: " + err.Error()
	}
	return "Tests: " + tests + "\nATC: " + atc
}

func verifyByTests(ctx context.Context, c *call, changed []change.Rewritten) string {
	if !c.Offers("RunUnitTests") {
		return "not run: the tools that run code are switched off (SAP_MCP_DISABLED_GROUPS)"
	}
	if err := policy.Debug(c.System.Rules()); err != nil {
		return "not run: " + err.Error()
	}
	subject, gaps := c.Checker.TestsOfChange(ctx, changed)
	notRun := some(each(gaps, func(gap error) string { return "not run for " + gap.Error() }), "\n", 5)
	if len(subject.Scopes) == 0 {
		return cmp.Or(notRun, noTests)
	}
	plan := testPlan{subject: subject, scopes: subject.Scopes}
	text, err := runInBackground(ctx, c, plan.run(c, 0, testResult.brief))
	if err != nil {
		text = "no result: " + err.Error()
	}
	return join("\n", text, notRun)
}

const noTests = "none ran, which is not a pass; the changed objects have no harmless tests"

// brief leaves out the names of the tests that passed.
func (t testResult) brief() (string, error) {
	if t.executed() > 0 {
		return join("\n", t.headline(), t.leftOut(), t.findings()), nil
	}
	if slices.ContainsFunc(t.Outcomes, func(o runs.TestOutcome) bool { return o.Program != "" }) {
		return join("\n", when(t.failed(), "FAILED: ")+"none ran, which is not a pass", t.leftOut(), t.findings()), nil
	}
	return join("\n", noTests, when(len(t.subject.Classes) > 0, t.leftOut()), when(t.failed(), t.findings())), nil
}

// verifyByATC gives up in time for the caller to learn of the change itself.
func verifyByATC(ctx context.Context, c *call, changed []change.Rewritten) string {
	ctx, cancel := context.WithDeadline(ctx, c.Deadline())
	defer cancel()
	found, err := c.Checker.CheckChange(ctx, changed)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "no result in time; RunATCCheck waits longer"
	case err != nil:
		return "not run: " + err.Error()
	case len(found.Objects) == 0:
		return "SAP checked none of the objects, so they are not known to be clean. Some systems leave out local ($) packages"
	}
	return describeChangeFindings(found, c.MaxOutput/4)
}

func describeChangeFindings(found quality.ChangeFindings, room int) string {
	var r report
	r.add("%s on the changed lines of %s (variant %s%s)", count(len(found.Findings), "finding"), count(len(found.Objects), "checked object"),
		found.Variant, when(found.Elsewhere > 0, fmt.Sprintf("; %d on other lines", found.Elsewhere)))
	r.addATCGaps(found.Subject, found.ATCResult)
	if shown := r.addFindings(first(found.Findings, defaultFindings), room); shown < len(found.Findings) {
		r.add("and %d more; RunATCCheck has the whole run as cursor=%s", len(found.Findings)-shown, found.ID)
	}
	return r.String()
}
