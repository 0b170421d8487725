package documents

import (
	"cmp"
	"errors"
	"slices"

	"sap-mcp/internal/dictionary"
)

var dataElementKinds = map[dictionary.Kind]string{
	0: "", dictionary.OfDomain: "domain", dictionary.OfBuiltIn: "predefinedAbapType", dictionary.RefToBuiltIn: "refToPredefinedAbapType",
	dictionary.RefToDictionary: "refToDictionaryType", dictionary.RefToClass: "refToClifType",
}

func elementTypeSlots(t *dictionary.Type) []slot {
	return append([]slot{wordSlot("typeKind", &t.Kind, dataElementKinds), textSlot("typeName", &t.Name)},
		builtInSlots(&t.BuiltIn, "dataType", "dataTypeLength", "dataTypeDecimals")...)
}

func labelSlots(name string, l *dictionary.Label, limit int) []slot {
	return []slot{
		textSlot(name+"FieldLabel", &l.Text), numberSlot(name+"FieldLength", &l.Length, 2), numberSlot(name+"FieldMaxLength", &limit, 2),
	}
}

func dataElementSlots(e *dictionary.DataElement) []slot {
	return slices.Concat(
		elementTypeSlots(&e.Type),
		labelSlots("short", &e.Short, dictionary.MaxShort), labelSlots("medium", &e.Medium, dictionary.MaxMedium),
		labelSlots("long", &e.Long, dictionary.MaxLong), labelSlots("heading", &e.Heading, dictionary.MaxHeading),
		[]slot{
			textSlot("searchHelp", &e.SearchHelp), textSlot("searchHelpParameter", &e.SearchHelpParameter),
			textSlot("setGetParameter", &e.ParameterID), textSlot("defaultComponentName", &e.ComponentName),
			flagSlot("deactivateInputHistory", &e.NoInputHistory), flagSlot("changeDocument", &e.ChangeDocument),
			flagSlot("leftToRightDirection", &e.LeftToRight), flagSlot("deactivateBIDIFiltering", &e.NoBidiFiltering),
		},
	)
}

// declared leaves out what SAP derives from the type that t names.
func declared(t dictionary.Type) dictionary.Type {
	switch {
	case t.Kind.IsBuiltIn() && t.BuiltIn.Name != "":
		return dictionary.Type{Kind: t.Kind, BuiltIn: t.BuiltIn}
	case t.Kind == dictionary.RefToBuiltIn && t.Name != "": // DATA or ANY
		return dictionary.Type{Kind: dictionary.RefToDictionary, Name: t.Name}
	case !t.Kind.IsBuiltIn() && t.Name != "":
		return dictionary.Type{Kind: t.Kind, Name: t.Name}
	default:
		return dictionary.Type{}
	}
}

func readDataElement(document element) (dictionary.DataElement, error) {
	e := dictionary.DataElement{Description: document.core("description")}
	if !document.has("dataElement") {
		return e, errors.New("it holds no data element")
	}
	err := document.child("dataElement").read(dataElementSlots(&e)...)
	e.Type = declared(e.Type)
	return e, err
}

func writeDataElement(document element, old, e dictionary.DataElement) error {
	content := document.child("dataElement")
	if e.Type == old.Type { // then it goes back with what SAP has derived
		if err := content.read(elementTypeSlots(&e.Type)...); err != nil {
			return err
		}
	}
	e.Type.Kind = cmp.Or(e.Type.Kind, dictionary.OfDomain)
	content.write(dataElementSlots(&e)...)
	return nil
}
