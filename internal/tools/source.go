package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/toolkit"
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
	at, found := abap.FindText(strings.Join(f.lines[f.from-1:f.to], "\n"), text, f.source.Type.Dialect())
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
	if !f.source.Type.IsABAP() {
		comment = "//"
	}
	marker := fmt.Sprintf("%s FRAGMENT lines %d-%d of %d, %s", comment, f.from, last, len(f.lines), f.source.Part)
	if last < f.to {
		marker += fmt.Sprintf("; cut at the output limit, go on with GetSource from_line=%d", last+1)
	}
	return marker + "\n" + strings.Join(f.lines[f.from-1:last], "\n") + "\n", last-f.from+1 == len(abap.Lines(f.method))
}

func sourceTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(getSource, toolkit.Tool{
			Name: "GetSource", Effect: toolkit.ReadsOnly,
			Description: "Read ABAP, CDS or dictionary source. Method, around or a line range give a fragment. A whole source or method comes with its hash.",
			Details: "The hash is a second text block, `hash: <hex>`. That of a method serves only to replace that method. A fragment starts with one comment line that holds " +
				"the word `FRAGMENT`, its range and the total. A source past the output limit comes as a fragment too.",
		}),
		shortForm("GetProgram", "PROG", "a program"),
		shortForm("GetClass", "CLAS", "a class"),
		shortForm("GetInterface", "INTF", "an interface"),
		shortFormWithParent("GetInclude", "INCL", "an include"),
		shortFormWithParent("GetFunction", "FUNC", "a function module"),
		toolkit.Define(getClassInclude, toolkit.Tool{
			Name: "GetClassInclude", Effect: toolkit.ReadsOnly, Mode: toolkit.Expert,
			Description: "Read a class's definitions, implementations, macros or testclasses.",
		}),
	}
}

type getSourceArgs struct {
	ObjectType   string `arg:"object_type" help:"{labels}"`
	Name         string `arg:"name"`
	Parent       string `arg:"parent?" doc:"function group, or an include's main program"`
	Include      string `arg:"include?" help:"of a class: main, definitions, implementations, macros, testclasses"`
	Method       string `arg:"method?" doc:"its implementation; run also finds zif_x~run, and lcl_x->run picks a class"`
	Around       string `arg:"around?" help:"text to find outside comments"`
	ContextLines *int   `arg:"context_lines?" doc:"before and after around; default 20"`
	FromLine     int    `arg:"from_line?"`
	ToLine       int    `arg:"to_line?" doc:"past the end means to the end"`
	Version      string `arg:"version?" help:"active or inactive; default: the draft if any" doc:"active, inactive or an id from GetRevisions; default: the draft if any"`
}

func getSource(ctx context.Context, c *toolkit.Call, in getSourceArgs) (string, error) {
	ref, include, err := partArgs{objectArgs{in.ObjectType, in.Name, in.Parent}, in.Include}.part(c)
	if err != nil {
		return "", err
	}
	version, err := object.ParseVersion(in.Version, object.Inactive)
	if err != nil {
		return "", err
	}
	src, err := c.Sources.Source(ctx, ref, include, version)
	if err != nil {
		return "", err
	}
	if src.IsDraft() {
		c.Note("this is a draft that is not activated; version=active reads what runs.")
	}
	if src.Document.Published {
		c.Note("it is published.")
	}
	if src.Document.Omitted != "" {
		c.Note("it also has %s, which the text does not show and a write keeps.", src.Document.Omitted)
	}
	in.Method = methodOf(c, ref, in.Method)
	wantsAll := in.Method == "" && in.Around == "" && in.FromLine == 0 && in.ToLine == 0
	if wantsAll && toolkit.Fits(src.Text, c.Room()) {
		if src.Text == "" {
			c.Note("%s is empty.", src.Part)
		}
		if !version.IsRevision() { // a write needs the hash of the present text
			c.Blocks = append(c.Blocks, "hash: "+source.Hash(src.Text))
		}
		return src.Text, nil
	}
	excerpt := newFragment(src)
	if err := in.narrow(excerpt); err != nil {
		return "", err
	}
	text, isMethod := excerpt.render(c.Room())
	if isMethod && !version.IsRevision() {
		c.Blocks = append(c.Blocks, "hash: "+source.Hash(excerpt.method))
	}
	return text, nil
}

var whereMethodsAre = map[object.Type]string{
	object.Class:     "Methods of local and test classes need their include",
	object.Interface: "An interface only declares methods; around shows a declaration",
}

// narrow applies the selectors one after another, so that around can look
// inside a method and from_line can continue a long one.
func (in getSourceArgs) narrow(f *fragment) error {
	if len(f.lines) == 0 {
		return fmt.Errorf("%s is empty, so it has no fragment to show", f.source.Part)
	}
	if in.Method != "" {
		method, err := abap.FindMethod(f.source.Text, in.Method)
		if _, absent := errors.AsType[*abap.NoMethodError](err); absent {
			return fmt.Errorf("%s: %w%s", f.source.Part, err, prefixed(". ", whereMethodsAre[f.source.Type]))
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.source.Part, err)
		}
		f.keepMethod(method)
	}
	if in.FromLine > 0 || in.ToLine > 0 {
		if err := f.keepRange(in.FromLine, in.ToLine); err != nil {
			return err
		}
	}
	if in.Around != "" {
		const defaultContextLines = 20
		return f.keepAround(in.Around, valueOr(in.ContextLines, defaultContextLines))
	}
	return nil
}

func valueOr[T any](given *T, byDefault T) T {
	if given == nil {
		return byDefault
	}
	return *given
}

func shortForm(name, objectType, what string) toolkit.Tool {
	return toolkit.Define(func(ctx context.Context, c *toolkit.Call, in nameArgs) (string, error) {
		return getSource(ctx, c, getSourceArgs{ObjectType: objectType, Name: in.Name})
	}, shortFormTool(name, what))
}

func shortFormWithParent(name, objectType, what string) toolkit.Tool {
	type args struct {
		nameArgs
		Parent string `arg:"parent?" doc:"looked up when left out"`
	}
	return toolkit.Define(func(ctx context.Context, c *toolkit.Call, in args) (string, error) {
		return getSource(ctx, c, getSourceArgs{ObjectType: objectType, Name: in.Name, Parent: in.Parent})
	}, shortFormTool(name, what))
}

func shortFormTool(name, what string) toolkit.Tool {
	return toolkit.Tool{Name: name, Effect: toolkit.ReadsOnly, Mode: toolkit.Expert, Description: "Read the whole source of " + what + ", as GetSource does."}
}

type getClassIncludeArgs struct {
	nameArgs
	Include string `arg:"include"`
}

func getClassInclude(ctx context.Context, c *toolkit.Call, in getClassIncludeArgs) (string, error) {
	return getSource(ctx, c, getSourceArgs{ObjectType: "CLAS", Name: in.Name, Include: in.Include})
}
