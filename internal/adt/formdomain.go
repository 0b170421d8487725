package adt

import (
	"errors"
	"slices"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
)

func builtInSlots(b *dictionary.BuiltIn, name, length, decimals string) []wire.Slot {
	return []wire.Slot{wire.TextSlot(name, &b.Name), wire.NumberSlot(length, &b.Length, 6), wire.NumberSlot(decimals, &b.Decimals, 6)}
}

func domainTypeSlots(d *dictionary.Domain) []wire.Slot {
	return builtInSlots(&d.Type, "datatype", "length", "decimals")
}

func outputSlots(d *dictionary.Domain) []wire.Slot {
	return []wire.Slot{
		wire.NumberSlot("length", &d.OutputLength, 6), wire.NumberSlot("style", &d.OutputStyle, 2), wire.TextSlot("conversionExit", &d.ConversionExit),
		wire.FlagSlot("signExists", &d.Sign), wire.FlagSlot("lowercase", &d.Lowercase), wire.FlagSlot("ampmFormat", &d.AmPm),
	}
}

func fixedValueSlots(position int, v *dictionary.FixedValue) []wire.Slot {
	return []wire.Slot{wire.NumberSlot("position", &position, 4), wire.TextSlot("low", &v.Low), wire.TextSlot("high", &v.High), wire.TextSlot("text", &v.Text)}
}

func readDomain(document *wire.Element) (dictionary.Domain, error) {
	d := dictionary.Domain{Description: document.Core("description")}
	content := document.Child("content")
	err := errors.Join(content.Child("typeInformation").Read(domainTypeSlots(&d)...), content.Child("outputInformation").Read(outputSlots(&d)...))
	values := content.Child("valueInformation")
	for _, table := range values.All("valueTableRef") {
		d.ValueTable = table.Core("name")
	}
	for _, value := range values.Child("fixValues").All("fixValue") {
		var v dictionary.FixedValue
		err = errors.Join(err, value.Read(fixedValueSlots(0, &v)...))
		d.Values = append(d.Values, v)
	}
	return d, err
}

func writeDomain(document *wire.Element, old, d dictionary.Domain) error {
	content := document.Child("content")
	content.Child("typeInformation").Write(domainTypeSlots(&d)...)
	content.Child("outputInformation").Write(outputSlots(&d)...)
	values := content.Child("valueInformation")
	if values.Index("appendExists") < 0 {
		values.Children = slices.Insert(values.Children, values.Index("fixValues"), wire.Leaf(values.Own("appendExists"), "false"))
	}
	if d.ValueTable != old.ValueTable {
		values.Replace("valueTableRef")
		if d.ValueTable != "" {
			table := object.Object{Type: object.Table, Name: d.ValueTable}
			values.Children = slices.Insert(values.Children, 0,
				named(values.Own("valueTableRef"), table.Name).With("adtcore:type", string(table.Type)).With("adtcore:uri", table.URI()))
		}
	}
	if slices.Equal(d.Values, old.Values) {
		return nil
	}
	if omittedOfDomain(document) != "" {
		return errors.New("it has an append, and ADT is not known to keep its own fixed values apart from appended ones. Change them in SE11")
	}
	list := make([]wire.Element, len(d.Values))
	for i := range d.Values {
		list[i] = wire.Node(values.Own("fixValue"))
		list[i].Write(fixedValueSlots(i+1, &d.Values[i])...)
	}
	values.Child("fixValues").Replace("fixValue", list...)
	return nil
}

func omittedOfDomain(document *wire.Element) string {
	if document.Child("content").Child("valueInformation").Child("appendExists").Text == "true" {
		return "an append"
	}
	return ""
}
