package change

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

// Outcome says which steps of a change happened. It is valid next to an error
// too, and then tells what the failure left in SAP.
type Outcome struct {
	Part    object.Part // zero if the object was not found
	Package string
	// Description is the object's before the change.
	Description string

	Created, Saved, Activated, Deleted bool
	// Unchanged means that SAP held the wanted text already.
	Unchanged bool
	// Draft means that the object is left with something to activate.
	Draft bool
	// EmptyInclude is a test include that was created for a save that then failed.
	EmptyInclude bool
	// Incomplete is a copy or an undo that was not saved in full.
	Incomplete bool
	// Publication is the state that a service binding was asked into, in words.
	Publication string

	// Before and Text are the source before and after. See HasText.
	Before, Text string
	Request      string
	ChangeID     int64
	Messages     []adt.Message
	Notes        []string
	// Set is the result of undoing a set, in place of all the rest.
	Set *Result
}

// HasText reports whether Text is what SAP now holds.
func (o *Outcome) HasText() bool { return o.Saved || o.Unchanged }

// Note adds a remark for the caller.
func (o *Outcome) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(o.Notes, note) {
		o.Notes = append(o.Notes, note)
	}
}

// addMessages leaves out what an earlier step has said already.
func (o *Outcome) addMessages(messages []adt.Message) {
	for _, m := range messages {
		if !slices.Contains(o.Messages, m) {
			o.Messages = append(o.Messages, m)
		}
	}
}

func (o *Outcome) addActivation(activation gate.Activation) {
	o.addMessages(activation.Messages)
	for _, unlocked := range activation.Unlocked {
		o.Note("the lock on %s was freed, since SAP activates nothing that is locked.", unlocked)
	}
}

// finish closes a permit and takes over what it has to tell.
func (o *Outcome) finish(ctx context.Context, permit *gate.Permit) {
	permit.Close(ctx)
	o.Package, o.Description, o.Request, o.ChangeID = permit.Package, permit.Description, permit.Request, permit.ChangeID()
	o.Notes = append(o.Notes, permit.Notes...)
}

// ShortDiff shows the start of a difference, with one line around it and without file headers.
func ShortDiff(from, to string) string {
	const maxLines = 40
	lines := strings.Split(strings.TrimSuffix(source.Diff("a", "b", from, to, 1), "\n"), "\n")
	lines = lines[min(2, len(lines)):]
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], fmt.Sprintf("… and %d more lines of diff", len(lines)-maxLines))
	}
	return strings.Join(lines, "\n")
}
