package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/quality"
	"sap-mcp/internal/toolkit"
)

const maxCoverageGaps = 25

// describeCoverage words a failure too, so that the tests' result is not lost with it.
func describeCoverage(nodes []runs.Coverage, err error) string {
	if err != nil {
		return "no coverage: " + err.Error()
	}
	return join("\n", coverageTotal(nodes), coverageGaps(nodes))
}

// coverageTotal adds up the top level alone, since each node includes its parts.
func coverageTotal(nodes []runs.Coverage) string {
	var total runs.Coverage
	for _, node := range nodes {
		total.Statements = total.Statements.Plus(node.Statements)
		total.Branches = total.Branches.Plus(node.Branches)
		total.Procedures = total.Procedures.Plus(node.Procedures)
	}
	if total.Statements.Total == 0 {
		return "coverage: SAP measured no statements"
	}
	return fmt.Sprintf("coverage: %d%%, %s", 100*total.Statements.Executed/total.Statements.Total,
		join(", ", share(total.Statements, "statements"), share(total.Branches, "branches"), share(total.Procedures, "procedures")))
}

func share(s runs.Share, things string) string {
	return when(s.Total > 0, fmt.Sprintf("%d/%d %s", s.Executed, s.Total, things))
}

// coverageGaps lists the procedures that the tests did not exhaust, those
// with the most statements left first.
func coverageGaps(nodes []runs.Coverage) string {
	gaps := uncovered(nodes)
	slices.SortStableFunc(gaps, func(a, b runs.Coverage) int { return cmp.Compare(b.Statements.Left(), a.Statements.Left()) })
	var r report
	for _, gap := range gaps[:min(len(gaps), maxCoverageGaps)] {
		r.add("  %s: %s%s", gap.Name, join(", ", share(gap.Statements, "statements"), share(gap.Branches, "branches")), prefixed(" at ", position(gap.Location)))
	}
	if len(gaps) > maxCoverageGaps {
		r.add("  and %d more", len(gaps)-maxCoverageGaps)
	}
	return r.String()
}

func uncovered(nodes []runs.Coverage) []runs.Coverage {
	var gaps []runs.Coverage
	for _, node := range nodes {
		if len(node.Parts) == 0 && node.Statements.Left()+node.Branches.Left() > 0 {
			gaps = append(gaps, node)
		}
		gaps = append(gaps, uncovered(node.Parts)...)
	}
	return gaps
}

type runUnitTestsArgs struct {
	objectArgs
	Risk     string `arg:"risk?" help:"up to harmless (default), dangerous or critical"`
	Coverage bool   `arg:"coverage?" doc:"adds the totals and the procedures that are not fully covered"`
	runArgs
}

func planTestRun(ctx context.Context, c *toolkit.Call, in runUnitTestsArgs) (debug.Run, error) {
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
