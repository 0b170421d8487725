package checks

import (
	"fmt"
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
)

const (
	defaultVariant = "DEFAULT"
	systemVariant  = "ZSTANDARD"
)

// atcCheck is one of the simulator's own few checks. SAP has hundreds.
type atcCheck struct {
	priority               int
	title, messageID, text string
	finds                  func(st abap.Statement, inLoop bool) bool
}

type atcFinding struct {
	*atcCheck
	location string
}

var (
	breakPointCheck = &atcCheck{1, "Critical statements", "BREAK", "BREAK-POINT in productive code", func(st abap.Statement, _ bool) bool {
		return st.Keyword() == "BREAK-POINT"
	}}
	loopCheck = &atcCheck{2, "Database access in loops", "LOOP", "SELECT inside a loop", func(st abap.Statement, inLoop bool) bool {
		return inLoop && st.Keyword() == "SELECT"
	}}
	allColumnsCheck = &atcCheck{3, "Selected columns", "STAR", "SELECT * reads every column", func(st abap.Statement, _ bool) bool {
		return st.StartsWith("SELECT *") || st.StartsWith("SELECT SINGLE *")
	}}

	checkVariants = map[string][]*atcCheck{
		defaultVariant:   {breakPointCheck},
		"PERFORMANCE_DB": {loopCheck, allColumnsCheck},
		systemVariant:    {breakPointCheck, loopCheck, allColumnsCheck},
	}
)

func (s *Checker) atcFindings(o *repo.Object, checks []*atcCheck) []atcFinding {
	var findings []atcFinding
	for _, source := range s.Objects.CompilationUnit(o, repo.Active, nil) {
		if source.Object.Kind.Language != repo.ABAPSource || source.Version != repo.Active {
			continue
		}
		loops := 0
		for _, st := range source.Statements() {
			switch opens, _, closes := syntax.BlockRole(st); {
			case slices.Contains([]string{"LOOP", "DO", "WHILE"}, opens):
				loops++
			case slices.Contains([]string{"LOOP", "DO", "WHILE"}, closes):
				loops--
			}
			for _, check := range checks {
				if check.finds(st, loops > 0) {
					findings = append(findings, atcFinding{check, fmt.Sprintf("%s#start=%d,0", s.PartURI(source.Object, source.Part), st.Line)})
				}
			}
		}
	}
	return findings
}
