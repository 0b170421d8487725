package sapmcp_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const internalPrefix = "sap-mcp/internal/"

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

func TestImportsPointDownTheDocumentedTable(t *testing.T) {
	t.Parallel()
	packages, table := readPackages(t), documentedPackages(t)
	row := func(name string) int {
		top, _, _ := strings.Cut(name, "/")
		return slices.Index(table, top)
	}
	for name, pkg := range packages {
		if row(name) < 0 {
			t.Errorf("%s is missing from the table in docs/architecture.md", name)
		}
		for imported, at := range pkg.imports {
			if row(imported) < row(name) {
				t.Errorf("%s: %s imports %s, which is not below it in docs/architecture.md", at, name, imported)
			}
		}
	}
	for _, name := range table {
		if _, exists := packages[name]; !exists {
			t.Errorf("docs/architecture.md lists %s, which does not exist", name)
		}
	}
}

func documentedPackages(t *testing.T) (names []string) {
	t.Helper()
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(section, -1) {
		names = append(names, row[1])
	}
	return names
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
