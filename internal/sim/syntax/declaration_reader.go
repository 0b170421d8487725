package syntax

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
)

// declarationReader keeps track of where in a source it is.
type declarationReader struct {
	Declarations
	current    *ClassDeclaration
	defining   bool
	visibility string
	procedure  *Procedure
	structures []*Declaration // open BEGIN OF, outermost first
}

// ReadDeclarations reads the statements of one source.
func ReadDeclarations(statements []abap.Statement) *Declarations {
	var r declarationReader
	for _, st := range statements {
		r.read(st)
	}
	return &r.Declarations
}

func (r *declarationReader) read(st abap.Statement) {
	switch keyword := st.Keyword(); keyword {
	case "CLASS", "INTERFACE":
		r.openClass(st)
	case "ENDCLASS", "ENDINTERFACE":
		if r.current != nil && r.defining {
			r.current.Block.To = statementSpan(st).To
		} else if r.current != nil {
			r.current.Implementation.To = statementSpan(st).To
		}
		r.current, r.defining, r.visibility, r.procedure = nil, false, "", nil
	case "METHOD", "FORM", "FUNCTION":
		r.procedure = &Procedure{Keyword: keyword, Words: st.Words(), Owner: r.current, Block: statementSpan(st)}
		r.procedure.Name, r.procedure.Identifier = nameAt(st, 1)
		r.Procedures = append(r.Procedures, r.procedure)
	case "ENDMETHOD", "ENDFORM", "ENDFUNCTION":
		if r.procedure != nil {
			r.procedure.Block.To = statementSpan(st).To
		}
		r.procedure = nil
	default:
		if sort, ok := DeclaringKeywords[keyword]; ok {
			r.declare(sort, st)
		} else if last := len(r.structures) - 1; keyword == "INCLUDE" && last >= 0 {
			name, _ := nameAt(st, 2)
			r.structures[last].Included = append(r.structures[last].Included, name)
		} else if r.defining {
			r.readInDefinition(keyword, st)
		} else {
			r.declareInline(st)
		}
	}
}

func (r *declarationReader) openClass(st abap.Statement) {
	name, identifier := nameAt(st, 1)
	defining := OpensDefinition(st)
	if !defining && !slices.Contains(st.Words(), "IMPLEMENTATION") {
		return
	}
	r.current, r.defining, r.structures = r.Class(name), defining, nil
	if r.current == nil {
		r.current = &ClassDeclaration{Name: name, Aliases: map[string]string{}}
		r.Classes = append(r.Classes, r.current)
	}
	if defining {
		r.current.Header, r.current.Identifier, r.current.Block, r.visibility = st.Words(), identifier, statementSpan(st), "public"
	} else {
		r.current.ImplementationName, r.current.Implementation = identifier, statementSpan(st)
	}
}

func (r *declarationReader) readInDefinition(keyword string, st abap.Statement) {
	name, _ := nameAt(st, 1)
	switch keyword {
	case "PUBLIC", "PROTECTED", "PRIVATE":
		r.visibility = strings.ToLower(keyword)
		r.current.Sections = append(r.current.Sections, section{r.visibility, st.Line})
	case "ALIASES":
		r.current.Aliases[name], _ = nameAt(st, 3)
	}
}

func (r *declarationReader) declare(sort string, st abap.Statement) {
	d := &Declaration{Sort: sort, Words: st.Words(), Visibility: r.visibility, Block: statementSpan(st)}
	bracket := len(d.Words) > 3 && d.Words[2] == "OF"
	if bracket && d.Words[1] == "END" {
		if last := len(r.structures) - 1; last >= 0 {
			r.structures[last].Block.To = d.Block.To
			r.structures = r.structures[:last]
		}
		return
	}
	position := 1
	if bracket {
		position = 3
		if len(d.Words) > 4 && (d.Words[3] == "ENUM" || d.Words[3] == "MESH") {
			position = 4
		}
	}
	d.Name, d.Identifier = nameAt(st, position)

	r.add(d)
	if bracket {
		r.structures = append(r.structures, d)
	}
}

// declareInline finds DATA(name). It spells the type out only after NEW or CAST.
func (r *declarationReader) declareInline(st abap.Statement) {
	for i := 0; i+3 < len(st.Tokens); i++ {
		rest := st.Tokens[i:]
		if !rest[0].Is("DATA") && !rest[0].Is("FINAL") && !rest[0].Is("SYMBOL") || rest[1].Text != "(" || rest[3].Text != ")" {
			continue
		}
		name, at := strings.ToUpper(rest[2].Text), spanOf(rest[2], rest[2])
		d := &Declaration{Sort: AttributeMember, Name: name, Words: []string{"DATA", name}, Identifier: at, Block: at}
		if len(rest) > 6 && (rest[5].Is("NEW") || rest[5].Is("CAST")) {
			d.Words = append(d.Words, "TYPE", "REF", "TO", strings.ToUpper(rest[6].Text))
		} else {
			d.Origin, d.OriginAt = st.Tokens, originOf(st, i)
		}
		r.add(d)
	}
}

// originOf finds the token that gives its type to the inline declaration at i.
func originOf(st abap.Statement, i int) int {
	switch {
	case i > 1 && st.Tokens[i-1].Text == "=": // a formal parameter
		return i - 2
	case st.Keyword() == "CATCH":
		return 1
	case st.Keyword() == "LOOP" || st.Keyword() == "READ":
		return OperandEnd(st.Tokens, 2)
	case st.Keyword() == "APPEND" || st.Keyword() == "INSERT":
		return max(0, slices.IndexFunc(st.Tokens, func(t abap.Token) bool { return t.Is("ASSIGNING") || t.Is("REFERENCE") })-1)
	}
	return len(st.Tokens) - 1
}

// OperandEnd is the last token of the operand that begins at a token, such as a->b( c )-d.
func OperandEnd(tokens []abap.Token, i int) int {
	for depth := 0; i+1 < len(tokens); i++ {
		switch tokens[i].Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth <= 0 && !tokens[i].Touches(tokens[i+1]) {
			break
		}
	}
	return min(i, len(tokens)-1)
}

func (r *declarationReader) add(d *Declaration) {
	list := &r.Globals
	switch {
	case len(r.structures) > 0:
		list = &r.structures[len(r.structures)-1].Components
	case r.procedure != nil:
		list = &r.procedure.Locals
	case r.defining:
		list = &r.current.Members
	}
	*list = append(*list, d)
}
