package abapgit

import (
	"cmp"
	"fmt"
	"strings"

	"sap-mcp/internal/object"
)

// readDocument converts the file of a domain, data element, table type or message class.
func (s *Source) readDocument(name FileName) error {
	side := File{Path: name.String(), Content: s.Text}
	in := inspection{Item: Item{Type: s.Type, Name: s.Name, Side: side}}
	if err := in.readSide(); err != nil {
		return err
	}
	text, err := dictionaryText(s.Type, side)
	if err != nil {
		return err
	}
	head := in.values.at(object.KindOf(s.Type).Files.Header)
	s.Text, s.Description, s.Language = text, in.Description, Language(cmp.Or(head.at("DDLANGUAGE").Text, head.at("MASTERLANG").Text))
	if len(in.Omitted) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("the file also holds %s, which ADT does not take.", strings.Join(in.Omitted, ", ")))
	}
	return nil
}
