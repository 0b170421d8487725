package abapgit_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"sap-mcp/internal/abapgit"
)

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func sideFile(values string) string {
	return "\uFEFF<abapGit><abap><values>" + values + "</values></abap></abapGit>"
}

func settings(logic string) string {
	return "<abap><values><DATA><STARTING_FOLDER>/src/</STARTING_FOLDER><FOLDER_LOGIC>" + logic + "</FOLDER_LOGIC></DATA></values></abap>"
}

func TestFoldersNamePackages(t *testing.T) {
	for logic, want := range map[string]string{"PREFIX": "ZK_UI_WEB", "MIXED": "ZK_WEB", "FULL": "WEB"} {
		inventory, err := inspect(folder(map[string]string{
			".abapgit.xml": settings(logic), "zoutside.prog.abap": "", "src/notes.txt": "",
			"src/ui/web/package.devc.xml": sideFile("<DEVC><CTEXT>Web</CTEXT></DEVC>"),
		}))
		if err != nil {
			t.Fatal(err)
		}
		got := inventory.Packages[2]
		if got.Name != want || got.Description != "Web" || len(inventory.Items) > 0 ||
			!slices.Equal(inventory.Unplaced, []string{"src/notes.txt"}) {
			t.Errorf("%s: %+v; want package %s, no objects and one stray file", logic, inventory, want)
		}
	}
}

func inspect(fsys fstest.MapFS) (abapgit.Inventory, error) {
	stated, err := abapgit.ReadSettings(fsys)
	if err != nil {
		return abapgit.Inventory{}, err
	}
	return abapgit.Inspect(fsys, stated, "zk", nil)
}

func TestBadFilesAreNamed(t *testing.T) {
	for name, content := range map[string]string{"zbad.prog.abap": "* Pr\xfcfung", "zbad.prog.xml": "<abapGit><abap>"} {
		files := map[string]string{".abapgit.xml": settings("PREFIX"), "src/zbad.prog.abap": "", "src/zbad.prog.xml": sideFile("")}
		files["src/"+name] = content
		inventory, err := inspect(folder(files))
		if err = errors.Join(append(inventory.Faults, err)...); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v; want an error that names the file", name, err)
		}
	}
}

func TestFileNamesRoundTrip(t *testing.T) {
	for base, want := range map[string]abapgit.FileName{
		"#kite#cl_a.clas.testclasses.abap": {Name: "/KITE/CL_A", Type: "CLAS", Extra: "testclasses", Extension: "abap"},
		"z%3dx%2ey.w3mi.data.png":          {Name: "Z=X.Y", Type: "W3MI", Extra: "data", Extension: "png"},
	} {
		if got, ok := abapgit.ParseFileName(base); !ok || got != want || got.String() != base {
			t.Errorf("%s: %+v, %v, written as %s", base, got, ok, got)
		}
	}
}
