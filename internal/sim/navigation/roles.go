package navigation

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
)

// Some names are not looked up from their scope: their statement gives them a role, such as that of a formal parameter.

var (
	selectors   = []string{"->", "=>", "~", "-"}
	typingWords = []string{"TYPE", "LIKE", "TO", "OF", "STRUCTURE", "DEFAULT"}
	comparisons = []string{"=", "<", ">", "EQ", "NE", "LT", "GT", "LE", "GE", "CP", "NP", "CS", "NS", "IN", "IS", "NOT", "BETWEEN"}
)

func isOneOf(t abap.Token, words ...string) bool { return slices.ContainsFunc(words, t.Is) }

func isSelected(tokens []abap.Token, i int) bool {
	return i > 0 && tokens[i-1].Touches(tokens[i]) && isOneOf(tokens[i-1], selectors...)
}

func indexOf(tokens []abap.Token, words ...string) int {
	return slices.IndexFunc(tokens, func(t abap.Token) bool { return isOneOf(t, words...) })
}

// role resolves a token if that has the role. It may have it and still stand for nothing known.
type role func(keyword string, tokens []abap.Token, i int) (found *symbol, has bool)

// resolveAt returns what a token of a statement stands for.
func (s *scope) resolveAt(tokens []abap.Token, i int) *symbol {
	if *s.steps++; *s.steps > maxResolution {
		return nil
	}
	keyword := abap.Statement{Tokens: tokens}.Keyword()
	head := 1 + 2*strings.Count(keyword, "-")
	switch {
	case keyword != "" && i < head:
		return nil
	case keyword == "CLASS" || keyword == "INTERFACE":
		return s.classNamed(strings.ToUpper(tokens[i].Text))
	case tokens[i].Kind != abap.Word || isSelected(tokens, i):
		return s.resolve(tokens[:i+1])
	case isAddition(keyword, tokens, i):
		return nil
	case keyword == "INTERFACES" && indexOf(tokens[:i], "METHODS") > 0:
		return s.classNamed(strings.ToUpper(tokens[1].Text)).member(strings.ToUpper(tokens[i].Text))
	case keyword == "CATCH" && indexOf(tokens[:i], "INTO") < 0, indexOf(tokens[:i], "RAISING") > 0,
		keyword == "RAISE" && tokens[i-1].Is("TYPE"):
		return s.classNamed(strings.ToUpper(tokens[i].Text))
	}
	for _, role := range []role{s.asComponent, s.inSignature, s.asFormal, s.asColumn, s.asCallee} {
		if found, has := role(keyword, tokens, i); has {
			return found
		}
	}
	found := s.resolve(tokens[:i+1])
	if found.isMethod() && i > 0 && keyword != "SET" && !isOneOf(tokens[i-1], "METHOD", "METHODS", "ALIASES", "!") {
		return nil // a method that is neither called nor declared here has only the name of this word
	}
	return found
}

func (y *symbol) isMethod() bool {
	return y != nil && y.declared != nil && y.declared.Sort == syntax.MethodMember
}

// additions are the words of ABAP that also serve as names, since it reserves none.
var additions = strings.Fields(`TYPE LIKE TABLE VALUE DATA FINAL KEY LINE LINES INDEX FROM TO OF REF LENGTH DEFAULT OBJECT METHOD
	FIELD COMPONENT STRUCTURE RANGE RESULTS OFFSET COUNT PATTERN REGEX MESSAGE ID NUMBER EXCEPTION EVENT DECIMALS FIELDS SOURCE`)

