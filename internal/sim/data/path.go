package data

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Variable is a value under a name.
type Variable struct {
	*Value
	ID, Name  string
	Parameter string // importing, exporting, changing or returning
	Access    string // of an attribute: public or private
	ReadOnly  bool
}

// Scope finds a variable by a plain name, or an object by its ID.
type Scope func(name string) (Variable, bool)

var (
	pathStart = regexp.MustCompile(`^(\{[^}]*\}|[\w/<][\w/]*>?)`)
	pathStep  = regexp.MustCompile(`^(?:(->|-)([\w/~]+)|\[(\d*)\])`)
)

// Resolve follows a path such as ME->MT_ITEMS[2]-PRICE.
func (s Scope) Resolve(path string) (v Variable, ok bool) {
	path = strings.ToUpper(strings.TrimSpace(path))
	start := pathStart.FindString(path)
	v, ok = s(start)
	for rest := path[len(start):]; ok && rest != ""; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			return Variable{}, false
		}
		v, ok = v.follow(step[1], step[2], step[3])
		rest = rest[len(step[0]):]
	}
	v.ID = path
	return v, ok
}

func (v Variable) follow(selector, name, index string) (Variable, bool) {
	switch {
	case selector == "" && v.Type.Kind == TableKind:
		if index == "" {
			return v, true
		}
		if row, _ := strconv.Atoi(index); row >= 1 && row <= len(v.Parts) {
			return Variable{Value: v.Parts[row-1], Name: v.Name + "[" + index + "]", ReadOnly: v.ReadOnly}, true
		}
	case selector == "->" && v.Object != nil, selector == "-" && v.Type.Kind == StructureKind:
		return Named(v.Children(), name)
	}
	return Variable{}, false
}

// Named finds a variable in a list.
func Named(list []Variable, name string) (Variable, bool) {
	if i := slices.IndexFunc(list, func(v Variable) bool { return v.Name == name }); i >= 0 {
		return list[i], true
	}
	return Variable{}, false
}

// Children lists the components of a structure or the attributes of an object.
func (v Variable) Children() []Variable {
	if v.Object != nil {
		v = v.Object.Variable()
	}
	var children []Variable
	for i, field := range v.Type.Fields {
		child := Variable{Value: v.Parts[i], ID: v.ID + "-" + field.Name, Name: field.Name, ReadOnly: v.ReadOnly || field.Constant != ""}
		if field.Private {
			child.Access = "private"
		} else if strings.HasSuffix(v.ID, "}") {
			child.Access = "public"
		}
		children = append(children, child)
	}
	return children
}

// Variable is the object itself, as a structure of its attributes.
func (o *Object) Variable() Variable { return Variable{Value: o.Attributes, ID: o.ID(), Name: o.ID()} }
