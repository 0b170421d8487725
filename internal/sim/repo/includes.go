package repo

import (
	"cmp"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
)

// includedName returns the program that an INCLUDE statement names, if any.
func includedName(st abap.Statement) string {
	if st.Keyword() != "INCLUDE" {
		return ""
	}
	if words := st.Words(); len(words) == 2 || len(words) == 4 && words[2] == "IF" {
		return words[1]
	}
	return "" // INCLUDE TYPE, INCLUDE STRUCTURE
}

// MainPrograms finds the programs and function groups that an include is
// part of, directly or through other includes.
func (r *Store) MainPrograms(include *Object) []*Object {
	var mains []*Object
	for reached, i := []*Object{include}, 0; i < len(reached); i++ {
		o := reached[i]
		var next []*Object
		switch {
		case o.Kind == ProgramKind || o.Kind == GroupKind:
			mains = append(mains, o)
		case o.Kind.InGroup():
			next = []*Object{r.Get(GroupKind.Name, o.Group)}
		default:
			next = r.Where(func(user *Object) bool { return user.includes(o.Name) })
		}
		for _, user := range next {
			if user != nil && !slices.Contains(reached, user) {
				reached = append(reached, user)
			}
		}
	}
	return mains
}

func (o *Object) includes(name string) bool {
	if o.Kind.Language != ABAPSource || o.Kind == ClassKind || o.Kind == InterfaceKind {
		return false
	}
	r := o.Source(MainPart, Active)
	return strings.Contains(r.Upper(), name) &&
		slices.ContainsFunc(r.Statements(), func(st abap.Statement) bool { return includedName(st) == name })
}

// PartKey names one source of one object.
type PartKey struct {
	Object ObjectKey
	Part   string
}

// UnitSource is one source of a compilation unit.
type UnitSource struct {
	Object *Object
	Part   string
	*Revision
}

// CompilationUnit returns an object's sources and those that are compiled with
// it: a group's members and whatever is included. Unsaved texts replace stored ones.
func (r *Store) CompilationUnit(o *Object, version string, unsaved map[PartKey]*Revision) []UnitSource {
	reached := r.WithMembers(o)
	var unit []UnitSource
	for i := 0; i < len(reached); i++ {
		o := reached[i]
		for _, part := range classParts {
			text := cmp.Or(unsaved[PartKey{o.Key(), part}], o.Source(part, version))
			if text == nil {
				continue
			}
			unit = append(unit, UnitSource{o, part, text})
			if o.Kind.Language != ABAPSource {
				continue
			}
			for _, st := range text.Statements() {
				if name := includedName(st); name != "" {
					if include := r.Get(IncludeKind.Name, name); include != nil && !slices.Contains(reached, include) {
						reached = append(reached, include)
					}
				}
			}
		}
	}
	return unit
}

// IsMainProgram reports whether a URI names a program or a function group that exists.
func (s *Repository) IsMainProgram(uri string) bool {
	t, err := s.Resolve(uri)
	return err == nil && t.Object != nil && (t.Kind == ProgramKind || t.Kind == GroupKind)
}

// ActiveUnit is a compilation unit without the sources that were never activated.
func (s *Repository) ActiveUnit(main *Object) []UnitSource {
	return slices.DeleteFunc(s.Objects.CompilationUnit(main, Active, nil), func(u UnitSource) bool { return u.Version != Active })
}
