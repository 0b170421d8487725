package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	reports "sap-mcp/internal/run/report"
)

// profileRoom is how much of a result is kept for the profile that follows the output.
const profileRoom = 4000

type runClassArgs struct {
	nameArgs
	Trace bool `arg:"trace?" doc:"measures this run and adds its profile"`
	runArgs
}

func planClassRun(ctx context.Context, c *call, in runClassArgs) (debug.Run, error) {
	if err := policy.Debug(c.system); err != nil {
		return debug.Run{}, err
	}
	ref, err := object.NewRef("CLAS", in.Name, "")
	if err != nil {
		return debug.Run{}, err
	}
	if ref.Name == reports.ClassName {
		return debug.Run{}, fmt.Errorf("%s would repeat whichever report was run last, perhaps by someone else; use RunReport", ref)
	}
	// SAP would tell of an unknown class with status 200 and in the logon language.
	class, err := c.Sources.Describe(ctx, ref)
	if err != nil {
		return debug.Run{}, err
	}
	if len(class.Drafts()) > 0 {
		c.noteDraftsDoNotRun(class.Object)
	}
	run := debug.Run{What: class.String(), Timeout: in.timeout()}
	run.Do = func(ctx context.Context, runner *adt.Runner) (string, error) {
		output, err := c.consoleOutput(ctx, runner, class.Name)
		if err != nil {
			return "", err
		}
		if output = describeOutput(class.String(), output); in.Trace {
			output = cut(output, c.MaxOutput-min(c.MaxOutput/2, profileRoom), "The profile takes the rest of the room")
		}
		return output, nil
	}
	if in.Trace {
		run = c.traced(run, adt.ClassRunTarget(class.Name))
	}
	return run, nil
}

// consoleOutput runs a class. A dump comes back as an error with its id and summary.
func (c *call) consoleOutput(ctx context.Context, runner *adt.Runner, class string) (string, error) {
	started := time.Now()
	output, err := runner.RunClass(ctx, class)
	refusal, refused := errors.AsType[*adt.NotRunError](err)
	switch {
	case !refused:
		return output, c.explainRun(ctx, err, "running classes", started)
	case refusal.Missing:
		return "", err
	default:
		return "", fmt.Errorf("%w It has to be active, implement if_oo_adt_classrun, and allow NEW without arguments", err)
	}
}

func describeOutput(what, output string) string {
	switch {
	case strings.TrimSpace(output) == "":
		return fmt.Sprintf("%s ran and wrote nothing. Only out->write reaches the console, WRITE does not.", what)
	case !strings.Contains(output, "\n"):
		// The wording of this refusal is translated, and nothing else marks it.
		return output + "\nNote: out->write ends each line and this one is open, so it may be SAP's refusal to run the class; SU53 shows a missing authorisation."
	default:
		return strings.TrimRight(output, "\n")
	}
}
