package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// NotFoundError is an object that does not exist.
type NotFoundError struct {
	System string
	Ref    object.Ref
	// Namesakes are objects of the same name but of another type or group.
	Namesakes []object.Object
}

func (e *NotFoundError) Error() string {
	missing := fmt.Sprintf("%s does not exist on %s", e.Ref, e.System)
	if e.Ref.Label == "FUNC" && e.Ref.Parent != "" {
		missing += " in function group " + e.Ref.Parent
	}
	if len(e.Namesakes) == 0 {
		return missing + "; SearchObject finds objects by a name with *"
	}
	others := make([]string, len(e.Namesakes))
	for i, object := range e.Namesakes {
		others[i] = object.String()
		if object.Group != "" {
			others[i] += " in group " + object.Group
		}
	}
	return missing + ", but there is " + strings.Join(others, " and ")
}

// IsMissing reports whether err says that an object does not exist.
func IsMissing(err error) bool {
	_, missing := errors.AsType[*NotFoundError](err)
	return missing
}

// UnsupportedError is a feature that a system's ADT does not offer.
type UnsupportedError struct {
	System, Feature string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("ADT on %s has no resource for %s: its release is too old for that (GetSystemInfo shows it)", e.System, e.Feature)
}

// noADTError is the 404 of a resource that every release has, as from a URL
// that leads to another server. It wraps nothing, so it never reads as "not found".
type noADTError struct {
	system string
	answer error
}

func (e *noADTError) Error() string {
	return fmt.Sprintf("ADT does not answer on %s: %v. Check that `url` leads to an ABAP system with /sap/bc/adt active in SICF", e.system, e.answer)
}

// explainNoADT is for the error of a resource that every release has.
func (w *Workbench) explainNoADT(err error) error {
	if adt.IsNotFound(err) {
		return &noADTError{system: w.system.Name, answer: err}
	}
	return err
}

// candidates lists the places where SAP may keep an object, likeliest first.
func (w *Workbench) candidates(ctx context.Context, ref object.Ref) ([]object.Object, error) {
	var places []object.Object
	for _, t := range ref.Types() {
		obj := object.Object{Type: t, Name: ref.Name}
		switch {
		case t == object.FunctionModule && ref.Parent == "":
			return w.named(ctx, ref.Name, t)
		case t == object.FunctionModule:
			obj.Group = ref.Parent
			places = append(places, obj)
		case t == object.GroupInclude:
			if group, derived := object.GroupOfInclude(ref.Name); derived {
				obj.Group = group
				places = slices.Insert(places, 0, obj)
			}
			// The suffix can be longer than three characters, and then only the caller knows the group.
			if prefix := object.IncludePrefix(ref.Parent); ref.Parent != obj.Group && ref.Parent != "" && strings.HasPrefix(ref.Name, prefix) {
				obj.Group = ref.Parent
				places = slices.Insert(places, 0, obj)
			}
		default:
			places = append(places, obj)
		}
	}
	return places, nil
}

// named finds the objects of exactly this name, of one type or of any.
func (w *Workbench) named(ctx context.Context, name string, only object.Type) ([]object.Object, error) {
	hits, err := w.sap.Search(ctx, adt.Search{Query: name, Type: string(only), Max: 50})
	var objects []object.Object
	for _, hit := range hits {
		if hit.Name == name && (only == "" || hit.Type == only) {
			objects = append(objects, hit.Object)
		}
	}
	return objects, w.explainNoADT(err)
}

// firstFound is firstPlace for a read, whose result may be dropped.
func firstFound[T any](ctx context.Context, w *Workbench, ref object.Ref, read func(object.Object) (T, error)) (T, error) {
	if ref.Parent == "" {
		return firstPlace(ctx, w, ref, read)
	}
	return firstPlace(ctx, w, ref, func(object object.Object) (T, error) { return inItsGroup(ctx, w, object, read) })
}

// inItsGroup confirms the group of a module beside a read of it, since SAP can
// ignore the group in the address. Under another group the module is not found.
func inItsGroup[T any](ctx context.Context, w *Workbench, obj object.Object, read func(object.Object) (T, error)) (T, error) {
	if obj.Type != object.FunctionModule {
		return read(obj)
	}
	var result, none T
	var found []object.Object
	err := together(
		func() (err error) { result, err = read(obj); return err },
		func() error { found, _ = w.named(ctx, obj.Name, obj.Type); return nil },
	)
	if err != nil {
		return result, err
	}
	if len(found) == 0 || found[0].Group == "" { // the search failed, or lacks it as it does generated modules
		metadata, err := w.sap.Metadata(ctx, obj)
		if err != nil {
			return none, err
		}
		found = []object.Object{metadata.Object}
	}
	if found[0].Group != obj.Group {
		return none, &NotFoundError{System: w.system.Name, Ref: object.RefTo(obj), Namesakes: found}
	}
	return result, nil
}

// firstPlace tries each place where the object may be until SAP finds it, so
// the usual case costs no request of its own.
func firstPlace[T any](ctx context.Context, w *Workbench, ref object.Ref, read func(object.Object) (T, error)) (T, error) {
	var none T
	places, err := w.candidates(ctx, ref)
	if err != nil {
		return none, err
	}
	for _, object := range places {
		if result, err := read(object); !adt.IsNotFound(err) {
			return result, err
		}
	}
	return none, w.explainMissing(ctx, ref)
}

// explainMissing tells a missing object from a missing resource, which SAP
// both answers with 404, and looks for what the caller may have meant.
func (w *Workbench) explainMissing(ctx context.Context, ref object.Ref) error {
	if slices.Contains([]string{"DCLS", "DDLX", "BDEF", "SRVD", "DDLS", "TABL", "DOMA", "DTEL", "TTYP", "SRVB"}, ref.Label) {
		if discovery, err := w.sap.Discovery(ctx); err == nil && !slices.ContainsFunc(ref.Types(), discovery.Serves) {
			return &UnsupportedError{System: w.system.Name, Feature: ref.Label + " objects"}
		}
	}
	namesakes, err := w.named(ctx, ref.Name, "")
	if _, noADT := errors.AsType[*noADTError](err); noADT { // any other failure costs only the hint
		return err
	}
	namesakes = slices.DeleteFunc(namesakes, func(o object.Object) bool {
		return o.Type.Label() == ref.Label && o.Group == ref.Parent
	})
	return &NotFoundError{System: w.system.Name, Ref: ref, Namesakes: namesakes}
}

// explainUnsupported turns the 404 of a resource that the release lacks into
// an error that says so.
func (w *Workbench) explainUnsupported(err error, feature string) error {
	if adt.IsNotFound(err) {
		return &UnsupportedError{System: w.system.Name, Feature: feature}
	}
	return err
}

// Describe finds an object and reads its metadata.
func (w *Workbench) Describe(ctx context.Context, ref object.Ref) (adt.Metadata, error) {
	return firstFound(ctx, w, ref, func(object object.Object) (adt.Metadata, error) {
		metadata, err := w.sap.Metadata(ctx, object)
		metadata.Object = object // where it was found: 7.50 serves tables as structures
		return metadata, err
	})
}
