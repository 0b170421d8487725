package tools_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The repository kites has, in abapGit's layout, the types that the demo's repository lacks.
const (
	kitesRepository = "testdata/kites"
	salesRepository = "../sim/demo/landscape/sales"

	kiteClassFile   = "repo/src/zcl_kite.clas.abap"
	kiteProgramFile = "repo/src/zkite_list.prog.abap"
	kiteProgramXML  = "repo/src/zkite_list.prog.xml"
)

// withRepository has a repository in the folder repo, and an empty system.
func withRepository(t *testing.T, s setup, repository string) *harness {
	t.Helper()
	h := start(t, s)
	must(t, os.CopyFS(filepath.Join(h.workspace, "repo"), os.DirFS(repository)))
	return h
}

func withKiteFiles(t *testing.T) *harness {
	t.Helper()
	return withRepository(t, forImport(true), kitesRepository)
}

func withKitesImported(t *testing.T) *harness {
	t.Helper()
	h := withKiteFiles(t)
	h.call("GitImport", kiteLink()).wantText()
	return h
}

// kiteLink links the folder repo with the package $KITES.
func kiteLink(more ...args) args {
	all := args{"package": "$KITES", "directory": "repo"}
	for _, m := range more {
		maps.Copy(all, m)
	}
	return all
}

func (h *harness) editFile(name, old, with string) {
	h.t.Helper()
	content := h.file(name)
	if !strings.Contains(content, old) {
		h.t.Fatalf("%s lacks %q", name, old)
	}
	h.saveFile(name, strings.ReplaceAll(content, old, with))
}

func (h *harness) removeFile(name string) {
	h.t.Helper()
	must(h.t, os.Remove(filepath.Join(h.workspace, name)))
}

// filesBelow has the content of each file, by its path in the folder.
func filesBelow(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, fsys := map[string]string{}, os.DirFS(folder)
	must(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = fs.ReadFile(fsys, name)
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func (h *harness) filesIn(folder string) map[string]string {
	h.t.Helper()
	return filesBelow(h.t, filepath.Join(h.workspace, folder))
}

func (h *harness) wantFiles(folder string, want map[string]string) {
	h.t.Helper()
	got := h.filesIn(folder)
	if names, wanted := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(names, wanted) {
		h.t.Fatalf("%s has the files\n%q\nwant\n%q", folder, names, wanted)
	}
	for name := range want {
		if got[name] != want[name] {
			h.t.Errorf("%s/%s holds:\n%s\nwant:\n%s", folder, name, got[name], want[name])
		}
	}
}

// wantKitesInSAP expects all of the repository to be active, so that a fresh export gives it back byte for byte.
func (h *harness) wantKitesInSAP() {
	h.t.Helper()
	h.call("GitExport", kiteLink(args{"directory": "fresh"})).wantText().without("draft")
	want := filesBelow(h.t, kitesRepository)
	// The report has a selection screen, and so may have variants.
	want["src/zkite_list.prog.adt"] = strings.TrimPrefix(want["src/zkite_list.prog.xml"], "\uFEFF")
	delete(want, "src/zkite_list.prog.xml")
	want[".abapgit.xml"] = strings.Replace(want[".abapgit.xml"], "  </DATA>",
		"   <IGNORE>\n    <item>/src/zkite_list.prog.**</item>\n   </IGNORE>\n  </DATA>", 1)
	h.wantFiles("fresh", want)
}