// isAddition guesses from its neighbours that such a word is no name here.
func isAddition(keyword string, tokens []abap.Token, i int) bool {
	if i == 0 || !isOneOf(tokens[i], additions...) {
		return false
	}
	if i+1 == len(tokens) {
		return isOneOf(tokens[i-1], "TO", "DEFAULT", "EMPTY", "ANY", "STANDARD", "INITIAL") &&
			isOneOf(tokens[i], "DATA", "KEY", "TABLE", "LINE")
	}
	before, after := tokens[i-1], tokens[i+1]
	_, declares := syntax.DeclaringKeywords[keyword]
	switch {
	case after.Text == "(" && isOneOf(tokens[i], "DATA", "FINAL", "VALUE", "LINES"):
		return true
	case declares && i == 1+2*strings.Count(keyword, "-"), before.Text == "!",
		isOneOf(after, "TYPE", "LIKE") && !isOneOf(before, "TO", "ANY"):
		return false
	case isOneOf(tokens[i], "VALUE", "REF") && i+2 < len(tokens) && after.Touches(tokens[i+2]): // a constructor expression
		return true
	}
	isOperand := isOneOf(before, "=", "DO", "INDEX") && !declares || after.Is("INTO")
	return after.Kind != abap.Punctuation && !isOneOf(after, comparisons...) && !isOperand
}

// asComponent finds the declaration of a structure's component.
func (s *scope) asComponent(keyword string, tokens []abap.Token, i int) (*symbol, bool) {
	if _, declares := syntax.DeclaringKeywords[keyword]; !declares || i > 0 && isOneOf(tokens[i-1], "TYPE", "LIKE") {
		return nil, false
	}
	structures := s.sources[0].Globals
	if s.procedure != nil {
		structures = s.procedure.Locals
	} else if s.class != nil {
		structures = s.class.Members
	}
	for _, d := range structures {
		if path := pathTo(d, tokens[i]); len(path) > 0 {
			found := s.lookUp(d.Name)
			for _, name := range path {
				found = found.member(name)
			}
			return found, true
		}
	}
	if key := indexOf(tokens[:i], "WITH"); key > 0 { // the fields of a table's key
		return s.resolve(tokens[:key]).typeOf().member(strings.ToUpper(tokens[i].Text)), true
	}
	return nil, false
}

// pathTo names the components that lead to the one which a token declares or ends.
func pathTo(structure *syntax.Declaration, t abap.Token) []string {
	for _, d := range structure.Components {
		ends := len(d.Components) > 0 && d.Block.To.Line == t.Line && t.Is(d.Name)
		if ends || d.Identifier.From == (abap.Position{Line: t.Line, Column: t.Column}) {
			return []string{d.Name}
		}
		if path := pathTo(d, t); path != nil {
			return append([]string{d.Name}, path...)
		}
	}
	return nil
}

// inSignature finds the parameters in the declaration of a method or an event, and the event of a handler.
func (s *scope) inSignature(keyword string, tokens []abap.Token, i int) (*symbol, bool) {
	sort := syntax.DeclaringKeywords[keyword]
	head := 1 + 2*strings.Count(keyword, "-")
	if sort != syntax.MethodMember && sort != syntax.EventMember || i == head ||
		isOneOf(tokens[i-1], typingWords...) && !isSelected(tokens, i-1) || i+1 < len(tokens) && isOneOf(tokens[i+1], selectors...) {
		return nil, false
	}
	name, owner := strings.ToUpper(tokens[i].Text), s.resolve(tokens[:head+1])
	if i == head+3 && tokens[i-1].Is("EVENT") {
		return owner.handledEvent(), true
	}
	return owner.parameter(name), true
}

// asFormal finds the left side of "name = value" in a call, a constructor expression or a table expression.
func (s *scope) asFormal(keyword string, tokens []abap.Token, i int) (*symbol, bool) {
	if i == 0 || i+1 == len(tokens) || tokens[i+1].Text != "=" {
		return nil, false
	}
	name := strings.ToUpper(tokens[i].Text)
	open := openingBracket(tokens[:i])
	for open > 0 && !tokens[open-1].Touches(tokens[open]) { // a line of a table, or a part of a condition
		open = openingBracket(tokens[:open])
	}
	switch {
	case open <= 0:
		return s.formalOfStatement(keyword, tokens, name)
	case isOneOf(tokens[open-1], "xsdbool", "boolc"), open > 1 && isOneOf(tokens[open-2], "COND", "SWITCH", "REDUCE"):
		return nil, false
	}
	callee := s.resolveAt(tokens, open-1)
	if tokens[open-1].Text == "#" && open > 3 && tokens[open-3].Text == "=" {
		callee = s.resolveAt(tokens, open-4)
	}
	if callee.isMethod() && tokens[open].Text == "(" {
		return callee.parameter(name), true
	}
	if callee = callee.typeOf(); callee != nil && callee.class != nil && tokens[open].Text == "(" {
		return callee.member("CONSTRUCTOR").parameter(name), true
	}
	return callee.member(name), true
}

