package sim

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
)

// usage is the uses of one symbol in one of the includes in which SAP stores
// an object. A class has one for each section and each method.
type usage struct {
	unitSource
	place
	positions []abap.Position
}

// place is an include as the where-used list shows it.
type place struct {
	include  string
	label    string // of a part of a class
	fragment string // that leads there from the source's URI
	offset   int    // of a method: the lines before it
}

// lastName is the name that a full name ends in.
func lastName(fullName string) string { return fullName[strings.LastIndex(fullName, ":")+1:] }

func isGlobal(fullName string) bool { return strings.Count(fullName, `\`) == 1 }

// usages searches the active sources for a symbol.
func (r *repository) usages(fullName string) []*usage {
	var usages []*usage
	for _, o := range r.where(func(o *object) bool { return o.kind.hasSource() }) {
		for _, part := range o.partNames() {
			source := unitSource{o, part, o.source(part, Active)}
			for _, at := range r.uses(source, fullName) {
				p := placeOf(source, at.Line)
				if last := len(usages) - 1; last < 0 || usages[last].object != o || usages[last].place != p {
					usages = append(usages, &usage{unitSource: source, place: p})
				}
				last := usages[len(usages)-1]
				last.positions = append(last.positions, at)
			}
		}
	}
	return usages
}

func (r *repository) uses(source unitSource, fullName string) []abap.Position {
	name, o := lastName(fullName), source.object
	own := globalName(o) == fullName
	switch {
	case !strings.Contains(source.upper(), name) || own && o.kind != classKind:
		return nil
	case o.kind.language == ddlSource && isGlobal(fullName):
		return abap.FindSymbol(source.text, name, abap.DDL)
	case o.kind.language == ddlSource:
		return nil
	}
	positions := abap.FindSymbol(source.text, name, abap.ABAP)
	if isGlobal(fullName) {
		return slices.DeleteFunc(positions, func(at abap.Position) bool { return own && implementationLine(source, at.Line) })
	}
	in := r.scopeOf(o, source.revision)
	return slices.DeleteFunc(positions, func(at abap.Position) bool {
		found := in.symbolAt(source.revision, at)
		return found == nil || found.fullName != fullName || defines(source, found, at)
	})
}

// implementationLine finds CLASS … IMPLEMENTATION, which SAP generates and does not index.
func implementationLine(source unitSource, line int) bool {
	class := source.declarations().class(source.object.name)
	return class != nil && class.implementation.from.Line == line
}

// defines reports whether a position is where a symbol is declared or implemented.
func defines(source unitSource, y *symbol, at abap.Position) bool {
	if p := source.declarations().procedureAt(at.Line); p != nil && p.identifier.from.Line == at.Line && p.name == y.name {
		return true
	}
	return y.declared != nil && y.declared.identifier.from == at && y.scope.object == source.object
}

var (
	partSuffixes = map[string]string{"definitions": "CCDEF", "implementations": "CCIMP", "macros": "CCMAC", testPart: "CCAU"}
	partLabels   = map[string]string{
		"definitions": "Class-relevant Local Types", "implementations": "Local Types", "macros": "Macros", testPart: "Test Classes",
	}
	sectionPlaces = map[string]struct{ letter, label string }{
		"public": {"U", "Public Section"}, "protected": {"O", "Protected Section"}, "private": {"I", "Private Section"},
	}
)

// poolName is the name of an include of a class or interface.
func poolName(o *object, suffix string) string {
	return o.name + strings.Repeat("=", max(0, 30-len(o.name))) + suffix
}

func mainProgramName(o *object) string {
	switch {
	case o.kind == classKind:
		return poolName(o, "CP")
	case o.kind == interfaceKind:
		return poolName(o, "IP")
	case o.kind == groupKind:
		return groupProgram(o.name)
	case o.kind.inGroup():
		return groupProgram(o.group)
	}
	return o.name
}

func placeOf(source unitSource, line int) place {
	o := source.object
	switch {
	case o.kind != classKind:
		return place{include: o.name}
	case source.part != mainPart:
		return place{include: poolName(o, partSuffixes[source.part]), label: partLabels[source.part]}
	}
	declared := source.declarations()
	if p := declared.procedureAt(line); p != nil {
		return place{
			include: poolName(o, fmt.Sprintf("CM%03d", slices.Index(declared.procedures, p)+1)), label: p.name,
			fragment: "#type=CLAS%2FOM;name=" + url.QueryEscape(p.name), offset: p.block.from.Line - 1,
		}
	}
	in := sectionPlaces["public"]
	if class := declared.class(o.name); class != nil {
		for _, s := range class.sections {
			if s.line <= line {
				in = sectionPlaces[s.visibility]
			}
		}
	}
	return place{include: poolName(o, "C"+in.letter), label: in.label, fragment: "#type=CLAS%2FOS" + in.letter + ";name=" + url.QueryEscape(o.name)}
}

func (u *usage) identifier(fullName string) string {
	return strings.Join([]string{"ABAPFullName", mainProgramName(u.object), u.include, fullName}, ";")
}

// grade tells a use from a class's mention of its own name.
func (u *usage) grade(fullName string) string {
	if globalName(u.object) == fullName {
		return "gradeElement"
	}
	return "gradeDirect"
}
