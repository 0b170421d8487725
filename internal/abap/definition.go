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

// text writes tokens on one line, without the escape mark before names.
func (p phrase) text() string {
	var text strings.Builder
	for i, t := range p {
		if i > 0 && !p[i-1].Touches(t) {
			text.WriteByte(' ')
		}
		if t.Text != "!" || p.name(i+1) == "" {
			text.WriteString(t.Text)
		}
	}
	return text.String()
}
