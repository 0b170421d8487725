package tools

import (
	"context"
	"fmt"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func runTools() []Tool {
	return []Tool{
		define(runs(planClassRun), Tool{
			Name: "RunClass", Group: Debugger, Effect: Overwrites, Rest: "Have the class write less; a second call runs it again",
			Description: "Run an if_oo_adt_classrun class. Returns its console output, its dump, or the stop at a breakpoint.",
			Details: "The active version runs, once: a run whose reply is lost is not sent again. What the class commits stays. " +
				"Only `out->write` reaches the console, and a dump discards what was written before it.",
		}),
		define(runs(planTestRun), Tool{
			Name: "RunUnitTests", Group: Debugger, Effect: Overwrites, Rest: "Test one object at a time",
			Description: "Run the ABAP Unit tests of an active object or a package (DEVC). Stops at breakpoints.",
			Details: "A function module's tests are its group's, an include's are its main program's, and a package's include its subpackages'. " +
				"The verdict is `PASSED`, `FAILED`, or " +
				"`PASSED IN PART` when tests were skipped, warned or left out. A failed test is a result; the call fails when no test was executed. " +
				"`risk` is no safeguard on 7.50, which is reported to ignore it; the limit set in SAUNIT_CLIENT_SETUP holds on every release.",
		}),
	}
}

// runArgs are common to the tools that run code.
type runArgs struct {
	TimeoutSeconds int `arg:"timeout_seconds?" doc:"in place of the system's timeout, up to its debug_timeout"`
}

func (in runArgs) timeout() time.Duration { return time.Duration(in.TimeoutSeconds) * time.Second }

// explainRun says what the failure of a run's request means for the code.
func (c *call) explainRun(ctx context.Context, err error, feature string, started time.Time) error {
	switch _, dumped := adt.ReadErrorPage(err); {
	case dumped:
		return c.explainDump(ctx, err, started)
	case adt.IsNotFound(err):
		return fmt.Errorf("%w. SAP says: %w", &adt.UnsupportedError{System: c.system.Name, Feature: feature}, err)
	case adt.MayHaveHappened(err):
		return fmt.Errorf("%w. The code may have run or may still be running, so it was not started again; check its effects before you do", err)
	default:
		return err
	}
}

func (c *call) noteDraftsDoNotRun(drafted ...object.Object) {
	c.note("only the active version runs and counts lines, and there is a draft of %s; Activate makes it active.", names(drafted, 5))
}
