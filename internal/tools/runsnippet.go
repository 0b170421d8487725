package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/run"
)

type executeABAPArgs struct {
	Code string `arg:"code" doc:"statements as in a method, with DATA and TYPES but no local classes"`
	runArgs
}

func planSnippet(_ context.Context, c *call, in executeABAPArgs) (debug.Run, error) {
	if err := cmp.Or(policy.Debug(c.system), policy.Write(c.system)); err != nil {
		return debug.Run{}, err
	}
	snippet, err := c.Preparer.NewSnippet(in.Code, c.intent(""))
	if err != nil {
		return debug.Run{}, err
	}
	run := debug.Run{What: "the snippet in " + snippet.Class.String(), Timeout: in.timeout(), Cleanup: snippet.Remove}
	run.Prepare = func(ctx context.Context) error {
		outcome, err := snippet.Install(ctx)
		c.noteAll(outcome.Notes)
		var findings report
		findings.addMessages(inSnippet(snippet, outcome.Messages))
		switch {
		case err == nil:
			return nil
		case adt.HasErrors(outcome.Messages):
			return errors.New("the code was not run, because it has errors:\n" + findings.String())
		default:
			return fmt.Errorf("the code was not run: %w", err)
		}
	}
	run.Do = func(ctx context.Context, runner *adt.Runner) (string, error) {
		output, err := c.consoleOutput(ctx, runner, snippet.Class.Name)
		if _, dumped := errors.AsType[dumpedError](err); dumped {
			from, _ := snippet.Lines()
			err = fmt.Errorf("%w\nThe code began in line %d of %s", err, from, snippet.Class)
		}
		if err != nil {
			return "", err
		}
		return describeOutput("The code", output), nil
	}
	return run, nil
}

// inSnippet makes findings count the lines of the code, since nobody sees its class.
func inSnippet(snippet *run.Snippet, messages []adt.Message) (moved []adt.Message) {
	from, to := snippet.Lines()
	for _, m := range messages {
		if at := m.Location; at.Name == snippet.Class.Name {
			if m.Location = (object.Location{}); at.Method == "" && from <= at.Line && at.Line <= to {
				m.Location.Line = at.Line - from + 1
			}
		}
		moved = append(moved, m)
	}
	return moved
}
