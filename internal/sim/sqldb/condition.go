package sqldb

import (
	"strings"
	"unicode/utf8"
)

var comparisons = map[string]string{
	"=": "=", "<>": "<>", "<": "<", ">": ">", "<=": "<=", ">=": ">=",
	"EQ": "=", "NE": "<>", "LT": "<", "GT": ">", "LE": "<=", "GE": ">=",
}

func (t *translator) condition() expression { return t.requireCondition(t.disjunction()) }

// rowCondition reads the condition of WHERE or ON.
func (t *translator) rowCondition() string {
	e := t.condition()
	if e.aggregate {
		t.refuse("An aggregate function is not allowed in WHERE or ON.")
	}
	return e.sql
}

func (t *translator) requireCondition(e expression) expression {
	if e.typ != conditionType {
		t.unexpected("A comparison")
	}
	return e
}

func (t *translator) disjunction() expression {
	return t.chain("OR", func() expression { return t.chain("AND", t.negation) })
}

func (t *translator) chain(operator string, operand func() expression) expression {
	operands := []expression{operand()}
	if !t.at(operator) {
		return operands[0]
	}
	t.requireCondition(operands[0])
	for t.accept(operator) {
		operands = append(operands, t.requireCondition(operand()))
	}
	return combine(conditionType, joinSQL(operands, " "+operator+" "), operands...)
}

func (t *translator) negation() expression {
	defer t.nest()()
	switch {
	case t.accept("NOT"):
		e := t.requireCondition(t.negation())
		return combine(conditionType, "NOT "+e.sql, e)
	case t.accept("EXISTS"):
		return combine(conditionType, "EXISTS "+t.subquery().sql)
	}
	return t.predicate(t.sum())
}

// predicate reads what follows the left side of a comparison. Without one it returns that side.
func (t *translator) predicate(left expression) expression {
	var not string
	if t.accept("NOT") || t.at("IS") && t.peek(1).is("NOT") {
		not = "NOT "
	}
	var test string
	operands := []expression{left}
	operand := func() string {
		operands = append(operands, t.operandFor(left))
		return operands[len(operands)-1].sql
	}
	switch {
	case t.accept("IS"):
		t.accept("NOT")
		test = t.nullOrInitial(left)
	case t.accept("LIKE"):
		test = "GLOB " + quoteText(t.likePattern())
	case t.accept("BETWEEN"):
		test = "BETWEEN " + operand()
		t.expect("AND")
		test += " AND " + operand()
	case t.at("IN") && t.peek(2).is("SELECT"):
		t.next()
		test = "IN " + t.columnSubquery().sql
	case t.accept("IN", "("):
		values := []string{operand()}
		for t.accept(",") {
			values = append(values, operand())
		}
		t.expect(")")
		test = "IN (" + strings.Join(values, ", ") + ")"
	case not != "":
		t.unexpected("LIKE, IN or BETWEEN")
	default:
		operator := t.comparison()
		if operator == "" {
			return left
		}
		test = operator + " " + operand()
	}
	t.requireValue(left)
	return combine(conditionType, not+"("+left.sql+" "+test+")", operands...)
}

func (t *translator) comparison() string {
	if t.cds() && t.accept("!=") {
		return "<>"
	}
	operator, ok := comparisons[t.peek(0).text]
	if !ok || t.peek(0).kind == textToken {
		return ""
	}
	t.next()
	return operator
}

func (t *translator) nullOrInitial(left expression) string {
	if t.accept("INITIAL") {
		return "= " + t.literal(left.typ, "").sql
	}
	t.expect("NULL")
	return "IS NULL"
}

// operandFor reads the other side of a comparison. A literal takes the type of the left side,
// so that 42 finds the numeric text 0000000042.
func (t *translator) operandFor(left expression) expression {
	if t.at("(") && t.peek(1).is("SELECT") {
		return t.columnSubquery()
	}
	e := t.value()
	if e.constant {
		return t.literal(left.typ, e.text)
	}
	return e
}

func (t *translator) subquery() query {
	t.expect("(")
	q := t.selection()
	t.expect(")")
	q.sql = "(" + q.sql + ")"
	return q
}

func (t *translator) columnSubquery() expression {
	q := t.subquery()
	if len(q.fields) != 1 {
		t.refuse("This subquery must select exactly one column.")
		return expression{}
	}
	return expression{sql: q.sql, field: q.fields[0]}
}

// likePattern turns the pattern of LIKE into one for GLOB, which heeds letter case as SAP does.
func (t *translator) likePattern() string {
	pattern := strings.TrimRight(t.take(textToken, "A pattern in quotes"), " ")
	var escape string
	if t.accept("ESCAPE") {
		escape = t.take(textToken, "A character in quotes")
		if utf8.RuneCountInString(escape) != 1 {
			t.refuse("ESCAPE takes exactly one character.")
		}
	}
	var glob strings.Builder
	escaped := false
	for char := range strings.SplitSeq(pattern, "") {
		switch {
		case !escaped && char == escape:
			escaped = true
			continue
		case !escaped && char == "%":
			char = "*"
		case !escaped && char == "_":
			char = "?"
		case strings.ContainsAny(char, "*?["):
			char = "[" + char + "]"
		}
		glob.WriteString(char)
		escaped = false
	}
	if escaped {
		t.refuse("The pattern ends with its escape character.")
	}
	return glob.String()
}
