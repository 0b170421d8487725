package abapgit_test

import (
	"strings"
	"testing"
	"unicode"

	"sap-mcp/internal/abapgit"
)

// A name that is understood is written as one file name that means the same.
func FuzzFileNameSurvivesWriting(f *testing.F) {
	f.Add("#acme#cl_x.clas.testclasses.abap")
	f.Add("z%3d%2e.fugr.#acme#lzu01.xml")
	f.Add("ZI_X.DDLS.asddls")
	f.Fuzz(func(t *testing.T, base string) {
		name, ok := abapgit.ParseFileName(base)
		// SAP's names are ASCII, and other letters need not survive a change of case.
		foreign := strings.ContainsFunc(base+name.Name, func(r rune) bool { return r > unicode.MaxASCII })
		if !ok || foreign || strings.ContainsAny(base, `/\`) {
			return
		}
		written := name.String()
		if again, ok := abapgit.ParseFileName(written); !ok || again != name || strings.ContainsAny(written, `/\`) {
			t.Fatalf("%+v is written as %q, which reads as %+v", name, written, again)
		}
		if name.IsSource() && name.Extension == "" {
			t.Fatalf("%q passes for a source", base)
		}
	})
}

func TestOddFileNames(t *testing.T) {
	for base, want := range map[string]string{
		"notes.json.":     "", // would pass for the source of an unknown type
		"z.prog.a#b":      "",
		"z%5cx.prog.abap": "z%5cx.prog.abap",
	} {
		if name, ok := abapgit.ParseFileName(base); ok != (want != "") || ok && name.String() != want {
			t.Errorf("%s: %v, written as %s", base, ok, name)
		}
	}
}
