package abapgit

import (
	"fmt"
	"slices"

	"sap-mcp/internal/dictionary"
)

// A table's file says that a field refers to another. Whether that is its currency or its unit,
// which DDL has to say, follows from the field's data element.

// TextReader reads the text of a DTEL or DOMA. That of one which does not exist is empty.
type TextReader func(objectType, name string) (string, error)

// typeOfField finds the code of a field's built-in type. It is empty if that is not known.
type typeOfField func(tableField) (string, error)

func (s sideFile) completeAmounts(typeOf typeOfField) (err error) {
	for i, f := range s.Fields {
		if f.ReferenceField == "" || f.DataType != "" || f.NamedType == "" {
			continue
		}
		if s.Fields[i].DataType, err = typeOf(f); err != nil {
			return fmt.Errorf("the type of %s-%s cannot be looked up: %w", s.Table.Name, f.Name, err)
		}
	}
	return nil
}

func (read TextReader) typeOf(f tableField) (string, error) {
	text, err := read("DTEL", f.NamedType)
	element, _ := dictionary.ParseDataElement(text) // an empty text has no type
	if err != nil || element.Type.Kind != dictionary.OfDomain {
		return element.Type.BuiltIn.Name, err
	}
	text, err = read("DOMA", element.Type.Name)
	domain, _ := dictionary.ParseDomain(text)
	return domain.Type.Name, err
}

// after prefers what the repository has, since an import brings that into SAP.
func (read TextReader) after(items []Item) TextReader {
	return func(objectType, name string) (string, error) {
		if i := slices.IndexFunc(items, func(item Item) bool {
			return item.Type == objectType && item.Name == name && item.Obstacle == ""
		}); i >= 0 {
			return items[i].Parts[0].Text, nil
		}
		return read(objectType, name)
	}
}

// typesIn goes by the DDL of the same table.
func typesIn(ddl string) typeOfField {
	table, _ := parseTable(ddl) // what it cannot read stays unknown
	return func(f tableField) (string, error) {
		if i := slices.IndexFunc(table.Fields, func(other tableField) bool { return other.Name == f.Name }); i >= 0 {
			return table.Fields[i].DataType, nil
		}
		return "", nil
	}
}
