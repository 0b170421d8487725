package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// MethodSite is where a method is implemented.
type MethodSite struct {
	adt.Source
	// Method is a name by which abap.FindMethod finds it in that source alone.
	Method string
}

// FindMethod looks for a method in a source and, only if it is not there, in the other sources of
// a class and in superclasses. It leads to another source only from the main one.
func (r *Reader) FindMethod(ctx context.Context, src adt.Source, name string, version object.Version) (MethodSite, error) {
	_, err := abap.FindMethod(src.Text, name)
	if _, absent := errors.AsType[*abap.NoMethodError](err); absent && !version.IsRevision() {
		return r.findMethodBeyond(ctx, src, name, version)
	}
	return MethodSite{src, name}, explainMethod(src.Part, err)
}

// explainMethod adds the source and the next step to the error of a lookup.
func explainMethod(part object.Part, err error) error {
	unimplemented, known := errors.AsType[*abap.UnimplementedError](err)
	switch {
	case err == nil:
		return nil
	case known && unimplemented.Implemented:
		return fmt.Errorf("%s: %w. Ask for it there, or redefine it by WriteSource with declaration", part, err)
	case part.Type == object.Interface:
		return fmt.Errorf("%s: %w. An interface only declares methods; around shows a declaration", part, err)
	default:
		return fmt.Errorf("%s: %w", part, err)
	}
}

func (r *Reader) findMethodBeyond(ctx context.Context, src adt.Source, name string, version object.Version) (MethodSite, error) {
	class, method := abap.SplitMethod(name)
	isMain := src.Type == object.Class && src.Include == object.Main
	if isMain && slices.Contains([]string{"ME", "SUPER", src.Name}, class) || src.Type != object.Class {
		if isMain && class == "ME" {
			name = src.Name + "->" + method
		}
		site, err := r.findAmong(ctx, []adt.Source{src}, name, version)
		return site, explainMethod(src.Part, err)
	}
	var own error
	if isMain && class == "" {
		var site MethodSite
		if site, own = r.findAmong(ctx, []adt.Source{src}, src.Name+"->"+method, version); own == nil {
			return site, nil
		}
	}
	site, err := r.findInIncludes(ctx, src, name, version)
	_, isOwn := errors.AsType[*abap.UnimplementedError](own)
	_, isAbsent := errors.AsType[*abap.NoMethodError](own)
	switch {
	case isOwn && err == nil: // a test is often named after the method that it tests
		return MethodSite{}, fmt.Errorf("%w. For the one in %s, name %s", explainMethod(src.Part, own), site.Include, site.Method)
	case own != nil && !isAbsent:
		err = own
	case err == nil && !isMain && site.Part != src.Part:
		err = fmt.Errorf("method %s is in include %s", site.Method, site.Include)
	}
	return site, explainMethod(src.Part, err)
}

// findInIncludes looks among the local and test classes. The text of src counts, since it may be an edited one.
func (r *Reader) findInIncludes(ctx context.Context, src adt.Source, name string, version object.Version) (MethodSite, error) {
	sources, err := r.SourcesOf(ctx, src.Object, version)
	if err != nil {
		return MethodSite{}, err
	}
	sources = slices.DeleteFunc(slices.Clone(sources), func(s adt.Source) bool { return s.Include == src.Include })
	return r.findAmong(ctx, slices.Insert(sources, 0, src), name, version)
}

// findAmong reads sources as one text, since a class can be defined in one and implemented in another.
// It adds the superclasses and interfaces that the search turns out to need.
func (r *Reader) findAmong(ctx context.Context, sources []adt.Source, name string, version object.Version) (MethodSite, error) {
	const separator, mostDefinitions = "\n.\n", 30
	var text strings.Builder
	var ends []int
	for _, src := range sources {
		text.WriteString(src.Text + separator)
		ends = append(ends, text.Len())
	}
	var asked []object.Object
	var notFound error
	for {
		block, err := abap.FindMethod(text.String(), name)
		absent, isAbsent := errors.AsType[*abap.NoMethodError](err)
		if at := slices.IndexFunc(ends, func(end int) bool { return block.From < end }); err == nil && at >= 0 {
			return MethodSite{sources[at], block.FullName()}, nil
		} else if err != nil && !isAbsent {
			return MethodSite{}, err
		}
		if notFound == nil { // later ones list the methods of superclasses too
			notFound = err
		}
		next, needed := neededFor(absent, asked)
		if !needed || len(asked) == mostDefinitions {
			return MethodSite{}, notFound
		}
		asked = append(asked, next)
		definition, err := r.readPart(ctx, next.Main(), version, adt.Stamp{})
		if err != nil && !adt.IsNotFound(err) {
			return MethodSite{}, fmt.Errorf("reading %s, which may have method %s: %w", next, name, err)
		}
		text.WriteString(definition.Text + separator)
	}
}

// neededFor is a definition that could lead to a missing method, and has not been asked for.
func neededFor(absent *abap.NoMethodError, asked []object.Object) (object.Object, bool) {
	if absent == nil {
		return object.Object{}, false
	}
	for _, obj := range []object.Object{{Type: object.Class, Name: absent.Superclass}, {Type: object.Interface, Name: absent.Interface}} {
		if _, err := object.NewRef(obj.Type.Label(), obj.Name, ""); err == nil && !slices.Contains(asked, obj) {
			return obj, true
		}
	}
	return object.Object{}, false
}
