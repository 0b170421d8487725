package abapgit

import (
	"strings"
	"testing"
)

func TestModuleKeepsItsAuthorsComments(t *testing.T) {
	module := function{Name: "Z_F", Tables: []parameter{{Name: "ROWS"}}}
	text, ok := cutModule("FUNCTION z_f.\n*\"----\n*\"  TABLES ROWS\n*\"----\n*\" mine\nENDFUNCTION.\n")
	want := "FUNCTION z_f\n  TABLES\n    rows TYPE STANDARD TABLE ##ADT_PARAMETER_UNTYPED.\n*\" mine\nENDFUNCTION.\n"
	if got := text.inADTForm(module); !ok || got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableShowsOnlyItsOwnFields(t *testing.T) {
	got := tableSource("ZS", sideFile{Fields: []tableField{
		{Name: ".INCLU-_A", Included: "ZT"},
		{Name: "INCLUDED_A", NamedType: "ZE", IncludeDepth: 1},
		{Name: "OWN", NamedType: "ZU"},
		{Name: "NESTED", NamedType: "ZE", NestingDepth: 1},
		{Name: ".INCLU--AP", Included: "ZAPPEND"},
	}})
	if want := "{\n\n  include zt with suffix _a;\n  own : zu;\n\n}\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}
