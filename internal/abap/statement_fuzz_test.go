package abap

import (
	"reflect"
	"strings"
	"testing"
)

// Every token of code is in a statement, and no kind of line end changes one.
func FuzzStatementsKeepAllCode(f *testing.F) {
	f.Add("DATA: a, b TYPE i. \" c\n* d\nf( a, b ) ##P[.]. x = |{ 'a.' }|")
	f.Add("METHOD m BY DATABASE PROCEDURE.\n select a.b; -- c\nENDMETHOD. EXEC SQL.\n x. ENDEXEC.")
	f.Fuzz(func(t *testing.T, source string) {
		found, kept := Statements(source), map[Token]bool{}
		for _, statement := range found {
			for i, token := range statement.Tokens {
				if kept[token] = true; !token.isCode() || token.Text == "." || i > 0 && token.Offset < statement.Tokens[i-1].End() {
					t.Fatalf("%+v does not belong in %+v", token, statement)
				}
			}
		}
		scanner := newScanner(source, ABAP)
		for token := range scanner.tokens {
			divides := token.Text == "." || token.Text == "," || token.Text == ":"
			if !kept[token] && token.isCode() && !divides && !scanner.inNativeSQL() {
				t.Fatalf("no statement has %+v", token)
			}
		}
		if strings.Contains(source, "\r") {
			return
		}
		if lf, crlf := outlineOf(found), outlineOf(Statements(strings.ReplaceAll(source, "\n", "\r\n"))); !reflect.DeepEqual(lf, crlf) {
			t.Fatalf("with LF: %+v\nwith CRLF: %+v", lf, crlf)
		}
	})
}

type statementOutline struct {
	words         []string
	line, endLine int
}

func outlineOf(statements []Statement) (outlines []statementOutline) {
	for _, s := range statements {
		outlines = append(outlines, statementOutline{s.Words(), s.Line, s.EndLine})
	}
	return outlines
}
