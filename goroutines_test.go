package sapmcp_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// startsGoroutine names the functions and methods that run their last argument on a goroutine of its own.
var startsGoroutine = []string{"Go", "TryGo", "AfterFunc", "DoChan", "SetFinalizer"}

func TestNoPanicCanEndTheProcess(t *testing.T) {
	t.Parallel()
	files := token.NewFileSet()
	err := filepath.WalkDir("internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "panics" {
			return err
		}
		for node := range ast.Preorder(file) {
			if isBareGoroutine(node) {
				t.Errorf("%s: a panic here would end the process: use panics.Go, panics.Logged or panics.Catch", files.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func isBareGoroutine(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GoStmt:
		return true
	case *ast.CallExpr:
		callee, ok := node.Fun.(*ast.SelectorExpr)
		return ok && slices.Contains(startsGoroutine, callee.Sel.Name) && !calls(node, "panics.Go") &&
			len(node.Args) > 0 && !isContained(node.Args[len(node.Args)-1])
	}
	return false
}

// isContained accepts panics.Logged(…), a function that is one call of panics.Catch, and a context's cancel function.
func isContained(work ast.Expr) bool {
	switch work := work.(type) {
	case *ast.Ident:
		return work.Name == "cancel" || work.Name == "stop"
	case *ast.FuncLit:
		if len(work.Body.List) != 1 {
			return false
		}
		switch only := work.Body.List[0].(type) {
		case *ast.AssignStmt:
			return calls(only.Rhs[0], "panics.Catch")
		case *ast.ReturnStmt:
			return len(only.Results) == 1 && calls(only.Results[0], "panics.Catch")
		}
	}
	return calls(work, "panics.Logged")
}

func calls(expr ast.Expr, function string) bool {
	call, ok := expr.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == function
}
