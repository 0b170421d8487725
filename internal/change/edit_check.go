package change

import (
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// SyntaxError is a save that was not made because of SAP's check. The findings
// are in the Outcome.
type SyntaxError struct{}

func (*SyntaxError) Error() string {
	return "the syntax check found errors. Mend them, or pass activate=false to save a draft. " +
		"If the check is wrong, Activate then takes that draft; it refuses broken code"
}

func (e *editor) check(ctx context.Context, text string) (adt.CheckReport, error) {
	if !e.Checked || e.part.Type.IsDocument() { // asStored has checked the text of a document, and the activation checks the rest
		return adt.CheckReport{Processed: true}, nil
	}
	if e.step.noContext != nil {
		return adt.CheckReport{Status: fmt.Sprint(e.step.noContext)}, nil //nolint:nilerr // a draft can be saved unchecked
	}
	version := object.Active
	if e.step.Draft {
		version = object.Inactive
	}
	return e.step.c.sap.Check(ctx, adt.Check{Part: e.preview.Part, Version: version, Unsaved: &text, MainProgram: e.step.mainProgram})
}

// judge lets errors stop a save only where they would spoil an existing object
// that is about to be activated.
func (e *editor) judge(ctx context.Context, report adt.CheckReport) error {
	if !report.Processed && e.step.Activate == KeepDraft {
		e.step.Note("the syntax was not checked: %s", report.Status)
	}
	if !adt.HasErrors(report.Messages) || e.step.Activate == KeepDraft || e.step.Created {
		e.step.addMessages(report.Messages)
		return nil
	}
	foreign, err := e.foreignDrafts(ctx)
	if err == nil && len(e.step.Activate.obstacles(foreign)) > 0 { // unfinished work may well have errors, and stays a draft
		e.step.addMessages(report.Messages)
		return nil
	}
	if !e.faultsActiveAlike(ctx, report) {
		e.step.addMessages(report.Messages)
		return &SyntaxError{}
	}
	e.step.addMessages(slices.DeleteFunc(report.Messages, adt.Message.IsError))
	e.step.Note("the syntax check finds the same errors in the active text, so it was left to the activation to decide.")
	return nil
}

// faultsActiveAlike reports whether the check finds all of these errors in the active text too.
// A check of unsaved text can report errors that an activation does not, and that text has passed one.
func (e *editor) faultsActiveAlike(ctx context.Context, report adt.CheckReport) bool {
	if e.active == nil {
		return false
	}
	baseline, err := e.check(ctx, *e.active)
	if err != nil {
		return false
	}
	known := map[string]int{} // by text, since an edit moves the lines
	for _, message := range baseline.Messages {
		if message.IsError() {
			known[message.Text]++
		}
	}
	for _, message := range report.Messages {
		if !message.IsError() {
			continue
		}
		if known[message.Text]--; known[message.Text] < 0 {
			return false
		}
	}
	return true
}
