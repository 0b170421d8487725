package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/source"
)

// fragment is a range of lines of a source, counted from 1 and inclusive.
type fragment struct {
	source   adt.Source
	lines    []string
	from, to int
	method   string // the text of the method that it was narrowed to
}

func newFragment(source adt.Source) *fragment {
	lines := abap.Lines(source.Text)
	return &fragment{source: source, lines: lines, from: 1, to: len(lines)}
}

// keepMethod narrows the fragment to a method, without other code that shares its lines.
func (f *fragment) keepMethod(method abap.Block) {
	f.from, f.to, f.method = method.FromLine, method.ToLine, method.Text(f.source.Text)
	copy(f.lines[f.from-1:], abap.Lines(f.method))
}

// keepRange narrows the fragment. An end that is 0 stays as it is.
func (f *fragment) keepRange(from, to int) error {
	switch {
	case to > 0 && to < from:
		return fmt.Errorf("to_line %d is before from_line %d", to, from)
	case from > len(f.lines):
		return fmt.Errorf("from_line %d is past the end: %s has %s", from, f.source.Part, count(len(f.lines), "line"))
	case from > f.to || to > 0 && to < f.from:
		return fmt.Errorf("the range is outside the method, which has lines %d-%d", f.from, f.to)
	}
	f.from = max(f.from, from)
	if to > 0 {
		f.to = min(f.to, to)
	}
	return nil
}

// keepAround narrows the fragment to the first occurrence of a text in it.
func (f *fragment) keepAround(text string, contextLines int) error {
	at, found := abap.FindText(strings.Join(f.lines[f.from-1:f.to], "\n"), text, source.Dialect(f.source.Type))
	if !found {
		return fmt.Errorf("%q does not occur outside comments in lines %d-%d of %s; GrepObjects searches comments and all includes too",
			text, f.from, f.to, f.source.Part)
	}
	line := f.from + at.Line - 1
	f.from, f.to = max(f.from, line-contextLines), min(f.to, line+contextLines)
	return nil
}

// render writes the marker line and as many lines as fit the limit. It reports whether they are a whole method.
func (f *fragment) render(limit int) (text string, isMethod bool) {
	const markerRoom = 250
	last, size := f.from, markerRoom+utf8.RuneCountInString(f.lines[f.from-1])+1
	for ; last < f.to; last++ {
		if size += utf8.RuneCountInString(f.lines[last]) + 1; size > limit {
			break
		}
	}
	comment := "*"
	if f.source.Type.IsDDL() {
		comment = "//"
	}
	marker := fmt.Sprintf("%s FRAGMENT lines %d-%d of %d, %s", comment, f.from, last, len(f.lines), f.source.Part)
	if last < f.to {
		marker += fmt.Sprintf("; cut at the output limit, go on with GetSource from_line=%d", last+1)
	}
	return marker + "\n" + strings.Join(f.lines[f.from-1:last], "\n") + "\n", last-f.from+1 == len(abap.Lines(f.method))
}
