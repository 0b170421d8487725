package navigation

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
)

// Call is the use of a method of a global class or interface.
type Call struct {
	Name string // as in table WBCROSSGT: ZCL_A\ME:RUN
	Line int
}

// MethodCalls lists the calls in a source that can be resolved.
func MethodCalls(r *repo.Store, source repo.UnitSource) (calls []Call) {
	in := scopeOf(r, source.Object, source.Revision)
	for _, st := range source.Statements() {
		if slices.Contains([]string{"METHOD", "METHODS", "CLASS-METHODS", "ALIASES"}, st.Keyword()) {
			continue
		}
		add := func(found *symbol) {
			if !found.isMethod() {
				return
			}
			if name, ofGlobal := strings.CutPrefix(found.indexName(), `\TY:`); ofGlobal {
				calls = append(calls, Call{strings.Replace(name, `\AL:`, `\ME:`, 1), st.Line})
			}
		}
		named := st.StartsWith("CALL", "METHOD") || st.StartsWith("SET", "HANDLER")
		for i, t := range st.Tokens {
			if t.Kind == abap.Word && (named || i+1 < len(st.Tokens) && st.Tokens[i+1].Text == "(") {
				add(in.at(source.Revision, t.Line).resolveAt(st.Tokens, i))
			}
			if creates(st.Tokens, i) {
				add(in.at(source.Revision, t.Line).constructorAt(st.Tokens, i))
			}
		}
	}
	return calls
}

// creates finds the keyword of a statement or expression that runs a constructor.
func creates(tokens []abap.Token, i int) bool {
	if i+2 >= len(tokens) {
		return false
	}
	return tokens[i].Is("NEW") && tokens[i+2].Text == "(" ||
		i == 0 && (tokens[0].Is("CREATE") && tokens[1].Is("OBJECT") || tokens[0].Is("RAISE") && tokens[2].Is("TYPE"))
}

// constructorAt is the constructor that the keyword of creates runs.
func (s *scope) constructorAt(tokens []abap.Token, i int) *symbol {
	created := i + 1
	switch typed := indexOf(tokens, "TYPE"); {
	case tokens[created].Text == "#" && i > 1 && tokens[i-1].Text == "=":
		created = i - 2
	case tokens[i].Is("NEW"):
	case typed > 0 && typed+1 < len(tokens) && indexOf(tokens[:typed], "EXPORTING") < 0:
		return s.classNamed(strings.ToUpper(tokens[typed+1].Text)).member("CONSTRUCTOR")
	default:
		created = syntax.OperandEnd(tokens, 2)
	}
	return s.resolve(tokens[:created+1]).typeOf().member("CONSTRUCTOR")
}
