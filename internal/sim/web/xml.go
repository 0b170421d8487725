package web

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"time"
)

// Namespaces, and the beginning of link relations.
const (
	NSCore   = "http://www.sap.com/adt/core"
	NSSource = "http://www.sap.com/adt/abapsource"
	NSAtom   = "http://www.w3.org/2005/Atom"

	Relations = "http://www.sap.com/adt/relations/"
)

// Element is a node of a reply. Names carry their prefix, because some
// clients match on the prefixes that SAP uses rather than on namespaces.
type Element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*Element
}

// El starts an element. Attributes come as pairs of name and value.
func El(name string, attributes ...string) *Element {
	return (&Element{XMLName: xml.Name{Local: name}}).Set(attributes...)
}

// Leaf is an element that holds text.
func Leaf(name, text string, attributes ...string) *Element {
	e := El(name, attributes...)
	e.Text = text
	return e
}

// Set adds attributes, as pairs of name and value.
func (e *Element) Set(attributes ...string) *Element {
	for pair := range slices.Chunk(attributes, 2) {
		e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
	}
	return e
}

// Optional sets an attribute unless its value is empty.
func (e *Element) Optional(name, value string) *Element {
	if value == "" {
		return e
	}
	return e.Set(name, value)
}

// Flag sets an attribute that SAP sends only when it is true.
func (e *Element) Flag(name string, on bool) *Element {
	if !on {
		return e
	}
	return e.Set(name, "true")
}

// Add adds children.
func (e *Element) Add(children ...*Element) *Element {
	e.Children = append(e.Children, children...)
	return e
}

// Link is an Atom link.
func Link(href, rel string, attributes ...string) *Element {
	return El("atom:link", "href", href, "rel", rel).Set(attributes...).Set("xmlns:atom", NSAtom)
}

// ASX wraps values in the envelope of serialised ABAP data.
func ASX(values ...*Element) *Element {
	return El("asx:abap", "version", "1.0", "xmlns:asx", "http://www.sap.com/abapxml").
		Add(El("asx:values").Add(El("DATA").Add(values...)))
}

// markup escapes as SAP does, which lets through characters that XML forbids.
var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;")

func (e *Element) document() string {
	var text strings.Builder
	text.WriteString(`<?xml version="1.0" encoding="utf-8"?>`)
	e.writeTo(&text)
	return text.String()
}

func (e *Element) writeTo(text *strings.Builder) {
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

// Decode reads the XML body of a request.
func (c *Call) Decode(into any) error {
	decoder := xml.NewDecoder(strings.NewReader(c.Body))
	// Clients also declare ASCII, which is UTF-8 already.
	decoder.CharsetReader = func(_ string, body io.Reader) (io.Reader, error) { return body, nil }
	if err := decoder.Decode(into); err != nil {
		return InvalidData("An error occurred when deserializing the request: %v", err)
	}
	return nil
}

// Decoding hands a handler the XML body of its request.
func Decoding[T any](handle func(*Call, T) (Reply, error)) Handler {
	return func(c *Call) (Reply, error) {
		var body T
		if err := c.Decode(&body); err != nil {
			return Reply{}, err
		}
		return handle(c, body)
	}
}

// FieldElements are the components of an ABAP structure, from pairs of name and value.
func FieldElements(pairs ...string) []*Element {
	var elements []*Element
	for pair := range slices.Chunk(pairs, 2) {
		elements = append(elements, Leaf(pair[0], pair[1]))
	}
	return elements
}

// SapFeed starts the feed of dumps or of traces.
func (s *Server) SapFeed() *Element {
	return El("atom:feed", "xmlns:atom", NSAtom).Add(
		El("atom:author").Add(Leaf("atom:name", "SAP AG")),
		El("atom:contributor").Add(Leaf("atom:name", s.options.SID)),
	)
}

// SystemLink is a path in the form that Eclipse opens.
func (s *Server) SystemLink(path string) string { return "adt://" + s.options.SID + path }

// TimeLeaf is an element that holds a time.
func TimeLeaf(name string, at time.Time) *Element { return Leaf(name, at.UTC().Format(time.RFC3339)) }

// Folder returns the child that an attribute's value stands for, and adds it if need be.
func (e *Element) Folder(name, attribute, value string) *Element {
	i := slices.IndexFunc(e.Children, func(child *Element) bool { return child.Attributes[0].Value == value })
	if i < 0 {
		i = len(e.Children)
		e.Add(El(name, attribute, value))
	}
	return e.Children[i]
}

// Each renders the items of a list.
func Each[T any](items []T, render func(T) *Element) []*Element {
	elements := make([]*Element, len(items))
	for i, item := range items {
		elements[i] = render(item)
	}
	return elements
}
