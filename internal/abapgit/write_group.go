package abapgit

import (
	"fmt"
	"slices"
)

// group keeps the order of the modules in an older file, and its spelling of their signatures.
func (d Described) group(older []function) (element, error) {
	includes := []string{MainProgram(d.Sources[0].Name)}
	var functions []function
	for _, member := range d.Sources[1:] {
		if member.Type != "FUNC" {
			includes = append(includes, member.Name)
			continue
		}
		m, ok := cutModule(member.Text)
		if !ok {
			return element{}, fmt.Errorf("the source of %s does not begin with FUNCTION", member.Name)
		}
		f, err := parseSignature(untypedPragma.ReplaceAllString(m.statement, " "+untyped), true)
		if err != nil {
			return element{}, fmt.Errorf("the signature of %s is not understood: %w", member.Name, err)
		}
		f.Description = member.Description
		functions = append(functions, f)
	}
	slices.Sort(includes)
	programs := rows("INCLUDES", includes, func(name string) element { return field("SOBJ_NAME", name) })
	programs.keepsRow = func(row element) bool {
		return !isNamedAfter(d.Sources[0].Name, row.Text) && !slices.Contains(includes, row.Text)
	}
	place := func(f function) int {
		if at := slices.IndexFunc(older, func(old function) bool { return old.Name == f.Name }); at >= 0 {
			return at
		}
		return len(older)
	}
	slices.SortStableFunc(functions, func(a, b function) int { return place(a) - place(b) })
	row := func(f function) element {
		return d.functionRow(f, place(f) < len(older) && older[place(f)].statement() == f.statement())
	}
	return values(field("AREAT", d.Sources[0].Description), programs, rows("FUNCTIONS", functions, row, "FUNCNAME")), nil
}

// groupProgram has the attributes of a group's main program or of an include.
func (d Described) groupProgram(source Source) element {
	name, kind, fixedPoint := source.Name, "I", d.fixedPoint().assumed()
	var pool []element
	if source.Type == "FUGR" {
		name, kind, fixedPoint, pool = MainProgram(name), "F", d.fixedPoint(), []element{d.textPool("")}
	}
	attributes := structure("PROGDIR", field("NAME", name), field("SUBC", kind), field("APPL", "S").assumed(),
		fixedPoint, field("UCCHECK", "X").assumed())
	return values(append([]element{attributes}, pool...)...)
}

func (d Described) functionRow(f function, isAsBefore bool) element {
	remote := field("REMOTE_CALL", "")
	switch d.ProcessingTypes[f.Name] {
	case "rfc":
		remote.Text = "R"
	case "":
		remote.isAssumed = true
	}
	parameters := func(table, row string, list []parameter) element {
		e := rows(table, list, func(p parameter) element { return p.row(row) }, "PARAMETER")
		e.isAssumed = isAsBefore
		return e
	}
	return structure("item", field("FUNCNAME", f.Name), remote, field("SHORT_TEXT", f.Description),
		flag("EXCEPTION_CLASSES", len(f.Raising) > 0),
		parameters("IMPORT", "RSIMP", f.Importing), parameters("CHANGING", "RSCHA", f.Changing),
		parameters("EXPORT", "RSEXP", f.Exporting), parameters("TABLES", "RSTBL", f.Tables),
		rows("EXCEPTION", slices.Concat(f.Raising, f.Exceptions), func(name string) element {
			return structure("RSEXC", field("EXCEPTION", name))
		}, "EXCEPTION"))
}

func (p parameter) row(name string) element {
	like, byReference := field("DBFIELD", p.Like+p.Structure), field("REFERENCE", p.ByReference)
	if name == "RSTBL" {
		like, byReference = field("DBSTRUCT", like.Text), field("REFERENCE", "")
	}
	return structure(name, field("PARAMETER", p.Name), like, field("DEFAULT", p.Default), flag("OPTIONAL", p.Optional+p.Default != ""),
		byReference, field("TYP", p.Type), field("REF_CLASS", p.RefTo))
}
