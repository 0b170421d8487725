package workbench

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// comparer judges one object.
type comparer func(context.Context, object.Object) (Difference, error)

// comparerWith compares the active sources of objects with those on another system, while ctx lasts.
func (w *Workbench) comparerWith(ctx context.Context, other *Workbench, objects []object.Object) comparer {
	readers := []SourceReader{other.activeOrNone(ctx, objects), w.activeOrNone(ctx, objects)}
	return func(ctx context.Context, obj object.Object) (Difference, error) {
		read, err := inParallel(readers, func(read SourceReader) ([]adt.Source, error) { return read(ctx, obj) })
		if err != nil {
			return Difference{}, err
		}
		return differenceOf(obj, Side{Bench: other, Version: object.Active}, Side{Bench: w, Version: object.Active}, read[0], read[1]), nil
	}
}

// activeOrNone reads no sources for an object that the system lacks.
func (w *Workbench) activeOrNone(ctx context.Context, objects []object.Object) SourceReader {
	read := w.BulkReader(ctx, objects, object.Active)
	return func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		sources, err := read(ctx, obj)
		if adt.IsNotFound(err) { // the type may be the other system's
			sources, err = w.Sources(icf.InBackground(ctx), object.RefTo(obj), object.Active)
		}
		switch {
		case IsMissing(err):
			return nil, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", w.system.Name, err)
		default:
			return sources, nil
		}
	}
}

func differenceOf(object object.Object, there, here Side, theirs, ours []adt.Source) Difference {
	difference := Difference{Object: object}
	for _, pair := range pairUp(theirs, ours, object.Name, object.Name) {
		if isBlank(pair[0]) && isBlank(pair[1]) {
			continue
		}
		if diff := Diff(there.labelOf(pair[0]), here.labelOf(pair[1]), pair[0].Text, pair[1].Text, udiff.DefaultContextLines); diff != "" {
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

// isBlank reports whether a source is absent, or an include with only the
// comment that SAP starts it with, which differs between releases.
func isBlank(source adt.Source) bool {
	return source.Include != object.Main && abapgit.IsPlaceholder(source.Text)
}
