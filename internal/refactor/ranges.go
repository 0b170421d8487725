package refactor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/refactoring"
	"sap-mcp/internal/object"
)

// splice is a delta in bytes.
type splice struct {
	from, to int
	text     string
	line     int
}

// positionOf is the place of a byte on a line, as SAP counts it.
func positionOf(text string, line, offset int) refactoring.Position {
	before := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return refactoring.Position{Line: line, Column: len(utf16.Encode([]rune(before)))}
}

// lineStarts are the offsets at which the lines of a text begin.
func lineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// offsetOf is not ok for a place outside the text, or inside a character.
func offsetOf(text string, starts []int, at refactoring.Position) (offset int, ok bool) {
	if at.Line < 1 || at.Line > len(starts) {
		return 0, false
	}
	start := starts[at.Line-1]
	line, _, _ := strings.Cut(text[start:], "\n")
	column := 0
	for i, r := range line {
		if column == at.Column {
			return start + i, true
		}
		column += utf16.RuneLen(r)
	}
	return start + len(line), column == at.Column
}

// splicesOf places the deltas that belong to a source, in the order of the text.
func splicesOf(src adt.Source, deltas []refactoring.Delta) ([]splice, error) {
	var splices []splice
	starts := lineStarts(src.Text)
	for _, d := range deltas {
		if d.Part != src.Part {
			continue
		}
		from, hasFrom := offsetOf(src.Text, starts, d.From)
		to, hasTo := offsetOf(src.Text, starts, d.To)
		if !hasFrom || !hasTo || to < from {
			return nil, fmt.Errorf("SAP names a range at line %d, column %d of %s that the text does not have",
				d.From.Line, d.From.Column, src.Part)
		}
		splices = append(splices, splice{from: from, to: to, text: d.Text, line: d.From.Line})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return splices, nil
}

func rewrite(src adt.Source, splices []splice) (Rewrite, error) {
	var text strings.Builder
	copied := 0
	for _, s := range splices {
		if s.from < copied {
			return Rewrite{}, fmt.Errorf("SAP's edits overlap at line %d of %s", s.line, src.Part)
		}
		text.WriteString(src.Text[copied:s.from])
		text.WriteString(s.text)
		copied = s.to
	}
	text.WriteString(src.Text[copied:])
	return Rewrite{Part: src.Part, Before: src.Text, After: text.String(), Places: len(splices)}, nil
}

// partsOf lists the sources that deltas touch. Those of one type follow each other, so that a set saves them side by side.
func partsOf(deltas []refactoring.Delta) (parts []object.Part) {
	for _, d := range deltas {
		parts = append(parts, d.Part)
	}
	slices.SortFunc(parts, func(a, b object.Part) int {
		return cmp.Or(cmp.Compare(a.Owner().Type, b.Owner().Type), cmp.Compare(a.SourceURI(), b.SourceURI()))
	})
	return slices.Compact(parts)
}
