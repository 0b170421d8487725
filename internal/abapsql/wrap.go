package abapsql

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"sap-mcp/internal/abap"
)

// wrap lays tokens out in lines that data preview does not cut.
func wrap(tokens []abap.Token) (string, error) {
	var text strings.Builder
	used := 0
	for _, piece := range unbreakable(tokens) {
		width := len(utf16.Encode([]rune(piece))) // as SAP counts characters
		switch {
		case width > lineLimit:
			return "", fmt.Errorf("%.40s… is longer than the %d characters that data preview takes on a line; shorten it or add blanks",
				piece, lineLimit)
		case used == 0:
		case used+1+width > lineLimit:
			text.WriteByte('\n')
			used = 0
		default:
			text.WriteByte(' ')
			used++
		}
		text.WriteString(piece)
		used += width
	}
	return text.String(), nil
}

// unbreakable joins the tokens between which no line may end: those without a
// blank between them, and a * with what precedes it, since a line that begins
// with * is a comment. After a comma a blank never changes the meaning.
func unbreakable(tokens []abap.Token) []string {
	var pieces []string
	var piece strings.Builder
	for i, token := range tokens {
		switch {
		case i == 0 || tokens[i-1].Touches(token) && (!tokens[i-1].Is(",") || token.Is("*")):
		case strings.HasPrefix(token.Text, "*"):
			piece.WriteByte(' ')
		default:
			pieces = append(pieces, piece.String())
			piece.Reset()
		}
		piece.WriteString(token.Text)
	}
	return append(pieces, piece.String())
}
