package tools

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// report collects the lines of a result.
type report struct {
	lines []string
}

func (r *report) add(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// row adds the cells that are not empty as one line.
func (r *report) row(cells ...string) {
	r.lines = append(r.lines, join(" | ", cells...))
}

// field adds "name: value", unless the value is empty.
func (r *report) field(name, value string) {
	if value != "" {
		r.add("%s: %s", name, value)
	}
}

func (r *report) String() string { return strings.Join(r.lines, "\n") }

// join joins the pieces that are not empty.
func join(separator string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return piece == "" }), separator)
}

// when returns text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// prefixed returns prefix and text, or nothing for an empty text.
func prefixed(prefix, text string) string { return when(text != "", prefix+text) }

// count writes "1 match" and "2 matches".
func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "ss"):
		return fmt.Sprintf("%d %ses", n, noun)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// names lists up to limit things and counts the rest.
func names[T fmt.Stringer](things []T, limit int) string {
	var listed []string
	for _, thing := range things[:min(limit, len(things))] {
		listed = append(listed, thing.String())
	}
	return strings.Join(listed, ", ") + when(len(things) > limit, fmt.Sprintf(" and %d more", len(things)-limit))
}

// position writes a location in the words that GetSource takes.
func position(at object.Location) string {
	part := when(at.Known(), at.String())
	if at.Method != "" {
		return join(" ", part, "method "+at.Method)
	}
	return join(" ", part, when(at.Line > 0, fmt.Sprintf("line %d", at.Line)))
}

func lineRange(from, to int) string {
	if to <= from {
		return fmt.Sprint(from)
	}
	return fmt.Sprintf("%d-%d", from, to)
}

// addMessages lists the findings of a check or an activation, errors first.
func (r *report) addMessages(messages []adt.Message) {
	for _, wantErrors := range []bool{true, false} {
		for _, m := range messages {
			if m.IsError() == wantErrors {
				r.add("%s: %s", join(" ", severity(m), position(m.Location)), m.Text)
			}
		}
	}
}

func severity(m adt.Message) string {
	switch {
	case m.IsError():
		return "error"
	case m.Severity == "W":
		return "warning"
	default:
		return "info"
	}
}

// visible spells out what has no glyph. It is for text that is only read: what
// may be written back has to keep its characters.
func visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r), r == '\uFFFE', r == '\uFFFF':
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
