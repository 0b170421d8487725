package adt

import (
	"regexp"
	"slices"
	"strings"

	"sap-mcp/internal/object"
)

// IsTableContent reports whether the entry carries rows: of a table, a
// maintenance view, a view cluster or a customizing object.
func (e RequestEntry) IsTableContent() bool {
	return slices.Contains([]string{"TABU", "VDAT", "CDAT", "TDAT"}, e.Type)
}

// Objects lists the objects that the entry can stand for, likeliest first. A
// part stands for its whole, except for a module, whose group only SAP knows.
// The list is empty for rows, and for a kind of entry that is not known here.
func (e RequestEntry) Objects() []object.Object {
	switch {
	case e.IsTableContent():
		return nil
	case e.Kind == "R3TR":
		return directoryObjects(e.Type, e.Name)
	case e.Kind != "LIMU":
		return nil
	}
	if label, known := object.LabelOfEntry(e.Type); known {
		return directoryObjects(label, e.Name)
	}
	switch e.Type {
	case "CLSD", "CPUB", "CPRO", "CPRI", "CINC", "METH":
		return directoryObjects("CLAS", leadingName(e.Name, 30))
	case "REPS", "REPO", "REPT", "CUAD", "DYNP", "VARI", "VARX":
		return programOwners(e.Name)
	case "MESS": // the class, then three digits
		return directoryObjects("MSAG", strings.TrimSpace(e.Name[:max(len(e.Name)-3, 0)]))
	case "FUNC":
		return []object.Object{{Type: object.FunctionModule, Name: e.Name}}
	default:
		return nil
	}
}

// directoryObjects spells a type of the object directory in ADT's ways.
func directoryObjects(directoryType, name string) []object.Object {
	var objects []object.Object
	for _, t := range object.Types() {
		if t.Directory() == directoryType && !t.InGroup() {
			objects = append(objects, object.Object{Type: t, Name: name})
		}
	}
	if objects == nil {
		return []object.Object{{Type: object.Type(directoryType), Name: name}}
	}
	return objects
}

// leadingName reads the first field of a key, which blanks or = pad to its width.
func leadingName(key string, width int) string {
	return strings.TrimRight(key[:min(width, len(key))], " =")
}

var (
	groupProgram = regexp.MustCompile(`^(/\w+/)?(?:SAPL(\w+)|L(\w+)[\w$]{3})$`)
	classProgram = regexp.MustCompile(`^[\w/=]{30}([CI])\w+$`)
)

// programOwners finds what a program belongs to. A name such as /NS/LOG_VIEW
// can be a program of its own or an include of a function group.
func programOwners(key string) []object.Object {
	name := leadingName(key, 40)
	var owners []object.Object
	if match := groupProgram.FindStringSubmatch(name); match != nil {
		owners = directoryObjects("FUGR", match[1]+match[2]+match[3])
	}
	if match := classProgram.FindStringSubmatch(name); match != nil {
		owners = append(owners, directoryObjects(map[string]string{"C": "CLAS", "I": "INTF"}[match[1]], leadingName(name, 30))...)
	}
	return append(owners, directoryObjects("PROG", name)...)
}
