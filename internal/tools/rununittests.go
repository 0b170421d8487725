package tools

import (
	"context"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/quality"
)

type runUnitTestsArgs struct {
	objectArgs
	Risk     string `arg:"risk?" help:"up to harmless (default), dangerous or critical"`
	Coverage bool   `arg:"coverage?" doc:"adds the totals and the procedures that are not fully covered"`
	runArgs
}

func planTestRun(ctx context.Context, c *call, in runUnitTestsArgs) (debug.Run, error) {
	if err := policy.Debug(c.system); err != nil {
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
		c.noteDraftsDoNotRun(subject.Drafted...)
	}
	return debug.Run{
		What: "the tests of " + subject.String(), Timeout: in.timeout(),
		Do: func(ctx context.Context, runner *adt.Runner) (string, error) {
			started := time.Now()
			found, err := runner.RunUnitTests(ctx, adt.TestRun{Scope: subject.TestScope, UpTo: risk, Coverage: in.Coverage})
			if err != nil {
				return "", c.explainRun(ctx, err, "unit tests", started)
			}
			result := testResult{TestReport: found, subject: subject, upTo: risk}
			if in.Coverage && result.executed() > 0 {
				result.coverage = describeCoverage(c.Checker.Coverage(ctx, subject, found))
			}
			return result.text()
		},
	}, nil
}
