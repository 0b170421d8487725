package sapmcp_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internalPrefix = "sap-mcp/internal/"

// layers lists the packages under internal. Each may import only those of later rows.
var layers = [][]string{
	{"adt/adttest"}, // for tests alone, as is recordings
	{"cli", "recordings"},
	{"sim/demo"},
	{"sim"},
	{"sim/loader"},
	{"sim/activation", "sim/dictionary", "sim/preview", "sim/runs"},
	{"sim/writing"},
	{"sim/checks", "sim/dumps", "sim/navigation", "sim/reading", "sim/traces", "sim/transports"},
	{"sim/repo"},
	{"sim/data", "sim/sqldb", "sim/syntax", "sim/web"},
	{"server", "admin"},
	{"doctor"},
	{"tools"},
	{"toolkit"},
	{"landscape"},
	{"run/report", "gitsync"},
	{"debug", "run", "filesync", "texts", "compare", "quality"},
	{"change", "find", "transport", "diagnose"},
	{"source"},
	{"preview"},
	{"gate", "workspace"},
	{"store", "policy", "abapgit"},
	{"adt/debugger"},
	{"adt"},
	{"adt/documents", "adt/dumps", "adt/traces"},
	{"adt/runs"},
	{"adt/wire"},
	{"icf", "object"},
	{"abapsql", "dictionary"},
	{"abap"},
	{"config"},
	{"parallel", "bom"},
	{"panics"},
}

// reserved lists the packages and names that only some packages may use. Together they leave
// one way to change an SAP system: through the gate. What adt may use, its areas may too.
var reserved = map[string][]string{
	"icf.Client":             {"adt", "gate", "debug", "landscape", "source", "diagnose", "doctor"},
	"icf.Request":            {"adt"},
	"adt/traces.NewTracer":   {"diagnose"},
	"adt.NewWriter":          {"gate"},
	"adt/runs.NewRunner":     {"debug"},
	"adt/debugger.NewClient": {"debug"},
	"adt/wire":               {"adt"},
}

func TestImportsPointDownward(t *testing.T) {
	t.Parallel()
	for name, pkg := range readPackages(t) {
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer: add it to the table here and in docs/architecture.md", name)
			continue
		}
		for imported, at := range pkg.imports {
			if below := layerOf(imported); below >= 0 && below <= layerOf(name) {
				t.Errorf("%s: %s imports %s, which is not below it", at, name, imported)
			}
		}
	}
}

// A simulator that shared the client's code would share its mistakes.
func TestSimulatorIsIndependentOfTheClient(t *testing.T) {
	t.Parallel()
	packages := readPackages(t)
	for name := range packages {
		if name != "sim" && !strings.HasPrefix(name, "sim/") {
			continue
		}
		reached := []string{name}
		for i := 0; i < len(reached); i++ {
			for imported, at := range packages[reached[i]].imports {
				if top, _, _ := strings.Cut(imported, "/"); !slices.Contains([]string{"sim", "abap", "panics"}, top) {
					t.Errorf("%s: %s depends on %s", at, name, imported)
				} else if !slices.Contains(reached, imported) {
					reached = append(reached, imported)
				}
			}
		}
	}
}

func TestChangesCannotBypassTheGate(t *testing.T) {
	t.Parallel()
	unseen := maps.Clone(reserved)
	for name, pkg := range readPackages(t) {
		used := maps.Clone(pkg.imports)
		maps.Copy(used, pkg.names)
		for thing, allowed := range reserved {
			at, uses := used[thing]
			if !uses {
				continue
			}
			delete(unseen, thing)
			if !slices.Contains(allowed, name) && (!strings.HasPrefix(name, "adt/") || !slices.Contains(allowed, "adt")) {
				t.Errorf("%s: %s uses %s, which is reserved for %s", at, name, thing, strings.Join(allowed, ", "))
			}
		}
	}
	for thing := range unseen {
		t.Errorf("nothing uses %s: if it was renamed, reserve the new name", thing)
	}
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

// dependencies holds what one package takes from the others, each with a place where it does.
type dependencies struct {
	imports map[string]token.Position // such as "icf"
	names   map[string]token.Position // such as "icf.Request"
}

// readPackages parses the files for every operating system, and leaves tests out.
func readPackages(t *testing.T) map[string]dependencies {
	t.Helper()
	packages := map[string]dependencies{}
	files := token.NewFileSet()
	err := filepath.WalkDir("internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		pkg := strings.TrimPrefix(path.Dir(filepath.ToSlash(name)), "internal/")
		if _, known := packages[pkg]; !known {
			packages[pkg] = dependencies{map[string]token.Position{}, map[string]token.Position{}}
		}
		packages[pkg].add(files, file)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func (d dependencies) add(files *token.FileSet, file *ast.File) {
	byLocalName := map[string]string{}
	for _, spec := range file.Imports {
		imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), internalPrefix)
		if !ours {
			continue
		}
		d.imports[imported] = files.Position(spec.Pos())
		if spec.Name != nil {
			byLocalName[spec.Name.Name] = imported
		} else {
			byLocalName[path.Base(imported)] = imported
		}
	}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if local, ok := selector.X.(*ast.Ident); ok && byLocalName[local.Name] != "" {
				d.names[byLocalName[local.Name]+"."+selector.Sel.Name] = files.Position(selector.Pos())
			}
		}
	}
}
