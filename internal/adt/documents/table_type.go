package documents

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/dictionary"
)

var (
	rowKinds = map[dictionary.Kind]string{
		dictionary.OfDictionary: "dictionaryType", dictionary.OfBuiltIn: "predefinedAbapType",
		dictionary.RefToBuiltIn: "refToPredefinedAbapType", dictionary.RefToDictionary: "refToDictionaryType",
		dictionary.RefToClass:     "refToClassOrInterfaceType",
		dictionary.RangeOfBuiltIn: "rangeTypeOnPredefinedType", dictionary.RangeOfDictionary: "rangeTypeOnDataelement",
	}
	accessTypes = map[dictionary.Access]string{
		dictionary.Standard: "standard", dictionary.Sorted: "sorted", dictionary.Hashed: "hashed",
		dictionary.Index: "index", dictionary.AnyAccess: "notSpecified",
	}
	keyDefinitions = map[dictionary.KeyDefinition]string{
		dictionary.StandardKey: "standard", dictionary.RowKey: "rowType", dictionary.ComponentsKey: "keyComponents",
		dictionary.EmptyKey: "empty", dictionary.AnyKey: "notSpecified",
	}
	keyKinds = map[dictionary.Uniqueness]string{
		dictionary.Unique: "unique", dictionary.NonUnique: "nonUnique", dictionary.AnyUniqueness: "notSpecified",
	}
)

func rowSlots(t *dictionary.TableType) []slot {
	return []slot{wordSlot("typeKind", &t.Row.Kind, rowKinds), textSlot("typeName", &t.Row.Name)}
}

func rowBuiltInSlots(t *dictionary.TableType) []slot {
	return builtInSlots(&t.Row.BuiltIn, "dataType", "length", "decimals")
}

func accessSlots(t *dictionary.TableType) []slot {
	return []slot{numberSlot("initialRowCount", &t.InitialRows, 5), wordSlot("accessType", &t.Access, accessTypes)}
}

func keySlots(k *dictionary.Key) []slot {
	return []slot{wordSlot("definition", &k.Definition, keyDefinitions), wordSlot("kind", &k.Uniqueness, keyKinds)}
}

func readTableType(document element) (dictionary.TableType, error) {
	t := dictionary.TableType{Description: document.core("description")}
	if !document.has("rowType") || !document.has("primaryKey") {
		return t, errors.New("it holds no row type or no key")
	}
	row, key := document.child("rowType"), document.child("primaryKey")
	err := errors.Join(
		row.read(append(rowSlots(&t), textSlot("rangeType", &t.RangeRow))...), row.child("builtInType").read(rowBuiltInSlots(&t)...),
		document.read(accessSlots(&t)...), key.read(keySlots(&t.Key)...),
	)
	t.Row = declared(t.Row)
	if t.Key.Definition == dictionary.ComponentsKey {
		for _, component := range key.child("components").all("component") {
			t.Key.Components = append(t.Key.Components, component.attribute("name"))
		}
	}
	return t, err
}

func writeTableType(document element, old, t dictionary.TableType) error {
	document.arrange("rowType", "initialRowCount", "accessType", "primaryKey")
	document.write(accessSlots(&t)...)
	row, key := document.child("rowType"), document.child("primaryKey")
	row.arrange("typeKind", "typeName", "builtInType", "rangeType")
	row.child("rangeType").setText(t.RangeRow)
	if t.Row != old.Row {
		row.write(rowSlots(&t)...)
		row.child("builtInType").write(rowBuiltInSlots(&t)...)
	}
	key.write(keySlots(&t.Key)...)
	if slices.Equal(t.Key.Components, old.Key.Components) {
		return nil
	}
	components := key.child("components")
	components.set("isVisible", strconv.FormatBool(len(t.Key.Components) > 0))
	components.Child = nil
	for _, name := range t.Key.Components {
		components.AddChild(key.create("component").set("name", name).Element)
	}
	return nil
}

func omittedOfTableType(document element) string {
	var omitted []string
	if document.child("secondaryKeys").has("secondaryKey") {
		omitted = append(omitted, "secondary keys")
	}
	if document.child("primaryKey").child("alias").text() != "" {
		omitted = append(omitted, "a key alias")
	}
	return strings.Join(omitted, " and ")
}
