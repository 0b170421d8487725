package navigation

import (
	"slices"
	"strings"
	"sync"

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

// usages searches the active sources of the wanted objects for a symbol.
func usages(r *repo.Store, fullName string, wanted func(*repo.Object) bool) []*usage {
	var usages []*usage
	for _, o := range r.Where(func(o *repo.Object) bool { return o.Kind.HasSource() && wanted(o) }) {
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
	case !strings.Contains(source.Upper(), name) && name != "CONSTRUCTOR" || own && o.Kind != repo.ClassKind:
		return nil
	case o.Kind.Language == repo.DDLSource && isGlobal(fullName):
		return abap.FindSymbol(source.Text, name, abap.DDL)
	case o.Kind.Language == repo.DDLSource:
		return nil
	}
	if isGlobal(fullName) {
		positions := abap.FindSymbol(source.Text, name, abap.ABAP)
		return slices.DeleteFunc(positions, func(at abap.Position) bool {
			return own && implementationLine(source, at.Line) || strings.HasPrefix(fullName, `\PR:`) && !namesProgram(source, at)
		})
	}
	var positions []abap.Position
	for _, m := range mentions(r, source, fullName) {
		if !defines(source, m.symbol, m.Position) && !declaresAlias(source, m) {
			positions = append(positions, m.Position)
		}
	}
	return positions
}

// mention is a place that stands for a symbol.
type mention struct {
	abap.Position
	symbol  *symbol
	keyword string // of its statement
}

// mentions also has, for a constructor, the places that create an object.
func mentions(r *repo.Store, source repo.UnitSource, fullName string) (found []mention) {
	name := lastName(fullName)
	in := sync.OnceValue(func() *scope { return scopeOf(r, source.Object, source.Revision) })
	for _, st := range source.Statements() {
		for i, t := range st.Tokens {
			var y *symbol
			switch {
			case len(t.Text) == len(name) && t.Is(name):
				y = in().at(source.Revision, t.Line).resolveAt(st.Tokens, i)
			case name == "CONSTRUCTOR" && creates(st.Tokens, i):
				y = in().at(source.Revision, t.Line).constructorAt(st.Tokens, i)
			}
			if y != nil && y.indexName() == fullName {
				found = append(found, mention{abap.Position{Line: t.Line, Column: t.Column}, y, st.Keyword()})
			}
		}
	}
	// The parts of a chain share their first tokens.
	return slices.CompactFunc(found, func(a, b mention) bool { return a.Position == b.Position })
}

// namesProgram tells a program from a message class or a table of its name.
func namesProgram(source repo.UnitSource, at abap.Position) bool {
	tokens, i := tokenAt(source.Revision, at)
	return i > 0 && (isOneOf(tokens[0], "SUBMIT", "INCLUDE", "PERFORM") || tokens[i-1].Is("PROGRAM"))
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

func declaresAlias(source repo.UnitSource, m mention) bool {
	if m.keyword != "ALIASES" {
		return false
	}
	_, i := tokenAt(source.Revision, m.Position)
	return i == 1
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
