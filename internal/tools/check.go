package tools

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/toolkit"
)

func checkTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(syntaxCheck, toolkit.Tool{
			Name: "SyntaxCheck", Effect: toolkit.ReadsOnly,
			Description: "Run SAP's syntax check on an existing object, or on unsaved source for it.",
			Details:     "Findings are a result. The call fails when SAP did not check, which is not the same as clean.",
		}),
		toolkit.Define(prettyPrint, toolkit.Tool{
			Name: "PrettyPrint", Effect: toolkit.ReadsOnly, Rest: "Format a part at a time, and do not save this one",
			Description: "Format ABAP with the user's Pretty Printer settings. Saves nothing.",
		}),
	}
}

type syntaxCheckArgs struct {
	partArgs
	Source string `arg:"source?" doc:"checked in place of the stored source"`
}

func syntaxCheck(ctx context.Context, c *toolkit.Call, in syntaxCheckArgs) (string, error) {
	ref, include, err := in.part(c)
	if err != nil {
		return "", err
	}
	var unsaved *string
	if in.Source != "" {
		unsaved = &in.Source
	}
	checked, err := c.Checker.Check(ctx, ref, include, unsaved)
	if err != nil {
		return "", err
	}
	if !checked.Processed {
		return "", fmt.Errorf("%s was not checked, so nothing is known about its syntax. SAP says: %s%s", ref, checked.Status,
			when(checked.Part.Type == object.ProgramInclude, ". An include is checked within a main program: name one as parent"))
	}
	what := string(checked.Version) + " version"
	if unsaved != nil {
		what = "unsaved source"
	}
	var r report
	r.add("%s (%s%s): %s", ref, what, prefixed(", in ", checked.MainProgram.Name), tally(checked.Messages))
	r.addMessages(checked.Messages)
	return r.String(), nil
}

// tally counts errors and warnings.
func tally(messages []adt.Message) string {
	counts := map[string]int{}
	for _, m := range messages {
		counts[severity(m)]++
	}
	errors := "no errors"
	if counts["error"] > 0 {
		errors = count(counts["error"], "error")
	}
	return join(", ", errors, when(counts["warning"] > 0, count(counts["warning"], "warning")))
}

type prettyPrintArgs struct {
	Source string `arg:"source"`
}

func prettyPrint(ctx context.Context, c *toolkit.Call, in prettyPrintArgs) (string, error) {
	return c.SAP.PrettyPrint(ctx, in.Source)
}
