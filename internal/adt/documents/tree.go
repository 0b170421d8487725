package documents

import (
	"bytes"
	"encoding/xml"
	"slices"

	"github.com/beevik/etree"

	"sap-mcp/internal/icf"
)

// element is a node of a document, which is changed in places and sent back with all else as it came.
// It holds the characters that XML forbids in disguise, since etree would refuse or replace them.
type element struct{ *etree.Element }

func parseTree(body []byte) (element, error) {
	// etree has no limit on the number of elements, and takes a reply without any.
	if err := icf.UnmarshalXML(body, &struct{}{}); err != nil {
		return element{}, err
	}
	tree := etree.NewDocument()
	if err := tree.ReadFromBytes(icf.DisguiseXML(body)); err != nil {
		return element{}, err
	}
	tree.IndentWithSettings(&etree.IndentSettings{Spaces: etree.NoIndent, PreserveLeafWhitespace: true})
	return element{tree.Root()}, nil
}

func (e element) bytes() []byte {
	var body bytes.Buffer
	e.WriteTo(&body, &etree.WriteSettings{CanonicalEndTags: true, CanonicalText: true, CanonicalAttrVal: true})
	return []byte(xml.Header + icf.Reveal(body.String()))
}

// create returns an element with the prefix of e, and without a place yet.
func (e element) create(name string) element {
	created := etree.NewElement(name)
	created.Space = e.Space
	return element{created}
}

func (e element) has(name string) bool { return e.SelectElement(name) != nil }

// child returns the first child of that name, which it appends if there is none.
func (e element) child(name string) element {
	if !e.has(name) {
		e.AddChild(e.create(name).Element)
	}
	return element{e.SelectElement(name)}
}

func (e element) all(name string) (children []element) {
	for child := range e.SelectElementsSeq(name) {
		children = append(children, element{child})
	}
	return children
}

// arrange adds the missing ones of these children, each after its predecessor: SAP insists on the order.
func (e element) arrange(names ...string) {
	next := 0
	for _, name := range names {
		if !e.has(name) {
			e.InsertChildAt(next, e.create(name).Element)
		}
		next = e.child(name).Index() + 1
	}
}

// replace puts children where those of that name were, or else at the end.
func (e element) replace(name string, children ...element) {
	at := e.child(name).Index()
	for _, old := range slices.Backward(e.all(name)) {
		old.Remove()
	}
	for i, child := range children {
		e.InsertChildAt(at+i, child.Element)
	}
}

func (e element) text() string { return icf.Reveal(e.Text()) }

func (e element) setText(text string) { e.SetText(icf.Disguise(text)) }

// attribute reads an attribute that has the element's own prefix.
func (e element) attribute(name string) string {
	return icf.Reveal(e.SelectAttrValue(e.Space+":"+name, ""))
}

func (e element) set(name, value string) element {
	e.CreateAttr(e.Space+":"+name, icf.Disguise(value))
	return e
}

// core reads an attribute that all ADT objects share.
func (e element) core(name string) string { return icf.Reveal(e.SelectAttrValue("adtcore:"+name, "")) }

func (e element) setCore(name, value string) element {
	e.CreateAttr("adtcore:"+name, icf.Disguise(value))
	return e
}
