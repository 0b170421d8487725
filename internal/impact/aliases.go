package impact

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// Whether SAP's index books the use of an alias under the alias or under what it stands for is not known,
// so both are followed.

// spellings are the names by which code can reach a unit, and the places at which to ask for their users.
type spellings struct {
	names  []string // those of an interface's components have its name before them: ZIF_A~RUN
	places []place
}

func (s *spellings) addPlace(p place) {
	if !slices.Contains(s.places, p) {
		s.places = append(s.places, p)
	}
}

// addAliases adds those of a definition that stand for one of the names.
func (s *spellings) addAliases(c *class) {
	for _, name := range slices.Sorted(maps.Keys(c.aliases)) {
		if a := c.aliases[name]; slices.Contains(s.names, a.target) {
			s.names = append(s.names, c.name+"~"+name)
			s.addPlace(place{c.part, a.at})
		}
	}
}

// mayName reports whether a method can be an implementation of the unit.
func (s *spellings) mayName(method string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return lastName(name) == lastName(method) })
}

// addDeclaredAliases looks in a definition and in the interfaces that it includes, the innermost first.
func (r *reading) addDeclaredAliases(ctx context.Context, s *spellings, c *class, seen map[*class]bool) error {
	if c == nil || seen[c] {
		return nil
	}
	seen[c] = true
	included, err := parallel.Collect(c.interfaces, func(name string) (*class, error) {
		return r.class(ctx, c.part, name, object.Interface)
	})
	for _, inner := range included {
		err = cmp.Or(err, r.addDeclaredAliases(ctx, s, inner, seen))
	}
	s.addAliases(c)
	return err
}

// addListedAliases looks in the definitions that a where-used list names.
func (r *reading) addListedAliases(ctx context.Context, s *spellings, usages []adt.Usage) error {
	if !slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(name, "~") }) {
		return nil // only the components of interfaces have aliases
	}
	definitions, err := parallel.Collect(usages, func(usage adt.Usage) (map[string]*class, error) {
		at := usage.Location
		if !at.Known() || !at.Type.IsABAP() || at.Type == object.FunctionModule || at.Method != "" && at.Include == object.Main {
			return nil, nil
		}
		t, err := r.text(ctx, at.Part)
		return t.classes, err
	})
	for _, classes := range definitions {
		for _, name := range slices.Sorted(maps.Keys(classes)) {
			s.addAliases(classes[name])
		}
	}
	return err
}

// unaliased follows a name such as ZIF_B~GO through the aliases of interfaces, to the one that declares it.
// That is nil for a name of no interface, and for an interface that is elsewhere.
func (r *reading) unaliased(ctx context.Context, from object.Part, name string) (string, *class, error) {
	for range deepestLineage {
		owner, component, ofInterface := strings.Cut(name, "~")
		if !ofInterface {
			break
		}
		c, err := r.class(ctx, from, owner, object.Interface)
		if c == nil || c.aliases[component].target == "" {
			return name, c, err
		}
		name = c.aliases[component].target
	}
	return name, nil, nil
}

// qualifiedName has the interface's name before that of its component.
func (u Unit) qualifiedName() string {
	if u.Type != object.Interface || u.Name == "" || strings.Contains(u.Name, "~") {
		return u.Name
	}
	return u.Object.Name + "~" + u.Name
}
