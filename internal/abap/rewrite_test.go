package abap_test

import (
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/abap"
)

func TestReplaceMethod(t *testing.T) {
	t.Parallel()
	const head, tail = "CLASS a IMPLEMENTATION.\n", "\n  METHOD other.\n  ENDMETHOD.\nENDCLASS.\n"
	const run = "  METHOD zif_x~run.\n    old( ).\n  ENDMETHOD. \" run"
	for _, c := range []struct{ name, old, text, want string }{
		{"body", run, "    new( ).\n", "  METHOD zif_x~run.\n    new( ).\n  ENDMETHOD. \" run"},
		{"whole", run, "METHOD zif_x~run.\n  new( ).\nENDMETHOD.", "  METHOD zif_x~run.\n  new( ).\nENDMETHOD. \" run"},
		{"as read", run, run + "\n", run},
		{"keywords in literals", run, "x = 'ENDMETHOD.'.", "  METHOD zif_x~run.\nx = 'ENDMETHOD.'.\n  ENDMETHOD. \" run"},
		{"comment on a shared line", "METHOD b. ENDMETHOD. METHOD run. ENDMETHOD.", "* c\nMETHOD run. ENDMETHOD.", "METHOD b. ENDMETHOD. \n* c\nMETHOD run. ENDMETHOD."},
		{"body on a shared line", "METHOD b. ENDMETHOD. METHOD run. ENDMETHOD.", "a( ).", "METHOD b. ENDMETHOD. METHOD run.\na( ).\nENDMETHOD."},
		{"shared line", "METHOD run. a( ). ENDMETHOD. METHOD b. ENDMETHOD.", "METHOD run. ENDMETHOD. \" c", "METHOD run. ENDMETHOD. \" c\n METHOD b. ENDMETHOD."},
	} {
		if got, err := abap.ReplaceMethod(head+c.old+tail, "run", c.text); err != nil || got != head+c.want+tail {
			t.Errorf("%s: %v\n%s", c.name, err, got)
		}
	}
	for text, want := range map[string]string{
		"METHOD other.\nENDMETHOD.": "holds method OTHER",
		head + run + tail:           "alone",
		"METHOD zif_x~run.\na( ).":  "no ENDMETHOD",
		"a( ).\nENDMETHOD.":         "without METHOD",
	} {
		if _, err := abap.ReplaceMethod(head+run+tail, "run", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestRename(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		source, want string
		after        []string
	}{
		{"za=>run( ZA_B ). \" za\nx = |za { ZA=>c }|. y = 'ZA'.", "zb=>run( ZA_B ). \" za\nx = |za { ZB=>c }|. y = 'ZA'.", nil},
		{"REPORT za MESSAGE-ID za.", "REPORT zb MESSAGE-ID za.", []string{"REPORT"}},
		{"FUNCTION za. CALL FUNCTION 'ZA'.", "FUNCTION zb. CALL FUNCTION 'ZB'.", []string{"FUNCTION"}},
	} {
		if got := abap.Rename(c.source, "ZA", "ZB", abap.ABAP, c.after...); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestFunctionParameters(t *testing.T) {
	t.Parallel()
	got := abap.FunctionParameters(`FUNCTION z_f
  IMPORTING VALUE(iv_a) TYPE c DEFAULT 'X' io_b TYPE REF TO zcl_b OPTIONAL !iv_c LIKE sy-datum
  EXPORTING REFERENCE(et_d) TYPE ANY TABLE ev_e TYPE ANY ##ADT_PARAMETER_UNTYPED
  TABLES t_f TYPE STANDARD TABLE t_g STRUCTURE t001
  EXCEPTIONS not_found.
ENDFUNCTION.`)
	if want := strings.Fields("IV_A IO_B IV_C ET_D EV_E T_F T_G NOT_FOUND"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
