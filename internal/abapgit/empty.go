package abapgit

import (
	"strings"
	"unicode"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/object"
)

// IsBlank reports whether a text has nothing that can be seen.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}

// HasNoCode reports whether the source is blank, or ABAP without a statement.
func (s Source) HasNoCode() bool {
	return IsBlank(s.Text) || s.isABAP() && len(abap.Statements(s.Text)) == 0
}

func (s Source) isABAP() bool { return object.KindOf(s.Type).Language == object.ABAP }

// Empties reports whether the source would leave nothing of text, as a file does that was cut off
// at its start or within its opening comment. Code that is commented out keeps its length.
func (s Source) Empties(text string) bool {
	if IsBlank(s.Text) {
		return !IsPlaceholder(text)
	}
	present := s
	present.Text = text
	return s.HasNoCode() && !present.HasNoCode() && len(abap.Normalize(s.Text)) < len(abap.Normalize(text))
}
