package abap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// NoMethodError says that a source implements no method of that name.
type NoMethodError struct {
	Name string
	// Known lists the methods it does implement, as FindMethod accepts them.
	Known []string
	// Superclass and Interface, if set, are not defined in the source, and could lead to the method.
	Superclass, Interface string
}

func (e *NoMethodError) Error() string {
	if len(e.Known) == 0 {
		return fmt.Sprintf("method %s not found: this source implements no methods", e.Name)
	}
	const mostListed = 60
	var list strings.Builder
	var previous string
	for _, name := range e.Known[:min(len(e.Known), mostListed)] {
		class, method := SplitMethod(name)
		if class != previous {
			list.WriteString("; in " + class + ": " + method)
		} else {
			list.WriteString(", " + method)
		}
		previous = class
	}
	if more := len(e.Known) - mostListed; more > 0 {
		fmt.Fprintf(&list, " and %d more", more)
	}
	return fmt.Sprintf("method %s not found; the methods are %s", e.Name, list.String()[len(", "):])
}

// AmbiguousMethodError says that a name fits several methods.
type AmbiguousMethodError struct {
	Name string
	// Candidates lists them as FindMethod accepts them.
	Candidates []string
}

func (e *AmbiguousMethodError) Error() string {
	return fmt.Sprintf("method %s is ambiguous; name one of %s", e.Name, strings.Join(e.Candidates, ", "))
}

// UnimplementedError is a method that a class has without implementing it: an inherited or an abstract one.
type UnimplementedError struct {
	Class, Method string
	// Home is the nearest class that implements the method, or else the one that declares it.
	Home        string
	Implemented bool
	Visibility  string
}

func (e *UnimplementedError) Error() string {
	if e.Implemented {
		return fmt.Sprintf("%s inherits method %s from %s, which implements it", e.Class, e.Method, e.Home)
	}
	return fmt.Sprintf("method %s is declared in %s, and %s has no implementation of it", e.Method, e.Home, e.Class)
}

// SplitMethod divides "lcl_x->run( )" or "lcl_x=>run" into class and method, in upper case. The class may be empty.
func SplitMethod(name string) (class, method string) {
	name, _, _ = strings.Cut(strings.ToUpper(name), "(")
	class, method, qualified := strings.Cut(strings.Replace(name, "=>", "->", 1), "->")
	if !qualified {
		class, method = "", name
	}
	return strings.TrimSpace(class), strings.TrimPrefix(strings.TrimSpace(method), "!")
}

// FullName names a method so that FindMethod finds no other.
func (b Block) FullName() string { return b.Owner + "->" + b.Name }

// FindMethod returns the implementation of a method, named in any case. A method of that very name goes first, then one
// that it is an alias of, then an interface's ("run" for ZIF_X~RUN), then the RAP handler for it. "lcl_x->run" and
// "lcl_x=>run" pick the class or interface. The error is a *NoMethodError, *AmbiguousMethodError or *UnimplementedError.
func FindMethod(source, name string) (Block, error) {
	owner, method := SplitMethod(name)
	name = strings.TrimPrefix(owner+"->"+method, "->")
	methods := slices.DeleteFunc(Blocks(source), func(b Block) bool { return b.Kind != Method })
	all := readClasses(source)
	if owner == "ME" {
		owner = ""
	}
	switch found := all.bestFits(methods, owner, method); len(found) {
	case 0:
	case 1:
		return found[0], nil
	default:
		return Block{}, &AmbiguousMethodError{Name: name, Candidates: methodNames(found, methods)}
	}
	absent := &NoMethodError{Name: name, Known: methodNames(methods, methods)}
	if own := slices.DeleteFunc(slices.Clone(methods), func(b Block) bool { return b.Owner != owner }); len(own) > 0 {
		absent.Known = methodNames(own, methods)
	}
	if outer, _, ofInterface := strings.Cut(all.unalias(cmp.Or(owner, all.first), method), "~"); ofInterface && all.byName[outer] == nil {
		absent.Interface = outer
	}
	var line []*class
	switch {
	case owner == "SUPER" && all.first != "":
		owner = all.first
		line, absent.Superclass = all.lineage(all.byName[owner].superclass)
	case all.byName[owner] != nil:
		line, absent.Superclass = all.lineage(owner)
	}
	return Block{}, cmp.Or[error](all.findInLineage(line, methods, owner, method), absent)
}

// bestFits lists the methods that a name fits most closely.
func (all classes) bestFits(methods []Block, owner, method string) (found []Block) {
	const none = 4
	best := none
	for _, m := range methods {
		fit, unaliased := none, all.unalias(m.Owner, m.Name)
		switch {
		case owner != "" && owner != m.Owner:
			if unaliased == owner+"~"+method {
				fit = 2
			}
		case m.Name == method:
			fit = 0
		case unaliased == all.unalias(m.Owner, method):
			fit = 1
		case strings.HasSuffix(unaliased, "~"+method):
			fit = 2
		case all.handles(m, method):
			fit = 3
		}
		if fit < best {
			best, found = fit, nil
		}
		if fit == best && fit != none {
			found = append(found, m)
		}
	}
	return found
}

// findInLineage explains a method that owner has but does not implement, and is nil for any other.
func (all classes) findInLineage(line []*class, methods []Block, owner, method string) error {
	method = all.unalias(owner, method)
	for _, c := range line {
		found := all.bestFits(methods, c.name, method)
		name := method
		if len(found) > 0 {
			name = found[0].Name
		}
		declared, declares := c.members[name]
		switch {
		case declared.section == "PRIVATE" && c.name != owner:
		case len(found) > 0 || declares && declared.words[0] != "INTERFACES":
			return &UnimplementedError{
				Class: owner, Method: name, Home: c.name, Implemented: len(found) > 0, Visibility: cmp.Or(declared.section, "PUBLIC"),
			}
		}
	}
	return nil
}

// methodNames names some of all methods, with their class if there are several classes.
func methodNames(some, all []Block) []string {
	severalClasses := slices.ContainsFunc(all, func(m Block) bool { return m.Owner != all[0].Owner })
	var names []string
	for _, m := range some {
		if severalClasses {
			m.Name = m.FullName()
		}
		names = append(names, m.Name)
	}
	return names
}
