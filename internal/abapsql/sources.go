package abapsql

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
)

// Sources lists what follows FROM and JOIN, in upper case and without the
// query's own +expressions. What is no name there is listed too, so that a
// caller who looks the names up cannot miss a source.
func (q Query) Sources() []string {
	var sources []string
	expected := false
	for i, token := range q.tokens {
		switch {
		case (token.Is("FROM") || token.Is("JOIN")) && !isQualified(q.tokens, i):
			expected = true
		case expected && !token.Is("("):
			if expected = false; !token.Is("+") {
				sources = append(sources, strings.ToUpper(token.Text))
			}
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// Associations lists those that the query follows with a path such as a~\_b-c, in upper case.
func (q Query) Associations() []string {
	var names []string
	for i, token := range q.tokens[1:] {
		if token.Kind == abap.Word && q.tokens[i].Is(`\`) {
			names = append(names, strings.ToUpper(token.Text))
		}
	}
	return names
}
