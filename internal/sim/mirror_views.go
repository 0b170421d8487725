package sim

import (
	"regexp"
	"slices"
	"strings"
)

// viewMirrors tell what a name in a query stands for. No classic view has a
// definition here, so DD26S is empty unless a table of that name is added.
var viewMirrors = []mirror{
	{"DD26S", 3, []string{"viewname char(30)", "as4local char(1)", "tabpos numc(4)", "tabname char(30)"}, func(*System) [][]string { return nil }},
	{"DDLDEPENDENCY", 4, []string{"ddlname char(40)", "objectname char(40)", "state char(1)", "objecttype char(4)"}, (*System).dependencyRows},
	{"DDDDLSRC", 2, []string{"ddlname char(40)", "as4local char(1)", "parentname char(40)"}, (*System).definitionRows},
}

var (
	definedEntity  = regexp.MustCompile(`(?m)^\s*(?:DEFINE\s+)?(?:ROOT\s+)?(?:VIEW|TABLE\s+FUNCTION|HIERARCHY|CUSTOM|ABSTRACT)(?:\s+ENTITY)?\s+([\w/]+)`)
	definedSQLView = regexp.MustCompile(`SQLVIEWNAME\s*:\s*'([^']+)'`)
	extendedEntity = regexp.MustCompile(`(?m)^\s*EXTEND\s+VIEW(?:\s+ENTITY)?\s+([\w/]+)`)
)

func (s *System) activeDefinitions() []*object {
	return s.repo.where(func(o *object) bool { return o.kind.name == "DDLS" && o.parts[mainPart].active != nil })
}

func (o *object) nameAfter(words *regexp.Regexp) string {
	if match := words.FindStringSubmatch(strings.ToUpper(o.parts[mainPart].active.text)); match != nil {
		return match[1]
	}
	return ""
}

func (s *System) dependencyRows() (rows [][]string) {
	for _, o := range s.activeDefinitions() {
		rows = append(rows, []string{o.name, o.nameAfter(definedEntity), "A", "STOB"}, []string{o.name, o.nameAfter(definedSQLView), "A", "VIEW"})
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func (s *System) definitionRows() (rows [][]string) {
	for _, o := range s.activeDefinitions() {
		rows = append(rows, []string{o.name, "A", o.nameAfter(extendedEntity)})
	}
	return rows
}

// withTableDirectory adds DD02L, which lists the other mirrors too.
func withTableDirectory(standard []mirror) []mirror {
	return append(standard, mirror{"DD02L", 2, []string{"tabname char(30)", "as4local char(1)", "tabclass char(8)"}, func(s *System) [][]string {
		rows := [][]string{{"DD02L", "A", "TRANSP"}}
		for _, m := range standard {
			rows = append(rows, []string{m.name, "A", "TRANSP"})
		}
		classes := map[string]string{tableKind.adtType: "TRANSP", structureKind.adtType: "INTTAB", "VIEW/DV": "VIEW"}
		for _, o := range s.repo.where(func(o *object) bool { return classes[o.kind.adtType] != "" }) {
			if o.parts[mainPart].active != nil || o.kind.name == "VIEW" {
				rows = append(rows, []string{o.name, "A", classes[o.kind.adtType]})
			}
		}
		return rows
	}})
}
