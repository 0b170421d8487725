package dumps

import (
	"regexp"
	"slices"

	"sap-mcp/internal/sim/web"
)

// dumpFilter is a condition of the feed's $query.
type dumpFilter func(*writtenDump) bool

var dumpAttributes = map[string]func(*writtenDump) string{
	"user":         func(d *writtenDump) string { return d.User },
	"runtimeError": func(d *writtenDump) string { return d.Error },
	"exception":    func(d *writtenDump) string { return d.Exception },
	"package":      func(d *writtenDump) string { return d.pkg },
}

const dumpQueryDepth = 2

var dumpQueryToken = regexp.MustCompile(`[(),]|[^(),\s]+`)

// parseDumpQuery reads a query such as and( equals( user, ZDEV ) ). It knows
// equals and notEquals on the attributes above, which is less than SAP does.
func parseDumpQuery(query string) (dumpFilter, error) {
	if query == "" {
		return func(*writtenDump) bool { return true }, nil
	}
	p := dumpQueryParser{dumpQueryToken.FindAllString(query, -1)}
	if filter := p.junction(dumpQueryDepth); filter != nil && len(p.tokens) == 0 {
		return filter, nil
	}
	return nil, web.InvalidData("Data is invalid and could not be converted")
}

// dumpQueryParser's methods return nil for what they cannot read.
type dumpQueryParser struct{ tokens []string }

func (p *dumpQueryParser) take(tokens ...string) bool {
	found := slices.Equal(p.tokens[:min(len(tokens), len(p.tokens))], tokens)
	if found {
		p.tokens = p.tokens[len(tokens):]
	}
	return found
}

func (p *dumpQueryParser) junction(depth int) dumpFilter {
	either := p.take("or", "(")
	if depth == 0 || !either && !p.take("and", "(") {
		return nil
	}
	var operands []dumpFilter
	for more := true; more; more = p.take(",") {
		operand := p.comparison()
		if operand == nil {
			operand = p.junction(depth - 1)
		}
		if operand == nil {
			return nil
		}
		operands = append(operands, operand)
	}
	if !p.take(")") {
		return nil
	}
	return func(d *writtenDump) bool { // one true operand decides "or", one false operand "and"
		return slices.ContainsFunc(operands, func(operand dumpFilter) bool { return operand(d) == either }) == either
	}
}

func (p *dumpQueryParser) comparison() dumpFilter {
	if len(p.tokens) < 6 {
		return nil
	}
	operator, attribute, value := p.tokens[0], p.tokens[2], p.tokens[4]
	read := dumpAttributes[attribute]
	if read == nil || operator != "equals" && operator != "notEquals" || !p.take(operator, "(", attribute, ",", value, ")") {
		return nil
	}
	return func(d *writtenDump) bool { return (read(d) == value) == (operator == "equals") }
}
