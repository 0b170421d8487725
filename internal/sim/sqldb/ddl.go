package sqldb

import (
	"slices"
	"strconv"
)

// maxNesting bounds brackets, includes and views on views, and so ends a circular definition.
const maxNesting = 50

type field struct {
	name    string
	typ     abapType
	key     bool
	include bool // name is a structure whose fields belong here
}

// definition is a table, a structure or a CDS entity.
type definition struct {
	name      string
	structure bool
	entity    bool
	fields    []field // of a table or structure
	body      []token // of a CDS entity: all that follows its name
}

// dictionary holds the definitions by name.
type dictionary map[string]*definition

func parseDefinition(source string) (*definition, error) {
	c := &cursor{tokens: withoutAnnotations(tokenize(ddlTokens, source))}
	c.accept("DEFINE")
	c.accept("ROOT")
	var def definition
	switch {
	case c.accept("VIEW", "ENTITY"), c.accept("VIEW"), c.accept("TRANSIENT", "VIEW", "ENTITY"),
		c.accept("TABLE", "FUNCTION"), c.accept("ABSTRACT", "ENTITY"), c.accept("CUSTOM", "ENTITY"),
		c.accept("HIERARCHY"):
		def = definition{name: c.name(), entity: true}
		if c.err == nil {
			def.body = c.tokens[c.pos:]
		}
	case c.accept("TABLE"):
		def = definition{name: c.name(), fields: c.fieldList()}
	case c.accept("STRUCTURE"), c.accept("TYPE"):
		def = definition{name: c.name(), fields: c.fieldList(), structure: true}
	default:
		c.fail(&UnsupportedError{"a source that defines no table, structure or CDS entity"})
	}
	return &def, c.err
}

func withoutAnnotations(tokens []token) []token {
	var kept []token
	for c := (&cursor{tokens: tokens}); !c.done(); {
		if !c.accept("@") {
			kept = append(kept, c.next())
			continue
		}
		c.accept("<")
		c.next()
		for c.accept(".") {
			c.next()
		}
		if !c.accept(":") {
			continue
		}
		c.accept("#")
		c.accept("-")
		if c.next().is("(", "[", "{") {
			c.skipTo(")", "]", "}")
			c.next()
		}
	}
	return kept
}

func (c *cursor) fieldList() []field {
	var fields []field
	c.expect("{")
	for !c.done() && !c.at("}") {
		f := field{key: c.accept("KEY")}
		if c.accept(`"`, "%") { // the group "%admin" in the draft tables of RAP
			c.name()
			c.expect(`"`)
			c.expect(":")
		} else if !c.at("INCLUDE") || c.peek(1).is(":") { // SAP's own tables have fields of that name
			f.name = c.name()
			c.expect(":")
		}
		f.include = c.accept("INCLUDE")
		if f.include {
			f.name = c.name()
		} else {
			f.typ = c.dataType()
		}
		if !f.include && indexOf(fields, f.name) >= 0 {
			c.refuse("The field %q is defined twice.", f.name)
		}
		c.skipTo(";", "}") // not null, foreign keys and value helps do not change a query
		c.expect(";")
		fields = append(fields, f)
	}
	if len(fields) == 0 {
		c.unexpected("A field")
	}
	c.expect("}")
	return fields
}

// dataType reads a built-in type such as abap.curr(15,2), or a data element.
func (c *cursor) dataType() abapType {
	known := dataElements
	if c.accept("ABAP", ".") {
		known = builtinTypes
	}
	typ, ok := known[c.name()]
	if !ok {
		typ = textType
	}
	if c.accept("(") {
		typ.length = c.size()
		if c.accept(",") {
			typ.decimals = c.size()
		}
		c.expect(")")
	}
	if typ.letter == "X" {
		typ.length *= 2 // bytes are kept as hexadecimal digits
	}
	return typ
}

func (c *cursor) size() int {
	text := c.take(numberToken, "A length")
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		c.refuse("%q is not a valid length.", text)
	}
	return int(n)
}

// tableFields returns the fields of a database table, with those of its includes.
func (d dictionary) tableFields(name string) ([]field, error) {
	def := d[name]
	if def == nil || def.structure || def.entity {
		return nil, &UnknownTableError{name}
	}
	fields := slices.Clone(def.fields)
	for expanded := 0; ; expanded++ {
		i := slices.IndexFunc(fields, func(f field) bool { return f.include })
		if i < 0 {
			return fields, nil
		}
		part := d[fields[i].name]
		if part == nil || expanded > maxNesting {
			return nil, &UnsupportedError{"the include " + fields[i].name + " of table " + name}
		}
		included := slices.Clone(part.fields)
		for j := range included {
			included[j].key = fields[i].key
		}
		fields = slices.Replace(fields, i, i+1, included...)
	}
}

// clientDependent reports whether the first field separates the table's rows by client.
// T000 starts with such a field too, but is the list of all clients.
func clientDependent(table string, fields []field) bool {
	return table != "T000" && len(fields) > 0 && fields[0].key && fields[0].typ.client
}

func indexOf(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return f.name == name })
}
