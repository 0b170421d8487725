package adt

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
)

var (
	rowKinds = map[dictionary.Kind]string{
		dictionary.OfDictionary: "dictionaryType", dictionary.OfBuiltIn: "predefinedAbapType", dictionary.RefToBuiltIn: "refToPredefinedAbapType",
		dictionary.RefToDictionary: "refToDictionaryType", dictionary.RefToClass: "refToClassOrInterfaceType",
		dictionary.RangeOfBuiltIn: "rangeTypeOnPredefinedType", dictionary.RangeOfDictionary: "rangeTypeOnDataelement",
	}
	accessTypes = map[dictionary.Access]string{
		dictionary.Standard: "standard", dictionary.Sorted: "sorted", dictionary.Hashed: "hashed", dictionary.Index: "index", dictionary.AnyAccess: "notSpecified",
	}
	keyDefinitions = map[dictionary.KeyDefinition]string{
		dictionary.StandardKey: "standard", dictionary.RowKey: "rowType", dictionary.ComponentsKey: "keyComponents",
		dictionary.EmptyKey: "empty", dictionary.AnyKey: "notSpecified",
	}
	keyKinds = map[dictionary.Uniqueness]string{dictionary.Unique: "unique", dictionary.NonUnique: "nonUnique", dictionary.AnyUniqueness: "notSpecified"}
)

func rowSlots(t *dictionary.TableType) []wire.Slot {
	return []wire.Slot{wire.WordSlot("typeKind", &t.Row.Kind, rowKinds), wire.TextSlot("typeName", &t.Row.Name)}
}

func rowBuiltInSlots(t *dictionary.TableType) []wire.Slot {
	return builtInSlots(&t.Row.BuiltIn, "dataType", "length", "decimals")
}

func accessSlots(t *dictionary.TableType) []wire.Slot {
	return []wire.Slot{wire.NumberSlot("initialRowCount", &t.InitialRows, 5), wire.WordSlot("accessType", &t.Access, accessTypes)}
}

func keySlots(k *dictionary.Key) []wire.Slot {
	return []wire.Slot{wire.WordSlot("definition", &k.Definition, keyDefinitions), wire.WordSlot("kind", &k.Uniqueness, keyKinds)}
}

func readTableType(document *wire.Element) (dictionary.TableType, error) {
	t := dictionary.TableType{Description: document.Core("description")}
	if document.Index("rowType") < 0 || document.Index("primaryKey") < 0 {
		return t, errors.New("it holds no row type or no key")
	}
	row, key := document.Child("rowType"), document.Child("primaryKey")
	err := errors.Join(
		row.Read(append(rowSlots(&t), wire.TextSlot("rangeType", &t.RangeRow))...), row.Child("builtInType").Read(rowBuiltInSlots(&t)...),
		document.Read(accessSlots(&t)...), key.Read(keySlots(&t.Key)...),
	)
	if t.Row = declared(t.Row); t.Key.Definition == dictionary.ComponentsKey {
		for _, component := range key.Child("components").All("component") {
			t.Key.Components = append(t.Key.Components, component.Attribute("name"))
		}
	}
	return t, err
}

func writeTableType(document *wire.Element, old, t dictionary.TableType) error {
	document.Arrange("rowType", "initialRowCount", "accessType", "primaryKey")
	document.Write(accessSlots(&t)...)
	row, key := document.Child("rowType"), document.Child("primaryKey")
	row.Arrange("typeKind", "typeName", "builtInType", "rangeType")
	if row.Child("rangeType").Text = t.RangeRow; t.Row != old.Row {
		row.Write(rowSlots(&t)...)
		row.Child("builtInType").Write(rowBuiltInSlots(&t)...)
	}
	key.Write(keySlots(&t.Key)...)
	if slices.Equal(t.Key.Components, old.Key.Components) {
		return nil
	}
	components := key.Child("components")
	components.Set(key.Own("isVisible"), strconv.FormatBool(len(t.Key.Components) > 0))
	components.Children = nil
	for _, name := range t.Key.Components {
		components.Children = append(components.Children, wire.Node(key.Own("component")).With(key.Own("name"), name))
	}
	return nil
}

func omittedOfTableType(document *wire.Element) string {
	var omitted []string
	if document.Child("secondaryKeys").Index("secondaryKey") >= 0 {
		omitted = append(omitted, "secondary keys")
	}
	if document.Child("primaryKey").Child("alias").Text != "" {
		omitted = append(omitted, "a key alias")
	}
	return strings.Join(omitted, " and ")
}
