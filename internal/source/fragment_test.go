package source

import (
	"fmt"
	"strings"
	"testing"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func TestSelectorsNarrowOneAfterAnother(t *testing.T) {
	src := adt.Source{
		Part: object.Object{Type: object.Class, Name: "ZCL_X"}.Main(),
		Text: "CLASS zcl_x IMPLEMENTATION.\nMETHOD a.\nx = 1.\nENDMETHOD.\nMETHOD b.\n* x = 1\nx = 1.\nENDMETHOD.\nENDCLASS.",
	}
	for in, want := range map[Selection]string{
		{}:                             "lines 1-9.",
		{Method: "b"}:                  "lines 5-8.",
		{Method: "b", Around: "x = 1"}: "lines 7-7.",
		{Method: "b", Around: "x = 1", ContextLines: 9}: "lines 5-8.",
		{From: 8, To: 99}:      "lines 8-9.",
		{From: 10}:             "has 9 lines",
		{From: 3, To: 2}:       "to_line 2 is before",
		{Method: "a", From: 6}: "outside the method",
		{Method: "c"}:          "the methods are A, B",
	} {
		f, err := Select(src, in)
		got := fmt.Sprintf("lines %d-%d.", f.From, f.To)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", in, got, want)
		}
	}
}
