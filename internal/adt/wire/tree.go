package wire

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/icf"
)

// ParseTree reads a reply with its prefixes, so that it can be changed in
// places and sent back with all else as it came.
func ParseTree(body []byte) (*Element, error) {
	tokens := icf.NewXMLTokens(body)
	var open []Element
	for {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			opened := Node(prefixed(token.Name))
			for _, a := range token.Attr {
				opened = opened.With(prefixed(a.Name), a.Value)
			}
			open = append(open, opened)
		case xml.CharData:
			if last >= 0 {
				open[last].Text += string(token)
			}
		case xml.EndElement:
			if last < 0 || open[last].XMLName.Local != prefixed(token.Name) {
				return nil, fmt.Errorf("it closes %s, which is not open", prefixed(token.Name))
			}
			closed := open[last]
			if len(closed.Children) > 0 {
				closed.Text = "" // only indentation
			}
			if last == 0 {
				return &closed, nil
			}
			open = open[:last]
			open[last-1].Children = append(open[last-1].Children, closed)
		}
	}
}

func prefixed(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

func unprefixed(name string) string { return name[strings.Index(name, ":")+1:] }

func (e Element) Is(name string) bool { return unprefixed(e.XMLName.Local) == name }

// Own gives a name the element's prefix.
func (e *Element) Own(name string) string {
	return e.XMLName.Local[:strings.Index(e.XMLName.Local, ":")+1] + name
}

func (e *Element) Index(name string) int {
	return slices.IndexFunc(e.Children, func(child Element) bool { return child.Is(name) })
}

// Child returns the first child of that name, which it appends if there is none.
func (e *Element) Child(name string) *Element {
	if e.Index(name) < 0 {
		e.Children = append(e.Children, Node(e.Own(name)))
	}
	return &e.Children[e.Index(name)]
}

// Arrange adds the missing ones of these children, each after its predecessor: SAP insists on the order.
func (e *Element) Arrange(names ...string) {
	next := 0
	for _, name := range names {
		if e.Index(name) < 0 {
			e.Children = slices.Insert(e.Children, next, Node(e.Own(name)))
		}
		next = e.Index(name) + 1
	}
}

func (e *Element) All(name string) (children []*Element) {
	for i := range e.Children {
		if e.Children[i].Is(name) {
			children = append(children, &e.Children[i])
		}
	}
	return children
}

// Replace puts children where those of that name were, or else at the end.
func (e *Element) Replace(name string, children ...Element) {
	at := e.Index(name)
	if at < 0 {
		at = len(e.Children)
	}
	e.Children = slices.Insert(slices.DeleteFunc(e.Children, func(child Element) bool { return child.Is(name) }), at, children...)
}

// Attribute reads an attribute that has the element's own prefix.
func (e *Element) Attribute(name string) string { return e.value(e.Own(name)) }

// Core reads an attribute that all ADT objects share.
func (e *Element) Core(name string) string { return e.value("adtcore:" + name) }

func (e *Element) attributeIndex(attribute string) int {
	return slices.IndexFunc(e.Attributes, func(a xml.Attr) bool { return a.Name.Local == attribute })
}

func (e *Element) value(attribute string) string {
	if i := e.attributeIndex(attribute); i >= 0 {
		return e.Attributes[i].Value
	}
	return ""
}

func (e *Element) Set(attribute, value string) {
	if i := e.attributeIndex(attribute); i >= 0 {
		e.Attributes[i].Value = value
	} else {
		*e = e.With(attribute, value)
	}
}

// Slot ties a child element to a variable, for reading and writing alike.
type Slot struct {
	name  string
	read  func(text string) error
	write func() string
}

func TextSlot(name string, text *string) Slot {
	return Slot{name, func(value string) error { *text = value; return nil }, func() string { return *text }}
}

func FlagSlot(name string, on *bool) Slot {
	return Slot{name, func(value string) error { *on = value == "true"; return nil }, func() string { return strconv.FormatBool(*on) }}
}

func NumberSlot(name string, n *int, digits int) Slot {
	read := func(value string) (err error) {
		*n, err = strconv.Atoi("0" + strings.TrimSpace(value))
		return err
	}
	return Slot{name, read, func() string { return fmt.Sprintf("%0*d", digits, *n) }}
}

// WordSlot translates between SAP's words and ours.
func WordSlot[T comparable](name string, member *T, words map[T]string) Slot {
	read := func(value string) error {
		for meaning, word := range words {
			if word == value {
				*member = meaning
				return nil
			}
		}
		return fmt.Errorf("%q is unknown", value)
	}
	return Slot{name, read, func() string { return words[*member] }}
}

func (e *Element) Read(slots ...Slot) error {
	for _, s := range slots {
		if i := e.Index(s.name); i >= 0 {
			if err := s.read(e.Children[i].Text); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (e *Element) Write(slots ...Slot) {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = s.name
	}
	e.Arrange(names...)
	for _, s := range slots {
		e.Child(s.name).Text = s.write()
	}
}
