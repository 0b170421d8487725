package abap

import (
	"slices"
	"strings"
)

// Field is a line of a table or structure: a field, or an include. Names are in upper case.
type Field struct {
	Name string
	Text string // without foreign key and value help
	// Type is as in ABAP.CHAR(10), or the name of a data element or of what is included.
	Type          string
	Key, Included bool
	Suffix        string // that an include adds to the names of its fields
}

// Fields lists what stands between the braces of a table or structure.
func Fields(definition string) []Field {
	p := ddlTokens(definition)
	var fields []Field
	start := slices.IndexFunc(p, func(t Token) bool { return t.Text == "{" }) + 1
	for i := start; i < len(p); i++ {
		if p[i].Text == ";" {
			fields = append(fields, fieldOf(p[start:i]))
			start = i + 1
		}
	}
	return fields
}

func fieldOf(line phrase) Field {
	field := Field{Name: line.at(0)}
	if end := slices.IndexFunc(line, func(t Token) bool { return t.Is("WITH") || t.Is("NOT") }); end > 0 {
		if line.at(end+1) == "SUFFIX" {
			field.Suffix = line.at(end + 2)
		}
		line = line[:end]
	}
	field.Text = line.text()
	if field.Name == "KEY" && line.at(1) != ":" {
		field.Name, field.Key = line.at(1), true
	}
	if at := slices.IndexFunc(line, func(t Token) bool { return t.Is("INCLUDE") }); at >= 0 && line.at(at+1) != ":" {
		field.Included, field.Type = true, line.at(at+1)
		return field
	}
	typed := line[slices.IndexFunc(line, func(t Token) bool { return t.Text == ":" })+1:]
	field.Type = strings.ToUpper(strings.ReplaceAll(typed.text(), " ", ""))
	return field
}

// AppendedTo names the table or structure that an append structure extends, and is empty for any other.
func AppendedTo(definition string) string {
	if p := ddlTokens(definition); p.at(0) == "EXTEND" && p.at(1) == "TYPE" {
		return p.name(2)
	}
	return ""
}
