package adt

import (
	"cmp"
	"errors"
	"slices"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
)

var dataElementKinds = map[dictionary.Kind]string{
	0: "", dictionary.OfDomain: "domain", dictionary.OfBuiltIn: "predefinedAbapType", dictionary.RefToBuiltIn: "refToPredefinedAbapType",
	dictionary.RefToDictionary: "refToDictionaryType", dictionary.RefToClass: "refToClifType",
}

func elementTypeSlots(t *dictionary.Type) []wire.Slot {
	return append([]wire.Slot{wire.WordSlot("typeKind", &t.Kind, dataElementKinds), wire.TextSlot("typeName", &t.Name)},
		builtInSlots(&t.BuiltIn, "dataType", "dataTypeLength", "dataTypeDecimals")...)
}

func labelSlots(name string, l *dictionary.Label, limit int) []wire.Slot {
	return []wire.Slot{wire.TextSlot(name+"FieldLabel", &l.Text), wire.NumberSlot(name+"FieldLength", &l.Length, 2), wire.NumberSlot(name+"FieldMaxLength", &limit, 2)}
}

func dataElementSlots(e *dictionary.DataElement) []wire.Slot {
	return slices.Concat(
		elementTypeSlots(&e.Type),
		labelSlots("short", &e.Short, dictionary.MaxShort), labelSlots("medium", &e.Medium, dictionary.MaxMedium),
		labelSlots("long", &e.Long, dictionary.MaxLong), labelSlots("heading", &e.Heading, dictionary.MaxHeading),
		[]wire.Slot{
			wire.TextSlot("searchHelp", &e.SearchHelp), wire.TextSlot("searchHelpParameter", &e.SearchHelpParameter),
			wire.TextSlot("setGetParameter", &e.ParameterID), wire.TextSlot("defaultComponentName", &e.ComponentName),
			wire.FlagSlot("deactivateInputHistory", &e.NoInputHistory), wire.FlagSlot("changeDocument", &e.ChangeDocument),
			wire.FlagSlot("leftToRightDirection", &e.LeftToRight), wire.FlagSlot("deactivateBIDIFiltering", &e.NoBidiFiltering),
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

func readDataElement(document *wire.Element) (dictionary.DataElement, error) {
	e := dictionary.DataElement{Description: document.Core("description")}
	if document.Index("dataElement") < 0 {
		return e, errors.New("it holds no data element")
	}
	err := document.Child("dataElement").Read(dataElementSlots(&e)...)
	e.Type = declared(e.Type)
	return e, err
}

func writeDataElement(document *wire.Element, old, e dictionary.DataElement) error {
	content := document.Child("dataElement")
	if e.Type == old.Type { // then it goes back with what SAP has derived
		if err := content.Read(elementTypeSlots(&e.Type)...); err != nil {
			return err
		}
	}
	e.Type.Kind = cmp.Or(e.Type.Kind, dictionary.OfDomain)
	content.Write(dataElementSlots(&e)...)
	return nil
}
