package tools

import (
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

func sourceTools() []Tool {
	return []Tool{
		define(getSource, Tool{
			Name: "GetSource", Effect: ReadsOnly,
			Description: "Read ABAP, CDS or dictionary source. Method, around or a line range give a fragment. A whole source or method comes with its hash.",
			Details: "The hash is a second text block, `hash: <hex>`. That of a method serves only to replace that method. A fragment starts with one comment line that holds " +
				"the word `FRAGMENT`, its range and the total. A source past the output limit comes as a fragment too.",
		}),
		shortForm("GetProgram", "PROG", "a program"),
		shortForm("GetClass", "CLAS", "a class"),
		shortForm("GetInterface", "INTF", "an interface"),
		shortFormWithParent("GetInclude", "INCL", "an include"),
		shortFormWithParent("GetFunction", "FUNC", "a function module"),
		define(getClassInclude, Tool{
			Name: "GetClassInclude", Effect: ReadsOnly, Mode: Expert,
			Description: "Read a class's definitions, implementations, macros or testclasses.",
		}),
	}
}

type getSourceArgs struct {
	ObjectType   string `arg:"object_type" help:"PROG INCL CLAS INTF FUGR FUNC DDLS DCLS DDLX BDEF SRVD TABL DOMA DTEL TTYP MSAG SRVB"`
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

func getSource(ctx context.Context, c *call, in getSourceArgs) (string, error) {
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
		c.note("this is a draft that is not activated; version=active reads what runs.")
	}
	if src.Form.Published {
		c.note("it is published.")
	}
	if src.Form.Omitted != "" {
		c.note("it also has %s, which the text does not show and a write keeps.", src.Form.Omitted)
	}
	in.Method = c.methodOf(ref, in.Method)
	wantsAll := in.Method == "" && in.Around == "" && in.FromLine == 0 && in.ToLine == 0
	if wantsAll && fits(src.Text, c.room()) {
		if src.Text == "" {
			c.note("%s is empty.", src.Part)
		}
		if !version.IsRevision() { // a write needs the hash of the present text
			c.blocks = append(c.blocks, "hash: "+source.Hash(src.Text))
		}
		return src.Text, nil
	}
	excerpt := newFragment(src)
	if err := in.narrow(excerpt); err != nil {
		return "", err
	}
	text, isMethod := excerpt.render(c.room())
	if isMethod && !version.IsRevision() {
		c.blocks = append(c.blocks, "hash: "+source.Hash(excerpt.method))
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

func shortForm(name, objectType, what string) Tool {
	return define(func(ctx context.Context, c *call, in nameArgs) (string, error) {
		return getSource(ctx, c, getSourceArgs{ObjectType: objectType, Name: in.Name})
	}, shortFormTool(name, what))
}

func shortFormWithParent(name, objectType, what string) Tool {
	type args struct {
		nameArgs
		Parent string `arg:"parent?" doc:"looked up when left out"`
	}
	return define(func(ctx context.Context, c *call, in args) (string, error) {
		return getSource(ctx, c, getSourceArgs{ObjectType: objectType, Name: in.Name, Parent: in.Parent})
	}, shortFormTool(name, what))
}

func shortFormTool(name, what string) Tool {
	return Tool{Name: name, Effect: ReadsOnly, Mode: Expert, Description: "Read the whole source of " + what + ", as GetSource does."}
}

type getClassIncludeArgs struct {
	nameArgs
	Include string `arg:"include"`
}

func getClassInclude(ctx context.Context, c *call, in getClassIncludeArgs) (string, error) {
	return getSource(ctx, c, getSourceArgs{ObjectType: "CLAS", Name: in.Name, Include: in.Include})
}
