package abap

import (
	"slices"
	"strings"
)

// Declaration is a member of a class or interface. A structure is one member.
type Declaration struct {
	Keyword   string // METHODS, TYPES, …
	Name      string // in upper case
	Text      string // on one line, without comments
	Protected bool
	// Yields is the class or interface of the reference that a method returns or an attribute holds.
	Yields string
}

// IsMethod reports whether it declares an instance or a static method.
func (d Declaration) IsMethod() bool { return strings.HasSuffix(d.Keyword, "METHODS") }

// Surface is what a class or interface shows to its users and heirs.
type Surface struct {
	Header     string // the CLASS or INTERFACE statement, without friends
	Superclass string
	Members    []Declaration
}

// SurfaceOf reads the definition of the named class or interface. Header is
// empty if the source does not define it.
func SurfaceOf(source, name string) Surface {
	var surface Surface
	var member []Statement
	section, depth := "PUBLIC", 0
	for s := range statements(source) {
		p, keyword := phrase(s.Tokens), s.Keyword()
		switch {
		case surface.Header == "":
			surface.Header = header(s, name)
			surface.Superclass = p.after("INHERITING", "FROM")
		case keyword == "ENDCLASS" || keyword == "ENDINTERFACE":
			return surface
		case len(p) == 2 && p.at(1) == "SECTION":
			section = keyword
		case section != "PRIVATE":
			member = append(member, s)
			switch first := afterKeyword(s); p.at(first) + " " + p.at(first+1) {
			case "BEGIN OF":
				depth++
			case "END OF":
				depth--
			}
			if depth <= 0 {
				surface.Members = append(surface.Members, declaration(member, section == "PROTECTED"))
				member, depth = nil, 0
			}
		}
	}
	return surface
}

func header(s Statement, name string) string {
	kind := openedBy[s.Keyword()]
	if kind != ClassDefinition && kind != Interface {
		return ""
	}
	if block, opens := opening(kind, s); !opens || block.Kind != kind || !strings.EqualFold(block.Name, name) {
		return ""
	}
	p := phrase(s.Tokens)
	if friends := slices.IndexFunc(p, func(t Token) bool { return t.Is("FRIENDS") }); friends > 0 && p.at(friends-1) == "GLOBAL" {
		p = p[:friends-1]
	}
	return p.text() + "."
}

// afterKeyword is the place of the first token after DATA or CLASS-DATA.
func afterKeyword(s Statement) int { return min(1+2*strings.Count(s.Keyword(), "-"), len(s.Tokens)) }

// declaration writes the statements of a structure as a chain.
func declaration(member []Statement, protected bool) Declaration {
	p, first := phrase(member[0].Tokens), afterKeyword(member[0])
	if len(member) > 1 {
		first = afterBeginOf(p, first)
	} else if p.at(first) == "!" {
		first++
	}
	var text strings.Builder
	for i, s := range member {
		keyword, rest := phrase(s.Tokens[:afterKeyword(s)]), phrase(s.Tokens[afterKeyword(s):])
		continued := i+1 < len(member) && member[i+1].Keyword() == s.Keyword()
		switch {
		case i > 0 && member[i-1].Keyword() == s.Keyword():
			text.WriteString(rest.text())
		case continued:
			text.WriteString(keyword.text() + ": " + rest.text())
		default:
			text.WriteString(phrase(s.Tokens).text())
		}
		if continued {
			text.WriteString(", ")
		} else {
			text.WriteString(". ")
		}
	}
	d := Declaration{Keyword: member[0].Keyword(), Name: p.at(first), Text: strings.TrimSpace(text.String()), Protected: protected}
	if returning := slices.IndexFunc(p, func(t Token) bool { return t.Is("RETURNING") }); returning >= 0 {
		d.Yields = p[returning:].after("REF", "TO")
	} else if strings.HasSuffix(d.Keyword, "DATA") {
		d.Yields = p.after("REF", "TO")
	}
	if slices.Contains(builtIn, d.Yields) {
		d.Yields = ""
	}
	return d
}

// Needed divides the members into those that are wanted, with the types and
// constants that their declarations name, and the others. Both keep their order.
func (s Surface) Needed(wanted func(Declaration) bool) (needed, others []Declaration) {
	// A member can name only what stands before it.
	named := map[string]bool{}
	for _, member := range slices.Backward(s.Members) {
		if !wanted(member) && (member.IsMethod() || !named[member.Name]) {
			others = append(others, member)
			continue
		}
		needed = append(needed, member)
		p := phrase(Lex(member.Text))
		for i := range p {
			if slices.Contains([]string{"TYPE", "LIKE", "OF", "TO", "DEFAULT", "VALUE", "LENGTH"}, p.at(i-1)) {
				named[p.name(i)] = true
			}
		}
	}
	slices.Reverse(needed)
	slices.Reverse(others)
	return needed, others
}

// FunctionSignature is the interface of a function module on one line. SAP
// serves it in the FUNCTION statement or in a comment below that.
func FunctionSignature(source string) string {
	for s := range statements(source) {
		if s.Keyword() != "FUNCTION" {
			continue
		}
		words := []string{phrase(s.Tokens).text()}
		for _, line := range Lines(source)[s.EndLine:] {
			text, generated := strings.CutPrefix(line, `*"`)
			if !generated {
				break
			}
			if !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, `*"`) {
				words = append(words, strings.Fields(text)...)
			}
		}
		return strings.Join(words, " ") + "."
	}
	return ""
}

var (
	signatureSections = []string{"IMPORTING", "EXPORTING", "CHANGING", "TABLES", "RAISING", "EXCEPTIONS"}
	// takesOperand are the words of a signature that are followed by something other than a parameter.
	takesOperand   = []string{"TYPE", "LIKE", "STRUCTURE", "TO", "OF", "DEFAULT", "REF", "LINE", "STANDARD", "SORTED", "HASHED", "INDEX"}
	signatureWords = []string{"OPTIONAL", "TABLE"}
)

// FunctionParameters lists the parameters and exceptions that the FUNCTION
// statement of a module's source declares, in upper case.
func FunctionParameters(source string) []string {
	for s := range statements(source) {
		if s.Keyword() != "FUNCTION" {
			continue
		}
		var names []string
		words := s.Words()
		for i := 2; i < len(words); i++ {
			word := words[i]
			if !slices.Contains(takesOperand, words[i-1]) && !slices.Contains(slices.Concat(signatureSections, takesOperand, signatureWords), word) {
				names = append(names, strings.Trim(word[strings.IndexByte(word, '(')+1:], "!)"))
			}
		}
		return names
	}
	return nil
}
