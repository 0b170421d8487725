package preview

import (
	"regexp"
	"slices"
	"strings"

	"sap-mcp/internal/sim/repo"
)

// viewMirrors tell what a name in a query stands for. No classic view has a
// definition here, so DD26S is empty unless a table of that name is added.
var viewMirrors = []mirror{
	{"DD26S", 3, []string{"viewname char(30)", "as4local char(1)", "tabpos numc(4)", "tabname char(30)"}, func(*previewer) [][]string { return nil }},
	{"DDLDEPENDENCY", 4, []string{"ddlname char(40)", "objectname char(40)", "state char(1)", "objecttype char(4)"}, (*previewer).dependencyRows},
	{"DDDDLSRC", 2, []string{"ddlname char(40)", "as4local char(1)", "parentname char(40)"}, (*previewer).definitionRows},
}

var (
	definedEntity  = regexp.MustCompile(`(?m)^\s*(?:DEFINE\s+)?(?:ROOT\s+)?(?:VIEW|TABLE\s+FUNCTION|HIERARCHY|CUSTOM|ABSTRACT)(?:\s+ENTITY)?\s+([\w/]+)`)
	definedSQLView = regexp.MustCompile(`SQLVIEWNAME\s*:\s*'([^']+)'`)
	extendedEntity = regexp.MustCompile(`(?m)^\s*EXTEND\s+VIEW(?:\s+ENTITY)?\s+([\w/]+)`)
)

func (s *previewer) activeDefinitions() []*repo.Object {
	return s.Objects.Where(func(o *repo.Object) bool { return o.Kind.Name == "DDLS" && o.Parts[repo.MainPart].Active != nil })
}

func nameAfter(o *repo.Object, words *regexp.Regexp) string {
	if match := words.FindStringSubmatch(strings.ToUpper(o.Parts[repo.MainPart].Active.Text)); match != nil {
		return match[1]
	}
	return ""
}

func (s *previewer) dependencyRows() (rows [][]string) {
	for _, o := range s.activeDefinitions() {
		rows = append(rows, []string{o.Name, nameAfter(o, definedEntity), "A", "STOB"}, []string{o.Name, nameAfter(o, definedSQLView), "A", "VIEW"})
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func (s *previewer) definitionRows() (rows [][]string) {
	for _, o := range s.activeDefinitions() {
		rows = append(rows, []string{o.Name, "A", nameAfter(o, extendedEntity)})
	}
	return rows
}

// withTableDirectory adds DD02L, which lists the other mirrors too.
func withTableDirectory(standard []mirror) []mirror {
	return append(standard, mirror{"DD02L", 2, []string{"tabname char(30)", "as4local char(1)", "tabclass char(8)"}, func(s *previewer) [][]string {
		rows := [][]string{{"DD02L", "A", "TRANSP"}}
		for _, m := range standard {
			rows = append(rows, []string{m.name, "A", "TRANSP"})
		}
		classes := map[string]string{repo.TableKind.ADTType: "TRANSP", repo.StructureKind.ADTType: "INTTAB", "VIEW/DV": "VIEW"}
		for _, o := range s.Objects.Where(func(o *repo.Object) bool { return classes[o.Kind.ADTType] != "" }) {
			if o.Parts[repo.MainPart].Active != nil || o.Kind.Name == "VIEW" {
				rows = append(rows, []string{o.Name, "A", classes[o.Kind.ADTType]})
			}
		}
		return rows
	}})
}
