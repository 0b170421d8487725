package preview

import (
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
)

var screenTable = mirror{"D020S", 2, []string{"prog char(40)", "dnum char(4)", "type char(1)"}, (*previewer).screenRows}

// indexTable has no rows, since nothing here makes an index.
var indexTable = mirror{"DD12V", 2, []string{"sqltab char(30)", "indexname char(3)", "isextind char(1)"}, func(*previewer) [][]string { return nil }}

// screenRows gives each program the selection screens that its active source defines, and the other screens that it calls.
func (s *previewer) screenRows() (rows [][]string) {
	for _, o := range s.Objects.Where(func(o *repo.Object) bool { return o.Kind == repo.ProgramKind || o.Kind == repo.GroupKind }) {
		name, types := o.Name, map[string]string{}
		if at := strings.LastIndex(name, "/") + 1; o.Kind == repo.GroupKind {
			name = name[:at] + "SAPL" + name[at:]
		}
		for _, source := range s.Objects.CompilationUnit(o, repo.Active, nil) {
			for _, statement := range source.Statements() {
				addScreen(types, statement)
			}
		}
		for number, screenType := range types {
			rows = append(rows, []string{name, number, screenType})
		}
	}
	return rows
}

func addScreen(types map[string]string, statement abap.Statement) {
	words := statement.Words()
	at := slices.Index(words, "SCREEN") + 1
	number := ""
	if at > 0 && at < len(words) && strings.Trim(words[at], "0123456789") == "" {
		number = fmt.Sprintf("%04s", words[at])
	}
	switch {
	case statement.StartsWith("PARAMETERS") || statement.StartsWith("SELECT-OPTIONS"):
		types["1000"] = "S"
	case number != "" && statement.StartsWith("SELECTION-SCREEN"):
		types[number] = "S"
	case number != "" && statement.StartsWith("CALL", "SCREEN") && types[number] == "":
		types[number] = ""
	}
}
