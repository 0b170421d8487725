package syntax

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

// Finding is a syntax error.
type Finding struct {
	At   Span
	Text string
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

// BlockRole says what a statement does to the block structure: it opens,
// divides or closes a block, which is named by its opening keyword.
func BlockRole(st abap.Statement) (opens, divides, closes string) {
	keyword := st.Keyword()
	switch {
	case keyword == "CLASS" || keyword == "INTERFACE":
		if OpensDefinition(st) || slices.Contains(st.Words(), "IMPLEMENTATION") {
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

// MalformedXML finds the first place at which a text is not XML.
func MalformedXML(text string) []Finding {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if fault, ok := errors.AsType[*xml.SyntaxError](decoder.Decode(&struct{}{})); ok {
		at := abap.Position{Line: fault.Line}
		return []Finding{{Span{at, at}, fault.Msg}}
	}
	return nil
}

// FirstStructureError finds an open literal, a missing period or wrong nesting.
func FirstStructureError(statements []abap.Statement) []Finding {
	var open []string
	for _, st := range statements {
		if i := slices.IndexFunc(st.Tokens, Unclosed); i >= 0 {
			return []Finding{{spanOf(st.Tokens[i], st.Tokens[i]), "Literals across more than one line are not allowed."}}
		}
		if st.Unterminated {
			return []Finding{{statementSpan(st), "The last statement is not complete (period missing)."}}
		}
		innermost := ""
		if len(open) > 0 {
			innermost = open[len(open)-1]
		}
		opens, divides, closes := BlockRole(st)
		switch expected := divides + closes; {
		case innermost == "DEFINE" && closes != "DEFINE": // a macro need not be balanced
		case opens != "":
			open = append(open, opens)
		case expected != "" && !slices.Contains(open, expected):
			return []Finding{{statementSpan(st), fmt.Sprintf(
				"Incorrect nesting: For the statement %q, there is no open structure introduced by %q.", st.Keyword(), expected)}}
		case expected != "" && expected != innermost:
			return stillOpen(st, fmt.Sprintf("the statement %q", st.Keyword()), innermost)
		case closes != "":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return stillOpen(statements[len(statements)-1], "the end of the program", open[len(open)-1])
	}
	return nil
}

func stillOpen(st abap.Statement, before, opener string) []Finding {
	return []Finding{{statementSpan(st), fmt.Sprintf(
		"Incorrect nesting: Before %s, the control structure introduced by %q must be closed by %q.", before, opener, closers[opener])}}
}

// ddlBrackets matches brackets, and the comments and literals that hide them.
var ddlBrackets = regexp.MustCompile(`//.*|--.*|(?s:/\*.*?\*/)|'[^'\n]*'|[(){}\[\]]`)

// Unbalanced finds the first bracket of a DDL source that has no partner.
func Unbalanced(source string) []Finding {
	at := func(offset int, problem string) []Finding {
		before := source[:offset]
		bracket := abap.Token{
			Text: source[offset : offset+1], Line: strings.Count(before, "\n") + 1,
			Column: utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]),
		}
		return []Finding{{spanOf(bracket, bracket), fmt.Sprintf(problem, bracket.Text)}}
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

// MaxLineLength is the longest line of ABAP, in characters.
const MaxLineLength = 255

// Unclosed reports whether a token is a quoted literal that its line ended.
func Unclosed(t abap.Token) bool {
	return t.Kind == abap.Literal && strings.ContainsAny(t.Text[:1], "'`") && strings.Count(t.Text, t.Text[:1])%2 == 1
}
