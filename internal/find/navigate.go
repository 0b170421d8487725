package find

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Symbol is an identifier in a source of an object.
type Symbol struct {
	Ref     object.Ref
	Include object.Include
	Name    string
	Line    int // 0 for the first occurrence
}

func (f *Finder) findSymbol(ctx context.Context, symbol Symbol, version object.Version) (adt.Source, abap.Position, error) {
	src, err := f.sources.Source(ctx, symbol.Ref, symbol.Include, version)
	if err != nil {
		return src, abap.Position{}, err
	}
	where := src.String()
	if version == object.Active {
		where = "the active version of " + where
	}
	occurrences := abap.FindSymbol(src.Text, symbol.Name, src.Type.Dialect())
	if len(occurrences) == 0 {
		return src, abap.Position{}, fmt.Errorf("%q does not occur in %s outside comments and literals; "+
			"GrepObjects searches all of the object's source", symbol.Name, where)
	}
	var lines []string
	for _, at := range occurrences {
		if symbol.Line == 0 || symbol.Line == at.Line {
			return src, at, nil
		}
		lines = append(lines, strconv.Itoa(at.Line))
	}
	lines = slices.Compact(lines)
	return src, abap.Position{}, fmt.Errorf("%q is not on line %d of %s; it is on %s",
		symbol.Name, symbol.Line, where, strings.Join(lines[:min(20, len(lines))], ", "))
}

// Definition is what a symbol stands for, and where it was looked up.
type Definition struct {
	adt.Element
	Part object.Part
	Line int
}

// Definition asks SAP's compiler what a symbol is.
func (f *Finder) Definition(ctx context.Context, symbol Symbol) (Definition, error) {
	source, at, err := f.findSymbol(ctx, symbol, object.Inactive)
	if err != nil {
		return Definition{}, err
	}
	element, err := f.sap.Element(ctx, source, at.Line, at.Column)
	if err != nil {
		return Definition{}, f.sap.ExplainUnsupported(err, "element information")
	}
	if element.Name == "" {
		return Definition{}, fmt.Errorf("SAP could not resolve %q at %s line %d; "+
			"it may be a keyword, or the source has errors (SyntaxCheck). Another line may work",
			symbol.Name, source.Part, at.Line)
	}
	return Definition{Element: element, Part: source.Part, Line: at.Line}, nil
}

// References is a where-used list with the lines of the first uses.
type References struct {
	adt.Usages
	snippets map[string][]adt.Snippet
	// SnippetsErr says why there are no lines; the list itself is complete.
	SnippetsErr error
}

// Snippets returns the lines of one use. Objects of one name, such as a CDS view
// and its behavior, may share an identifier; each then gets its own lines only.
func (r References) Snippets(use adt.Usage) []adt.Snippet {
	return slices.DeleteFunc(slices.Clone(r.snippets[use.Identifier]), func(s adt.Snippet) bool {
		return s.Location.Object != use.Location.Object && slices.ContainsFunc(r.Direct, func(other adt.Usage) bool {
			return other.Identifier == use.Identifier && other.Location.Object == s.Location.Object
		})
	})
}

// References lists the uses of an object, or of a symbol in it if it has a
// name. It reads the lines of up to limit uses.
func (f *Finder) References(ctx context.Context, symbol Symbol, limit int) (References, error) {
	usages, err := f.usages(ctx, symbol)
	if err != nil {
		return References{}, f.sap.ExplainUnsupported(err, "the where-used list")
	}
	references := References{Usages: usages}
	var identifiers []string
	for _, usage := range usages.Direct[:min(limit, len(usages.Direct))] {
		if usage.Identifier != "" && !slices.Contains(identifiers, usage.Identifier) {
			identifiers = append(identifiers, usage.Identifier)
		}
	}
	if len(identifiers) > 0 {
		references.snippets, references.SnippetsErr = f.sap.Snippets(ctx, identifiers)
	}
	return references, nil
}

func (f *Finder) usages(ctx context.Context, symbol Symbol) (adt.Usages, error) {
	if symbol.Name != "" {
		source, at, err := f.findSymbol(ctx, symbol, object.Active) // the index knows active sources only
		if err != nil {
			return adt.Usages{}, err
		}
		return f.sap.UsagesAt(ctx, source.Part, at.Line, at.Column)
	}
	// A mistyped name must not read as "not used".
	metadata, err := f.sources.Describe(ctx, symbol.Ref)
	if err != nil {
		return adt.Usages{}, err
	}
	return f.sap.Usages(ctx, metadata.Object)
}
