package gate

import (
	"strings"
	"testing"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func TestOnlyArgumentsEscapeTheJournal(t *testing.T) {
	t.Parallel()
	const arguments = "REPORT zargs.\r\n*@MCP MAX 1\r\n\r\n"
	program := object.Object{Type: object.Program, Name: "ZARGS"}
	if !HoldsOnlyArguments(program, arguments) {
		t.Error("arguments are not recognised")
	}
	for name, c := range map[string]struct{ pkg, before, after string }{
		"a transportable program": {"ZSALES", arguments, arguments},
		"code is lost":            {"$TMP", arguments + "WRITE 1.", arguments},
		"a comment is lost":       {"$TMP", "* mine\n" + arguments, arguments},
		"code is added":           {"$TMP", arguments, "REPORT zargs. WRITE 1."},
		"a mark that is code":     {"$TMP", arguments, arguments + " *@MCP MAX 1."},
	} {
		lock := &Lock{permit: &Permit{Metadata: adt.Metadata{Object: program, Package: c.pkg}}}
		if err := lock.SaveArguments(t.Context(), &adt.Source{Text: c.before}, c.after); err == nil || !strings.Contains(err.Error(),
			"journaled") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
