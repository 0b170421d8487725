package abap

import (
	"slices"
	"strings"
)

// ddlTokens leaves out comments and annotations.
func ddlTokens(source string) phrase {
	all := phrase(slices.DeleteFunc(lex(source, DDL), func(t Token) bool { return !t.isCode() }))
	var code phrase
	for i := 0; i < len(all); {
		if all[i].Text == "@" {
			i = afterAnnotation(all, i)
		} else {
			code = append(code, all[i])
			i++
		}
	}
	return code
}

// afterAnnotation skips @A.b, and its value if a colon follows.
func afterAnnotation(p phrase, i int) int {
	for i++; p.at(i) == "<"; {
		i++
	}
	for i++; p.at(i) == "."; {
		i += 2
	}
	if p.at(i) != ":" {
		return i
	}
	depth := 0
	for i++; i < len(p); i++ {
		switch p[i].Text {
		case "[", "{", "(":
			depth++
		case "]", "}", ")":
			depth--
		}
		continues := i+1 < len(p) && p[i].Touches(p[i+1]) &&
			(p[i].Kind == Word && slices.Contains([]string{"(", "."}, p[i+1].Text) || slices.Contains([]string{"#", "-", "."}, p[i].Text))
		if depth <= 0 && !continues {
			break
		}
	}
	return i + 1
}

// readDefinition reads CDS, behavior, service and table definitions.
func (u *Usage) readDefinition(p phrase) {
	for i := range p {
		name, before, twoBefore := p.name(i), p.at(i-1), p.at(i-2)+" "+p.at(i-1)
		u.words[name] = true
		switch {
		case slices.Contains([]string{"PARENT", "ONE", "MANY", "EXACT", "DISTINCT", "COMPOSITION"}, name):
		case twoBefore == "IN CLASS", twoBefore == "BY METHOD":
			u.add(name, Referenced)
			u.selected[name+"=>"+p.at(i+2)] = true
		case slices.Contains([]string{"FROM", "JOIN", "EXPOSE", "INCLUDE"}, before),
			slices.Contains([]string{
				"PROJECTION ON", "SELECT ON", "BEHAVIOR FOR", "PERSISTENT TABLE", "DRAFT TABLE", "ANNOTATE VIEW", "ANNOTATE ENTITY",
				"EXTEND VIEW", "EXTEND TYPE", "TO PARENT", "TO ONE", "TO MANY", "EXACT ONE", "COMPOSITION CHILD",
			}, twoBefore) && name != "ENTITY" && name != "TO",
			twoBefore == "VIEW ENTITY" && p.at(i-3) == "EXTEND",
			(before == "TO" || before == "OF") && slices.Contains([]string{"]", "ASSOCIATION", "COMPOSITION", "REDIRECTED"}, p.at(i-2)):
			u.add(name, Queried)
		case before == ":" && p.at(i+1) != "." && name != "INCLUDE" && name != "REDIRECTED" && p.at(i+1) != "TO" && p.at(i+1) != "[":
			u.add(name, Typed)
		}
	}
}

// Condensed is a definition on one line, without comments and annotations.
func Condensed(definition string) string { return ddlTokens(definition).text() }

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
