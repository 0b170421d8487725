package wire

import (
	"encoding/xml"
	"strings"
	"time"

	"sap-mcp/internal/object"
)

// CoreNamespace is the namespace of the prefix adtcore.
const CoreNamespace = "http://www.sap.com/adt/core"

// Element is a node of a request body. Its names carry their prefixes, as in
// the bodies that SAP's own clients send; replies are matched by local name.
type Element struct {
	name       string
	attributes []xml.Attr
	text       string
	Children   []Element
}

// Node is an element with children.
func Node(name string, children ...Element) Element {
	return Element{name: name, Children: children}
}

// Leaf is an element with a text.
func Leaf(name, text string) Element {
	return Element{name: name, text: text}
}

// With returns the element with one more attribute.
func (e Element) With(attribute, value string) Element {
	e.attributes = append(e.attributes, xml.Attr{Name: xml.Name{Local: attribute}, Value: value})
	return e
}

// markup escapes as package xml does, but keeps the characters that XML forbids,
// which that would replace. SAP sends them too, and can take or refuse them.
var markup = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;",
)

// Document is the request body that has e as its root.
func (e Element) Document() []byte { return e.appendTo([]byte(xml.Header)) }

func (e Element) appendTo(body []byte) []byte {
	body = append(body, "<"+e.name...)
	for _, a := range e.attributes {
		body = append(body, " "+a.Name.Local+`="`+markup.Replace(a.Value)+`"`...)
	}
	body = append(body, ">"+markup.Replace(e.text)...)
	for _, child := range e.Children {
		body = child.appendTo(body)
	}
	return append(body, "</"+e.name+">"...)
}

// ASXDocument wraps fields in the envelope of ABAP's canonical XML.
func ASXDocument(fields ...Element) []byte {
	return Node("asx:abap", Node("asx:values", Node("DATA", fields...))).
		With("xmlns:asx", "http://www.sap.com/abapxml").With("version", "1.0").Document()
}

// ASXType is the media type of an [ASXDocument].
func ASXType(dataname string) string {
	return "application/vnd.sap.as+xml; charset=UTF-8; dataname=" + dataname
}

// ParseASX decodes the data in the envelope of ABAP's canonical XML.
func ParseASX[T any](body []byte) (T, error) {
	envelope, err := ParseXML[struct {
		XMLName xml.Name `xml:"http://www.sap.com/abapxml abap"`
		Data    T        `xml:"values>DATA"`
	}](body)
	return envelope.Data, err
}

// Reference is the attribute group by which ADT points to an object.
type Reference struct {
	URI         string      `xml:"uri,attr"`
	Type        object.Type `xml:"http://www.sap.com/adt/core type,attr"`
	Name        string      `xml:"name,attr"`
	Package     string      `xml:"packageName,attr"`
	Description string      `xml:"description,attr"`
}

// Link is an Atom link.
type Link struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

// Feed is an Atom feed with entries of type E.
type Feed[E any] struct {
	XMLName xml.Name  `xml:"feed"`
	Updated time.Time `xml:"updated"`
	Links   []Link    `xml:"link"`
	Entries []E       `xml:"entry"`
}

// LastSegment is the id at the end of a URI, escaped as SAP sent it.
func LastSegment(uri string) string { return uri[strings.LastIndexByte(uri, '/')+1:] }
