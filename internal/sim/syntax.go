package sim

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
)

// finding is a syntax error.
type finding struct {
	at   span
	text string
}

// closers maps a keyword that opens a block to the one that ends it. SELECT is
// absent: only its grammar tells whether it loops.
var closers = map[string]string{
	"IF": "ENDIF", "CASE": "ENDCASE", "DO": "ENDDO", "WHILE": "ENDWHILE", "LOOP": "ENDLOOP", "TRY": "ENDTRY",
	"CLASS": "ENDCLASS", "INTERFACE": "ENDINTERFACE", "METHOD": "ENDMETHOD",
	"FORM": "ENDFORM", "FUNCTION": "ENDFUNCTION", "MODULE": "ENDMODULE", "DEFINE": "END-OF-DEFINITION",
}

// branches maps a keyword that divides a block to the one that opened it.
var branches = map[string]string{"ELSE": "IF", "ELSEIF": "IF", "WHEN": "CASE", "CATCH": "TRY", "CLEANUP": "TRY"}

// blockRole says what a statement does to the block structure: it opens,
// divides or closes a block, which is named by its opening keyword.
func blockRole(st abap.Statement) (opens, divides, closes string) {
	keyword := st.Keyword()
	switch {
	case keyword == "CLASS" || keyword == "INTERFACE":
		if opensDefinition(st) || slices.Contains(st.Words(), "IMPLEMENTATION") {
			return keyword, "", ""
		}
	case closers[keyword] != "":
		return keyword, "", ""
	case keyword == "END-OF-DEFINITION":
		return "", "", "DEFINE"
	case strings.HasPrefix(keyword, "END") && closers[keyword[3:]] == keyword:
		return "", "", keyword[3:]
	case keyword != "CATCH" || !st.StartsWith("CATCH SYSTEM-EXCEPTIONS"):
		return "", branches[keyword], ""
	}
	return "", "", ""
}

// malformedXML finds the first place at which a text is not XML.
func malformedXML(text string) []finding {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if fault, ok := errors.AsType[*xml.SyntaxError](decoder.Decode(&struct{}{})); ok {
		at := abap.Position{Line: fault.Line}
		return []finding{{span{at, at}, fault.Msg}}
	}
	return nil
}

// syntaxErrors checks line length and block structure, and nothing deeper.
func syntaxErrors(l language, r *revision) []finding {
	if l == formDocument {
		return nil
	}
	if l == xmlSource {
		return malformedXML(r.text)
	}
	if l == ddlSource {
		return unbalanced(r.text)
	}
	var findings []finding
	for i, line := range abap.Lines(r.text) {
		if length := utf8.RuneCountInString(line); length > maxLineLength {
			at := span{abap.Position{Line: i + 1, Column: maxLineLength}, abap.Position{Line: i + 1, Column: length}}
			findings = append(findings, finding{at, fmt.Sprintf("The line is longer than %d characters.", maxLineLength)})
		}
	}
	if f, found := firstStructureError(r.statements()); found {
		findings = append(findings, f)
	}
	return findings
}

func firstStructureError(statements []abap.Statement) (finding, bool) {
	var open []string
	for _, st := range statements {
		if i := slices.IndexFunc(st.Tokens, unclosed); i >= 0 {
			return finding{spanOf(st.Tokens[i], st.Tokens[i]), "Literals across more than one line are not allowed."}, true
		}
		if st.Unterminated {
			return finding{statementSpan(st), "The last statement is not complete (period missing)."}, true
		}
		innermost := ""
		if len(open) > 0 {
			innermost = open[len(open)-1]
		}
		opens, divides, closes := blockRole(st)
		switch expected := divides + closes; {
		case innermost == "DEFINE" && closes != "DEFINE": // a macro need not be balanced
		case opens != "":
			open = append(open, opens)
		case expected != "" && !slices.Contains(open, expected):
			return finding{statementSpan(st), fmt.Sprintf("Incorrect nesting: For the statement %q, there is no open structure introduced by %q.", st.Keyword(), expected)}, true
		case expected != "" && expected != innermost:
			return stillOpen(st, fmt.Sprintf("the statement %q", st.Keyword()), innermost), true
		case closes != "":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return stillOpen(statements[len(statements)-1], "the end of the program", open[len(open)-1]), true
	}
	return finding{}, false
}

func stillOpen(st abap.Statement, before, opener string) finding {
	return finding{statementSpan(st), fmt.Sprintf(
		"Incorrect nesting: Before %s, the control structure introduced by %q must be closed by %q.", before, opener, closers[opener])}
}

// ddlBrackets matches brackets, and the comments and literals that hide them.
var ddlBrackets = regexp.MustCompile(`//.*|--.*|(?s:/\*.*?\*/)|'[^'\n]*'|[(){}\[\]]`)

func unbalanced(source string) []finding {
	at := func(offset int, problem string) []finding {
		before := source[:offset]
		bracket := abap.Token{
			Text: source[offset : offset+1], Line: strings.Count(before, "\n") + 1,
			Column: utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]),
		}
		return []finding{{spanOf(bracket, bracket), fmt.Sprintf(problem, bracket.Text)}}
	}
	var open []int
	for _, match := range ddlBrackets.FindAllStringIndex(source, -1) {
		offset := match[0]
		switch pair := strings.IndexByte(")}]", source[offset]); {
		case strings.IndexByte("({[", source[offset]) >= 0:
			open = append(open, offset)
		case pair < 0:
		case len(open) == 0 || source[open[len(open)-1]] != "({["[pair]:
			return at(offset, "Unexpected word %q")
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return at(open[len(open)-1], "The bracket %q is not closed")
	}
	return nil
}
