package wire

import (
	"encoding/xml"
	"strings"

	"sap-mcp/internal/object"
)

const CoreNamespace = "http://www.sap.com/adt/core"

// Element is a node of a request body. Its names carry their prefixes, as in
// the bodies that SAP's own clients send; replies are matched by local name.
type Element struct {
	XMLName    xml.Name
	Attributes []xml.Attr
	Text       string
	Children   []Element
}

func Node(name string, children ...Element) Element {
	return Element{XMLName: xml.Name{Local: name}, Children: children}
}

func Leaf(name, text string) Element {
	return Element{XMLName: xml.Name{Local: name}, Text: text}
}

func (e Element) With(attribute, value string) Element {
	e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: attribute}, Value: value})
	return e
}

// markup escapes as package xml does, but keeps the characters that XML forbids,
// which that would replace. SAP sends them too, and can take or refuse them.
var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;")

func (e Element) Document() []byte { return e.appendTo([]byte(xml.Header)) }

func (e Element) appendTo(body []byte) []byte {
	body = append(body, "<"+e.XMLName.Local...)
	for _, a := range e.Attributes {
		body = append(body, " "+a.Name.Local+`="`+markup.Replace(a.Value)+`"`...)
	}
	body = append(body, ">"+markup.Replace(e.Text)...)
	for _, child := range e.Children {
		body = child.appendTo(body)
	}
	return append(body, "</"+e.XMLName.Local+">"...)
}

// ASXDocument wraps fields in the envelope of ABAP's canonical XML.
func ASXDocument(fields ...Element) []byte {
	return Node("asx:abap", Node("asx:values", Node("DATA", fields...))).
		With("xmlns:asx", "http://www.sap.com/abapxml").With("version", "1.0").Document()
}

func ASXType(dataname string) string {
	return "application/vnd.sap.as+xml; charset=UTF-8; dataname=" + dataname
}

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

type Link struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}
