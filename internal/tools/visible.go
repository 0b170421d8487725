package tools

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// visible spells out what has no glyph. It is for text that is only read: what
// may be written back has to keep its characters.
func visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r), r == '\uFFFE', r == '\uFFFF':
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
