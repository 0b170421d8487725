package abap

import (
	"errors"
	"slices"
	"testing"
)

const program = `CLASS lcl_b DEFINITION DEFERRED.
INTERFACE lif_y LOAD. CLASS zcl_x DEFINITION LOCAL FRIENDS lcl_a.
INTERFACE lif_x. METHODS run. ENDINTERFACE.
CLASS lcl_a DEFINITION.
ENDCLASS.
class lcl_a implementation.
  method lif_x~run.
    method = 'ENDMETHOD.'. " ENDMETHOD.
    DEFINE shut. ENDMETHOD. END-OF-DEFINITION.
  endmethod.
  METHOD sum BY DATABASE PROCEDURE FOR HDB LANGUAGE SQLSCRIPT.
    x = SELECT "a'b" FROM t; -- it's no ENDMETHOD.
    /* nor is this
       ENDMETHOD. */ y = SELECT a || "B" FROM :x; ENDMETHOD.
ENDCLASS.
CLASS lcl_b IMPLEMENTATION.
  METHOD sum. ENDMETHOD.
ENDCLASS.
AT SELECTION-SCREEN OUTPUT.
START-OF-SELECTION.
  LOOP AT t. AT NEW a. ENDAT. ENDLOOP.

FORM unclosed USING a.
  CLEAR a.
MODULE pbo OUTPUT. ENDMODULE.
FUNCTION /abc/f. ENDFUNCTION.
`

func TestBlocks(t *testing.T) {
	type lines struct {
		kind        BlockKind
		name, owner string
		from, to    int
	}
	want := []lines{
		{Interface, "LIF_X", "", 3, 3},
		{ClassDefinition, "LCL_A", "", 4, 5},
		{ClassImplementation, "LCL_A", "", 6, 15},
		{Method, "LIF_X~RUN", "LCL_A", 7, 10},
		{Macro, "SHUT", "", 9, 9},
		{Method, "SUM", "LCL_A", 11, 14},
		{ClassImplementation, "LCL_B", "", 16, 18},
		{Method, "SUM", "LCL_B", 17, 17},
		{Event, "AT SELECTION-SCREEN OUTPUT", "", 19, 19},
		{Event, "START-OF-SELECTION", "", 20, 21},
		{Form, "UNCLOSED", "", 23, 24},
		{Module, "PBO", "", 25, 25},
		{Function, "/ABC/F", "", 26, 26},
	}
	var got []lines
	for _, b := range Blocks(program) {
		got = append(got, lines{b.Kind, b.Name, b.Owner, b.FromLine, b.ToLine})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestFindMethod(t *testing.T) {
	for name, line := range map[string]int{"run": 7, "Lif_X~Run": 7, "lcl_a->run": 7, "lcl_a=>sum": 11, "LCL_B->SUM": 17} {
		if got, err := FindMethod(program, name); err != nil || got.FromLine != line {
			t.Errorf("FindMethod(%q) = %v, %v; want line %d", name, got, err, line)
		}
	}
	if got, err := FindMethod("METHOD i~run. ENDMETHOD. METHOD run. ENDMETHOD.", "run"); err != nil || got.Name != "RUN" {
		t.Errorf("the exact name must win, got %v, %v", got, err)
	}

	_, err := FindMethod(program, "sum")
	if e, ok := errors.AsType[*AmbiguousMethodError](err); !ok || !slices.Equal(e.Candidates, []string{"LCL_A->SUM", "LCL_B->SUM"}) {
		t.Errorf("sum: %v", err)
	}
	_, err = FindMethod(program, "lcl_b->run")
	if e, ok := errors.AsType[*NoMethodError](err); !ok || !slices.Equal(e.Known, []string{"LCL_B->SUM"}) {
		t.Errorf("lcl_b->run: %v", err)
	}
}