// formalOfStatement is asFormal for the calls that have no parentheses.
func (s *scope) formalOfStatement(keyword string, tokens []abap.Token, name string) (*symbol, bool) {
	if !slices.Contains([]string{"CALL", "CREATE", "RAISE"}, keyword) || len(tokens) < 3 {
		return nil, false
	}
	callee := s.resolve(tokens[:syntax.OperandEnd(tokens, 2)+1])
	switch {
	case tokens[1].Is("FUNCTION"):
		module := s.objects.Get(repo.ModuleKind.Name, strings.Trim(tokens[2].Text, "'`"))
		if module == nil {
			return nil, true
		}
		procedures := module.Source(repo.MainPart, repo.Active).Declarations().Procedures
		if len(procedures) == 0 {
			return nil, true
		}
		return s.parameterIn(procedures[0].Words, globalName(module), name), true
	case isOneOf(tokens[1], "METHOD", "EVENT"):
		return callee.parameter(name), true
	}
	if typed := indexOf(tokens, "TYPE"); typed > 0 && typed < indexOf(tokens, "EXPORTING") {
		callee = s.resolveAt(tokens, typed+1)
	}
	return callee.typeOf().member("CONSTRUCTOR").parameter(name), true
}

// asColumn finds a component in the key, the condition or the order of a statement on a table.
func (s *scope) asColumn(keyword string, tokens []abap.Token, i int) (*symbol, bool) {
	clause := indexOf(tokens[:i], "KEY", "WHERE", "BY", "COMPARING", "TRANSPORTING")
	if clause < 0 || tokens[i-1].Text == "(" && tokens[i-1].Touches(tokens[i]) ||
		!slices.Contains([]string{"LOOP", "READ", "DELETE", "MODIFY", "SORT", "SELECT", "UPDATE"}, keyword) {
		return nil, false
	}
	if indexOf(tokens[clause:i], "KEY", "WHERE") >= 0 && (i+1 == len(tokens) || !isOneOf(tokens[i+1], comparisons...)) {
		return nil, false
	}
	table := 1
	for table < clause && isOneOf(tokens[table], "AT", "TABLE", "ADJACENT", "DUPLICATES", "FROM") {
		table++
	}
	return s.resolve(tokens[:syntax.OperandEnd(tokens, table)+1]).typeOf().member(strings.ToUpper(tokens[i].Text)), true
}

// asCallee finds a method that a variable of its name does not hide, and a form of another program.
func (s *scope) asCallee(keyword string, tokens []abap.Token, i int) (*symbol, bool) {
	name := strings.ToUpper(tokens[i].Text)
	if keyword == "PERFORM" && i == 1 && len(tokens) > 4 && tokens[2].Is("IN") {
		program := s.objects.Get(repo.ProgramKind.Name, tokens[4].Text)
		if program == nil {
			return nil, true
		}
		return scopeOf(s.objects, program, program.Source(repo.MainPart, repo.Active)).form(name), true
	}
	isCalled := i+2 < len(tokens) && tokens[i+1].Text == "(" && tokens[i].Touches(tokens[i+1]) && !tokens[i+1].Touches(tokens[i+2])
	if s.class == nil || !isCalled && (keyword != "METHOD" || i != 1) {
		return nil, false
	}
	found := s.classNamed(s.class.Name).member(name)
	return found, found != nil
}
