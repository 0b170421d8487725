package sim

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

const (
	nsCore   = "http://www.sap.com/adt/core"
	nsSource = "http://www.sap.com/adt/abapsource"
	nsAtom   = "http://www.w3.org/2005/Atom"

	relations = "http://www.sap.com/adt/relations/"
)

// element is a node of a reply. Names carry their prefix, because some
// clients match on the prefixes that SAP uses rather than on namespaces.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*element
}

// el starts an element. Attributes come as pairs of name and value.
func el(name string, attributes ...string) *element {
	return (&element{XMLName: xml.Name{Local: name}}).set(attributes...)
}

// leaf is an element that holds text.
func leaf(name, text string, attributes ...string) *element {
	e := el(name, attributes...)
	e.Text = text
	return e
}

func (e *element) set(attributes ...string) *element {
	for pair := range slices.Chunk(attributes, 2) {
		e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
	}
	return e
}

// optional sets an attribute unless its value is empty.
func (e *element) optional(name, value string) *element {
	if value == "" {
		return e
	}
	return e.set(name, value)
}

// flag sets an attribute that SAP sends only when it is true.
func (e *element) flag(name string, on bool) *element {
	if !on {
		return e
	}
	return e.set(name, "true")
}

func (e *element) add(children ...*element) *element {
	e.Children = append(e.Children, children...)
	return e
}

func link(href, rel string, attributes ...string) *element {
	return el("atom:link", "href", href, "rel", rel).set(attributes...).set("xmlns:atom", nsAtom)
}

// asx wraps values in the envelope of serialised ABAP data.
func asx(values ...*element) *element {
	return el("asx:abap", "version", "1.0", "xmlns:asx", "http://www.sap.com/abapxml").
		add(el("asx:values").add(el("DATA").add(values...)))
}

// markup escapes as SAP does, which lets through characters that XML forbids.
var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;")

func (e *element) document() string {
	var text strings.Builder
	text.WriteString(`<?xml version="1.0" encoding="utf-8"?>`)
	e.writeTo(&text)
	return text.String()
}

func (e *element) writeTo(text *strings.Builder) {
	if e == nil {
		return
	}
	text.WriteString("<" + e.XMLName.Local)
	for _, a := range e.Attributes {
		text.WriteString(" " + a.Name.Local + `="` + markup.Replace(a.Value) + `"`)
	}
	if e.Text == "" && len(e.Children) == 0 { // clients match on this spelling
		text.WriteString("/>")
		return
	}
	text.WriteString(">" + markup.Replace(e.Text))
	for _, child := range e.Children {
		child.writeTo(text)
	}
	text.WriteString("</" + e.XMLName.Local + ">")
}

// decode reads the XML body of a request.
func (c *call) decode(into any) error {
	decoder := xml.NewDecoder(strings.NewReader(c.body))
	// Clients also declare ASCII, which is UTF-8 already.
	decoder.CharsetReader = func(_ string, body io.Reader) (io.Reader, error) { return body, nil }
	if err := decoder.Decode(into); err != nil {
		return invalidData("An error occurred when deserializing the request: %v", err)
	}
	return nil
}
