package refactor

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
)

// mention is a name in code, with what its statement tells of it. That is enough to notice a doubtful
// rename. What a name stands for is left to SAP.
type mention struct {
	abap.Token
	scope    scope
	declares bool
	// bare is a name that is looked up from its scope, unlike a component or a formal parameter in a call.
	bare bool
}

var (
	selectors = []string{"->", "=>", "~", "-"}
	// namingKeywords declare the name that follows them.
	namingKeywords = []string{
		"DATA", "CLASS-DATA", "STATICS", "CONSTANTS", "TYPES", "FIELD-SYMBOLS", "PARAMETERS", "SELECT-OPTIONS", "RANGES", "ALIASES",
	}
	// signatureKeywords declare parameters too.
	signatureKeywords = []string{"METHODS", "CLASS-METHODS", "EVENTS", "CLASS-EVENTS", "FORM", "FUNCTION"}
	referringWords    = []string{"TYPE", "LIKE", "TO", "OF", "STRUCTURE", "DEFAULT", "PARAMETER", "EVENT", "RAISING"}
)

func isOneOf(t abap.Token, words ...string) bool { return slices.ContainsFunc(words, t.Is) }

// mentionsOf finds a name in the code of a source.
func mentionsOf(text, name string) (found []mention) {
	var around scope
	for _, st := range abap.Statements(text) {
		keyword := st.Keyword()
		head := 1 + 2*strings.Count(keyword, "-") // the tokens of the keyword
		outer, inner := around.pass(keyword, st, head)
		for i, t := range st.Tokens {
			if !t.Is(name) || keyword != "" && i < head {
				continue
			}
			m := mention{Token: t, scope: inner, bare: !isSelected(st.Tokens, i) && !isFormal(st, i)}
			if i == head && keyword != "METHOD" || i == head+2 && st.Tokens[head].Is("BEGIN") {
				m.scope = outer
			}
			m.declares = m.bare && declares(keyword, st.Tokens, head, i)
			found = append(found, m)
		}
	}
	return found
}

// scope names what lies around a statement. A method's signature and body share one.
type scope struct {
	class, procedure string
	structure        string // a path, such as -OUTER-INNER
}

// pass moves past a statement. It returns the scope of the name that this declares, and that of its other words.
func (s *scope) pass(keyword string, st abap.Statement, head int) (outer, inner scope) {
	outer = *s
	name := ""
	if head < len(st.Tokens) {
		name = strings.ToUpper(st.Tokens[head].Text)
	}
	isBracket := head+2 < len(st.Tokens) && st.Tokens[head+1].Is("OF")
	switch {
	case keyword == "CLASS" || keyword == "INTERFACE":
		if !slices.ContainsFunc(st.Tokens, func(t abap.Token) bool { return isOneOf(t, "DEFERRED", "LOAD", "LOCAL") }) {
			s.class = name
		}
	case keyword == "ENDCLASS" || keyword == "ENDINTERFACE":
		s.class = ""
	case keyword == "METHOD" || keyword == "FORM" || keyword == "FUNCTION":
		s.procedure = strings.Join(st.Words()[1:min(2, len(st.Words()))], "")
	case keyword == "ENDMETHOD" || keyword == "ENDFORM" || keyword == "ENDFUNCTION":
		s.procedure = ""
	case slices.Contains(signatureKeywords, keyword):
		return outer, scope{class: s.class, procedure: name}
	case isBracket && name == "BEGIN":
		s.structure += "-" + strings.ToUpper(st.Tokens[head+2].Text)
	case isBracket && name == "END":
		s.structure = s.structure[:max(0, strings.LastIndex(s.structure, "-"))]
	}
	return outer, *s
}

func isSelected(tokens []abap.Token, i int) bool {
	return i > 0 && tokens[i-1].Touches(tokens[i]) && isOneOf(tokens[i-1], selectors...)
}

// isFormal finds the left side of "name = value" in a call or a constructor expression.
func isFormal(st abap.Statement, i int) bool {
	if i+1 == len(st.Tokens) || st.Tokens[i+1].Text != "=" {
		return false
	}
	depth := 0
	for j := i - 1; j > 0; j-- {
		switch t := st.Tokens[j]; {
		case isOneOf(t, ")", "]"):
			depth++
		case isOneOf(t, "(", "[") && depth > 0:
			depth--
		case isOneOf(t, "(", "[") && st.Tokens[j-1].Touches(t):
			return !isOneOf(st.Tokens[j-1], "xsdbool", "boolc") && (j < 2 || !isOneOf(st.Tokens[j-2], "COND", "SWITCH", "REDUCE"))
		}
	}
	return slices.Contains([]string{"CALL", "CREATE", "RAISE", "READ"}, st.Keyword())
}

func declares(keyword string, tokens []abap.Token, head, i int) bool {
	switch {
	case i >= 2 && tokens[i-1].Text == "(" && isOneOf(tokens[i-2], "DATA", "FINAL", "SYMBOL"):
		return true
	case slices.Contains(namingKeywords, keyword):
		return i == head || i == head+2 && tokens[head].Is("BEGIN")
	case slices.Contains(signatureKeywords, keyword):
		refers := isOneOf(tokens[i-1], referringWords...) && !isSelected(tokens, i-1)
		return !refers && (i+1 == len(tokens) || !isOneOf(tokens[i+1], selectors...))
	}
	return false
}
