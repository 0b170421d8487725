package compare

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// comparer judges one object.
type comparer func(context.Context, object.Object) (Difference, error)

// comparerWith compares the active sources of objects with those on another system, while ctx lasts.
func (c *Comparer) comparerWith(ctx context.Context, other *Comparer, objects []object.Object) comparer {
	readers := []source.SourceReader{other.activeOrNone(ctx, objects), c.activeOrNone(ctx, objects)}
	return func(ctx context.Context, obj object.Object) (Difference, error) {
		read, err := parallel.Collect(readers, func(read source.SourceReader) ([]adt.Source, error) { return read(ctx, obj) })
		if err != nil {
			return Difference{}, err
		}
		return differenceOf(obj, Side{Comparer: other, Version: object.Active}, Side{Comparer: c, Version: object.Active}, read[0], read[1]), nil
	}
}

// activeOrNone reads no sources for an object that the system lacks.
func (c *Comparer) activeOrNone(ctx context.Context, objects []object.Object) source.SourceReader {
	read := c.sources.BulkReader(ctx, objects, object.Active)
	return func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		sources, err := read(ctx, obj)
		if adt.IsNotFound(err) { // the type may be the other system's
			sources, err = c.sources.Sources(icf.InBackground(ctx), object.RefTo(obj), object.Active)
		}
		switch {
		case source.IsMissing(err):
			return nil, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", c.system.Name, err)
		default:
			return sources, nil
		}
	}
}

func differenceOf(object object.Object, there, here Side, theirs, ours []adt.Source) Difference {
	difference := Difference{Object: object}
	for _, pair := range pairUp(theirs, ours, object.Name, object.Name) {
		if source.IsBlank(pair[0]) && source.IsBlank(pair[1]) {
			continue
		}
		if diff := source.Diff(there.labelOf(pair[0]), here.labelOf(pair[1]), pair[0].Text, pair[1].Text, udiff.DefaultContextLines); diff != "" {
			difference.Parts = append(difference.Parts, PartDiff{cmp.Or(pair[1].Part, pair[0].Part), diff})
		}
	}
	switch {
	case theirs == nil && ours == nil:
		difference.Verdict = Nowhere
	case theirs == nil:
		difference.Verdict = OnlyHere
	case ours == nil:
		difference.Verdict = OnlyThere
	case len(difference.Parts) > 0:
		difference.Verdict = Different
	}
	return difference
}
