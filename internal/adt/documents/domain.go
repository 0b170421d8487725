package documents

import (
	"errors"
	"slices"

	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
)

func builtInSlots(b *dictionary.BuiltIn, name, length, decimals string) []slot {
	return []slot{textSlot(name, &b.Name), numberSlot(length, &b.Length, 6), numberSlot(decimals, &b.Decimals, 6)}
}

func domainTypeSlots(d *dictionary.Domain) []slot {
	return builtInSlots(&d.Type, "datatype", "length", "decimals")
}

func outputSlots(d *dictionary.Domain) []slot {
	return []slot{
		numberSlot("length", &d.OutputLength, 6), numberSlot("style", &d.OutputStyle, 2), textSlot("conversionExit", &d.ConversionExit),
		flagSlot("signExists", &d.Sign), flagSlot("lowercase", &d.Lowercase), flagSlot("ampmFormat", &d.AmPm),
	}
}

func fixedValueSlots(position int, v *dictionary.FixedValue) []slot {
	return []slot{numberSlot("position", &position, 4), textSlot("low", &v.Low), textSlot("high", &v.High), textSlot("text", &v.Text)}
}

func readDomain(document element) (dictionary.Domain, error) {
	d := dictionary.Domain{Description: document.core("description")}
	content := document.child("content")
	err := errors.Join(
		content.child("typeInformation").read(domainTypeSlots(&d)...), content.child("outputInformation").read(outputSlots(&d)...),
	)
	values := content.child("valueInformation")
	for _, table := range values.all("valueTableRef") {
		d.ValueTable = table.core("name")
	}
	for _, value := range values.child("fixValues").all("fixValue") {
		var v dictionary.FixedValue
		err = errors.Join(err, value.read(fixedValueSlots(0, &v)...))
		d.Values = append(d.Values, v)
	}
	return d, err
}

func writeDomain(document element, old, d dictionary.Domain) error {
	content := document.child("content")
	content.child("typeInformation").write(domainTypeSlots(&d)...)
	content.child("outputInformation").write(outputSlots(&d)...)
	values := content.child("valueInformation")
	if !values.has("appendExists") {
		values.InsertChildAt(values.child("fixValues").Index(), values.create("appendExists").Element)
		values.child("appendExists").setText("false")
	}
	if d.ValueTable != old.ValueTable {
		values.replace("valueTableRef")
		if d.ValueTable != "" {
			table := object.Object{Type: object.Table, Name: d.ValueTable}
			values.arrange("valueTableRef")
			values.child("valueTableRef").setCore("name", table.Name).setCore("type", string(table.Type)).setCore("uri", table.URI())
		}
	}
	if slices.Equal(d.Values, old.Values) {
		return nil
	}
	if omittedOfDomain(document) != "" {
		return errors.New("it has an append, and ADT is not known to keep its own fixed values apart from appended ones. " +
			"Change them in SE11")
	}
	list := make([]element, len(d.Values))
	for i := range d.Values {
		list[i] = values.create("fixValue")
		list[i].write(fixedValueSlots(i+1, &d.Values[i])...)
	}
	values.child("fixValues").replace("fixValue", list...)
	return nil
}

func omittedOfDomain(document element) string {
	if document.child("content").child("valueInformation").child("appendExists").text() == "true" {
		return "an append"
	}
	return ""
}
