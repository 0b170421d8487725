package navigation

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
)

// usage is the uses of one symbol in one of the includes in which SAP stores
// an object. A class has one for each section and each method.
type usage struct {
	repo.UnitSource
	repo.Place
	positions []abap.Position
}

// lastName is the name that a full name ends in.
func lastName(fullName string) string { return fullName[strings.LastIndex(fullName, ":")+1:] }

func isGlobal(fullName string) bool { return strings.Count(fullName, `\`) == 1 }

// usages searches the active sources for a symbol.
func usages(r *repo.Store, fullName string) []*usage {
	var usages []*usage
	for _, o := range r.Where(func(o *repo.Object) bool { return o.Kind.HasSource() }) {
		for _, part := range o.PartNames() {
			source := repo.UnitSource{Object: o, Part: part, Revision: o.Source(part, repo.Active)}
			for _, at := range uses(r, source, fullName) {
				p := repo.PlaceOf(source, at.Line)
				if last := len(usages) - 1; last < 0 || usages[last].Object != o || usages[last].Place != p {
					usages = append(usages, &usage{UnitSource: source, Place: p})
				}
				last := usages[len(usages)-1]
				last.positions = append(last.positions, at)
			}
		}
	}
	return usages
}

func uses(r *repo.Store, source repo.UnitSource, fullName string) []abap.Position {
	name, o := lastName(fullName), source.Object
	own := globalName(o) == fullName
	switch {
	case !strings.Contains(source.Upper(), name) || own && o.Kind != repo.ClassKind:
		return nil
	case o.Kind.Language == repo.DDLSource && isGlobal(fullName):
		return abap.FindSymbol(source.Text, name, abap.DDL)
	case o.Kind.Language == repo.DDLSource:
		return nil
	}
	positions := abap.FindSymbol(source.Text, name, abap.ABAP)
	if isGlobal(fullName) {
		return slices.DeleteFunc(positions, func(at abap.Position) bool { return own && implementationLine(source, at.Line) })
	}
	in := scopeOf(r, o, source.Revision)
	return slices.DeleteFunc(positions, func(at abap.Position) bool {
		found := in.symbolAt(source.Revision, at)
		return found == nil || found.fullName != fullName || defines(source, found, at)
	})
}

// implementationLine finds CLASS … IMPLEMENTATION, which SAP generates and does not index.
func implementationLine(source repo.UnitSource, line int) bool {
	class := source.Declarations().Class(source.Object.Name)
	return class != nil && class.Implementation.From.Line == line
}

// defines reports whether a position is where a symbol is declared or implemented.
func defines(source repo.UnitSource, y *symbol, at abap.Position) bool {
	if p := source.Declarations().ProcedureAt(at.Line); p != nil && p.Identifier.From.Line == at.Line && p.Name == y.name {
		return true
	}
	return y.declared != nil && y.declared.Identifier.From == at && y.scope.object == source.Object
}

func (u *usage) identifier(fullName string) string {
	return strings.Join([]string{"ABAPFullName", repo.MainProgramName(u.Object), u.Include, fullName}, ";")
}

// grade tells a use from a class's mention of its own name.
func (u *usage) grade(fullName string) string {
	if globalName(u.Object) == fullName {
		return "gradeElement"
	}
	return "gradeDirect"
}
