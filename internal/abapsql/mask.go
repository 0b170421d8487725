package abapsql

import (
	"slices"
	"strings"
	"unicode"

	"sap-mcp/internal/abap"
)

var (
	// After these a bare word may be a value whose quotes were forgotten.
	opensValue = strings.Fields("= < > EQ NE LT LE GT GE LIKE BETWEEN IN THEN ELSE")
	// These can follow a value.
	endsValue = strings.Fields("AND OR AS WHEN END SELECT FROM JOIN INNER LEFT RIGHT CROSS WHERE GROUP HAVING ORDER UNION INTERSECT EXCEPT UP")
)

// Mask returns a query, or a piece of one, on one line and with ? for each
// value and comment. It takes any text, since a query that SAP would refuse can
// hold values too, and leaves out what is past the limit of a query.
func Mask(text string) string {
	tokens := lex(text[:min(len(text), queryLimit)])
	// One stray quote turns values into names and names into values, before it as well as after.
	broken := hasBrokenQuoting(tokens)
	var masked strings.Builder
	var inValue, inBetween bool
	for i, token := range tokens {
		if i > 0 && !tokens[i-1].Touches(token) {
			masked.WriteByte(' ')
		}
		switch {
		case inBetween && token.Is("AND"):
			inBetween = false
		case slices.ContainsFunc(opensValue, token.Is):
			inValue, inBetween = true, token.Is("BETWEEN")
		case slices.ContainsFunc(endsValue, token.Is):
			inValue = false
		case isValue(token) || inValue && token.Kind == abap.Word && !isQualified(tokens, i):
			if masked.WriteByte('?'); broken {
				return masked.String()
			}
			continue
		}
		masked.WriteString(token.Text)
	}
	return masked.String()
}

func isValue(token abap.Token) bool {
	isName := token.Kind == abap.Word && strings.IndexFunc(token.Text, unicode.IsDigit) != 0
	return !isName && token.Kind != abap.Punctuation || isForeign(token)
}

// isForeign finds what only a literal can hold, such as typographic quotes.
func isForeign(token abap.Token) bool {
	return strings.ContainsFunc(token.Text, func(r rune) bool { return r > unicode.MaxASCII })
}

// isQualified reports whether a word is a part of a~column.
func isQualified(tokens []abap.Token, i int) bool {
	return i > 0 && tokens[i-1].Is("~") || i+1 < len(tokens) && tokens[i+1].Is("~")
}

func hasBrokenQuoting(tokens []abap.Token) bool {
	for i, token := range tokens {
		before, after := tokens[max(i-1, 0)], tokens[min(i+1, len(tokens)-1)]
		switch token.Kind {
		case abap.Literal:
			if checkLiteral(token.Text) != nil || runsInto(before, token) && before.Kind == abap.Word || runsInto(token, after) {
				return true
			}
		case abap.Comment:
			if strings.Count(token.Text, `"`)%2 != 0 && before.Kind == abap.Punctuation && slices.ContainsFunc(opensValue, before.Is) {
				return true
			}
		default:
			if isForeign(token) {
				return true
			}
		}
	}
	return false
}

// runsInto reports whether more text follows a token without a blank.
func runsInto(token, next abap.Token) bool {
	return token.Touches(next) && !slices.ContainsFunc([]string{",", ")", ".", ";", "=", "]"}, next.Is)
}
