package change

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
)

// Replacement changes a piece of a source.
type Replacement struct {
	gate.Intent
	Ref      object.Ref
	Include  object.Include
	Method   string // limits the search
	Old, New string
	All      bool
	// Hash, if given, must be that of the present text. It shows that a repeated edit is meant.
	Hash     string
	Activate bool
	// TakeAlong activates even with a ForeignDraft.
	TakeAlong bool
}

// Replace applies a replacement to the text that SAP holds under the lock.
func (c *Changer) Replace(ctx context.Context, r Replacement) (Outcome, error) {
	var err error
	if r.New, err = CleanSource(r.New); err != nil {
		return Outcome{}, err
	}
	if r.Old = withLF(r.Old); r.Old == r.New {
		return Outcome{}, errors.New("old_string and new_string are the same")
	}
	var repeated bool
	edit := Edit{Include: r.Include, Checked: true}
	edit.Rewrite = func(current adt.Source) (text string, err error) {
		repeated = false
		if r.Hash != "" && isHashOf(r.Hash, current.Text, r.Method) {
			return r.applyTo(current)
		}
		repeated, err = c.holdsEdit(ctx, r, current)
		switch {
		case repeated || err != nil:
			return current.Text, err
		case r.Hash != "":
			return "", fmt.Errorf("%s has changed in SAP since that hash was given out; read it again", placeOf(current.Part, r.Method))
		default:
			return r.applyTo(current)
		}
	}
	outcome, err := c.ApplyOne(ctx, r.Intent, Member{Ref: r.Ref, Edits: []Edit{edit}, Activate: activation(r.Activate, r.TakeAlong)})
	if repeated {
		outcome.Note("the source has this very edit from an earlier call, so it was not applied again. " +
			"To apply it twice, pass this result's hash.")
	}
	return outcome, err
}

// lastRecords is what the journal has on a source, if the latest change of its
// object was of that kind. A journal that cannot be read stops the save itself.
func (c *Changer) lastRecords(ctx context.Context, part object.Part, action store.Action) []store.Part {
	last, err := c.gate.LastChange(ctx, part.Object)
	if err == nil && last.ID == 0 && part.Type.InGroup() { // made along with its group
		last, err = c.gate.LastChange(ctx, part.Owner())
	}
	if err != nil || last.Action != action {
		return nil
	}
	return slices.DeleteFunc(last.Parts, func(p store.Part) bool { return p.Object.Name != part.Name || p.Include != string(part.Include) })
}

func sameText(recorded *string, text string) bool {
	return recorded != nil && abap.Normalize(*recorded) == abap.Normalize(text)
}

func (r Replacement) applyTo(src adt.Source) (string, error) {
	text, where := src.Text, src.String()
	if text == "" {
		return "", fmt.Errorf("%s is empty; WriteSource gives it its first text", where)
	}
	from, to := 0, len(text)
	if r.Method != "" {
		method, err := abap.FindMethod(text, r.Method)
		if err != nil {
			return "", inMethod(src.Part, err)
		}
		from, to = method.Extent(text)
		where += " method " + method.Name
	}
	switch lines := linesOf(text[:to], from, r.Old); {
	case len(lines) == 0:
		return "", fmt.Errorf("old_string does not occur in %s. %s", where, nearMiss(src, from, to, r.Old))
	case len(lines) > 1 && !r.All:
		return "", fmt.Errorf("old_string occurs %d times in %s (lines %s). Add text around it, name a method, or pass replace_all",
			len(lines), where, strings.Join(lines[:min(len(lines), 10)], ", "))
	case len(text)+len(lines)*(len(r.New)-len(r.Old)) > source.MaxSource:
		return "", fmt.Errorf("the edit would make %s larger than the limit of %d MiB", where, source.MaxSource>>20)
	}
	edited := text[:from] + strings.ReplaceAll(text[from:to], r.Old, r.New) + text[to:]
	if err := abap.CheckSize(edited); err != nil {
		return "", fmt.Errorf("the edit would make %s too large: %w", where, err)
	}
	return edited, nil
}

// linesOf gives the line of each occurrence from an offset on.
func linesOf(text string, offset int, sought string) (lines []string) {
	line := 1 + strings.Count(text[:offset], "\n")
	for rest := text[offset:]; ; {
		before, after, found := strings.Cut(rest, sought)
		if !found {
			return lines
		}
		line += strings.Count(before, "\n")
		lines = append(lines, strconv.Itoa(line))
		line, rest = line+strings.Count(sought, "\n"), after
	}
}

// nearMiss shows the text that the caller probably meant, which spares a read.
func nearMiss(src adt.Source, from, to int, sought string) string {
	at, found := abap.FindText(src.Text[from:to], sought, src.Type.Dialect())
	if !found && src.Type == object.Class && src.Include == object.Main {
		return "It must match exactly, and local and test classes need their include; GrepObjects shows where a text is"
	}
	if !found {
		return "It must match exactly; GetSource with around shows the current text"
	}
	lines := abap.Lines(src.Text[from:to])[at.Line-1:]
	lines = lines[:min(len(lines), len(abap.Lines(strings.TrimSpace(sought))), 20)]
	return fmt.Sprintf("Apart from case, blanks and comments it matches at line %d:\n%s",
		strings.Count(src.Text[:from], "\n")+at.Line, strings.Join(lines, "\n"))
}
