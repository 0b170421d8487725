package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// NoIncludeError is an include that an existing class does not have.
type NoIncludeError struct {
	Part object.Part
}

func (e *NoIncludeError) Error() string {
	return fmt.Sprintf("%s has no %s include", e.Part.Object, e.Part.Include)
}

// Hash identifies a source's text, whatever its line ends and trailing blanks.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(abap.Normalize(text)))
	return hex.EncodeToString(sum[:8])
}

func RequireSource(ref object.Ref) error {
	if ref.Types()[0].HasSource() {
		return nil
	}
	return fmt.Errorf("%s has no source; GetPackage lists a package and GrepPackages searches it", ref)
}

// Source reads one source of an object.
func (r *Reader) Source(ctx context.Context, ref object.Ref, include object.Include, version object.Version) (adt.Source, error) {
	if err := RequireSource(ref); err != nil {
		return adt.Source{}, err
	}
	if version.IsRevision() {
		return r.revisionSource(ctx, ref, include, version)
	}
	return FirstFound(ctx, r, ref, func(obj object.Object) (adt.Source, error) {
		part := object.Part{Object: obj, Include: include}
		source, err := r.readPart(ctx, part, version, adt.Stamp{})
		if adt.IsNotFound(err) && include != object.Main {
			if _, err = r.sap.Metadata(ctx, obj); err == nil {
				err = &NoIncludeError{Part: part}
			}
		}
		return source, err
	})
}

// Sources reads all sources of an object: a class with its includes, a
// function group with its modules and includes.
func (r *Reader) Sources(ctx context.Context, ref object.Ref, version object.Version) ([]adt.Source, error) {
	if err := RequireSource(ref); err != nil {
		return nil, err
	}
	return FirstFound(ctx, r, ref, func(object object.Object) ([]adt.Source, error) {
		return r.SourcesOf(ctx, object, version)
	})
}

func (r *Reader) SourcesOf(ctx context.Context, object object.Object, version object.Version) ([]adt.Source, error) {
	return r.stampedSources(ctx, object, version, adt.Stamp{})
}

func (r *Reader) stampedSources(ctx context.Context, obj object.Object, version object.Version, stamp adt.Stamp) ([]adt.Source, error) {
	switch obj.Type {
	case object.Class:
		return r.readClass(ctx, obj, version, stamp)
	case object.FunctionGroup:
		return r.groupSources(ctx, obj, version)
	default:
		source, err := r.readPart(ctx, obj.Main(), version, stamp)
		if adt.IsNotFound(err) && obj.Type == object.Table {
			obj.Type = object.Structure // 7.50 lists tables, but serves them only as structures
			source, err = r.readPart(ctx, obj.Main(), version, stamp)
		}
		return []adt.Source{source}, err
	}
}

// classSources asks for all includes at once, which is quicker than asking
// first which of them exist.
func (r *Reader) classSources(ctx context.Context, class object.Object, version object.Version, known cached, lacksTests bool) ([]adt.Source, error) {
	readIfPresent := func(include object.Include) ([]adt.Source, error) {
		if include == object.TestClasses && lacksTests {
			return nil, nil
		}
		source, err := r.sap.Refresh(ctx, known.source(object.Part{Object: class, Include: include}), version)
		if adt.IsNotFound(err) && include != object.Main {
			return nil, nil
		}
		return []adt.Source{source}, err
	}
	found, err := parallel.Collect(object.ClassIncludes(), readIfPresent)
	if err != nil {
		return nil, err
	}
	sources := slices.Concat(found...)
	if slices.ContainsFunc(sources, func(s adt.Source) bool { return s.Include == object.Definitions }) {
		return sources, nil
	}
	localTypes, err := readIfPresent(object.LocalTypes)
	return append(sources, localTypes...), err
}

func (r *Reader) groupSources(ctx context.Context, group object.Object, version object.Version) ([]adt.Source, error) {
	var main adt.Source
	var members []adt.Source
	err := parallel.Together(
		func() (err error) {
			main, err = r.readPart(ctx, group.Main(), version, adt.Stamp{})
			return err
		},
		func() error {
			entries, err := r.GroupMembers(ctx, group)
			if err != nil {
				return err
			}
			members, err = parallel.Collect(entries, func(entry adt.Entry) (adt.Source, error) {
				source, err := r.readPart(ctx, entry.Main(), version, adt.Stamp{})
				if adt.IsNotFound(err) { // not wrapped, or the whole group would count as missing
					err = fmt.Errorf("%s is listed in its group, but SAP has no source for it", entry.Object)
				}
				return source, err
			})
			return err
		},
	)
	return append([]adt.Source{main}, members...), err
}

// PrettyPrint formats ABAP as the SAP user's settings ask.
func (r *Reader) PrettyPrint(ctx context.Context, source string) (string, error) {
	return r.sap.PrettyPrint(ctx, source)
}
