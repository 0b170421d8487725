package navigation

import (
	"cmp"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
)

// Subject is a symbol as a refactoring sees it. An alias is a subject of its own, since it keeps its name when its target gets another.
type Subject struct {
	Token abap.Token // at which it was found
	// IsGlobal marks a repository object.
	IsGlobal bool

	identity  string
	scope     *scope
	statement []abap.Token
	index     int
}

func (y *symbol) identity() string {
	if y == nil {
		return ""
	}
	return cmp.Or(y.alias, y.fullName)
}

// SubjectAt resolves the name at a position of one of an object's texts, or returns nil.
func SubjectAt(r *repo.Store, o *repo.Object, text *repo.Revision, at abap.Position) *Subject {
	tokens, i := tokenAt(text, at)
	if i < 0 {
		return nil
	}
	in := scopeOf(r, o, text).at(text, at.Line)
	identity := in.resolveAt(tokens, i).identity()
	if identity == "" {
		return nil
	}
	return &Subject{Token: tokens[i], IsGlobal: isGlobal(identity), identity: identity, scope: in, statement: tokens, index: i}
}

// Occurrences finds the subject's declaration, implementations and uses in a source.
func (u *Subject) Occurrences(source repo.UnitSource) (found []abap.Token) {
	if source.Object.Kind.Language != repo.ABAPSource || !strings.Contains(source.Upper(), strings.ToUpper(u.Token.Text)) {
		return nil
	}
	in := scopeOf(u.scope.objects, source.Object, source.Revision)
	for _, st := range source.Statements() {
		for i, t := range st.Tokens {
			// The parts of a chain share their first tokens.
			if t.Is(u.Token.Text) && !slices.Contains(found, t) &&
				in.at(source.Revision, t.Line).resolveAt(st.Tokens, i).identity() == u.identity {
				found = append(found, t)
			}
		}
	}
	return found
}

// HasSibling reports whether the class, procedure or program that declares the subject declares that name too.
func (u *Subject) HasSibling(name string) bool {
	tokens := slices.Clone(u.statement)
	tokens[u.index].Text, tokens[u.index].Column = name, -1
	for i := u.index + 1; i < len(tokens); i++ {
		tokens[i].Offset += len(name) - len(u.Token.Text)
	}
	*u.scope.steps = 0
	owner := func(fullName string) string { return fullName[:max(0, strings.LastIndex(fullName, `\`))] }
	return owner(u.scope.resolveAt(tokens, u.index).identity()) == owner(u.identity)
}
