package quality

import (
	"reflect"
	"testing"

	"sap-mcp/internal/adt/runs"
)

func TestDoublesAndAbstractBasesAreNotRunnable(t *testing.T) {
	got := runnableTestClasses("ZA", `
CLASS double DEFINITION FOR TESTING. PUBLIC SECTION. METHODS run. ENDCLASS.
CLASS base DEFINITION ABSTRACT FOR TESTING. PROTECTED SECTION. METHODS one FOR TESTING. ENDCLASS.
CLASS heir DEFINITION INHERITING FROM base FOR TESTING RISK LEVEL DANGEROUS. ENDCLASS.
CLASS plain DEFINITION FOR TESTING. PRIVATE SECTION. METHODS: setup, two FOR TESTING. ENDCLASS.`)
	want := []TestClass{{"ZA", "HEIR", "dangerous", []string{"ONE"}}, {"ZA", "PLAIN", "", []string{"TWO"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCoverageCountsEachStatementOnce(t *testing.T) {
	node := func(name string, executed, total int, parts ...runs.Coverage) runs.Coverage {
		return runs.Coverage{Name: name, Statements: runs.Share{Executed: executed, Total: total}, Parts: parts}
	}
	nodes := []runs.Coverage{node("class", 5, 6, node("whole", 3, 3), node("most", 2, 3)), node("none", 0, 4)}
	if got := TotalCoverage(nodes).Statements; got != (runs.Share{Executed: 5, Total: 10}) {
		t.Errorf("the total is %+v", got)
	}
	if gaps := CoverageGaps(nodes); len(gaps) != 2 || gaps[0].Name != "none" || gaps[1].Name != "most" {
		t.Errorf("the gaps are %+v", gaps)
	}
}
