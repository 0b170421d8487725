package adt

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Element is what the compiler knows of an identifier. One without a name is
// an identifier that SAP could not resolve.
type Element struct {
	Type        object.Type
	Name        string
	Description string
	Properties  map[string]string // visibility, level, paramType, abapType, optional, …
	Components  []Element
}

// Element resolves the identifier at a position of a source. The resource
// navigation/target is no substitute: it echoes its input when it fails.
func (c *Client) Element(ctx context.Context, source Source, line, column int) (Element, error) {
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "abapsource/codecompletion/elementinfo",
		Query:  url.Values{"uri": {source.URIAt(line, column)}},
		Accept: "application/*", ContentType: wire.PlainText, Body: []byte(source.Text),
	}, parseElement)
}

// Target finds the definition of the identifier between two columns of a line. Where SAP cannot, it returns that very place.
func (c *Client) Target(ctx context.Context, source Source, line, from, to int) (object.Location, error) {
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "navigation/target",
		Query:  url.Values{"uri": {fmt.Sprintf("%s;end=%d,%d", source.URIAt(line, from), line, to)}, "filter": {"definition"}},
		Accept: "application/*", ContentType: wire.PlainText, Body: []byte(source.Text),
	}, func(body []byte) (object.Location, error) {
		target, err := wire.ParseXML[struct {
			XMLName xml.Name `xml:"objectReference"`
			URI     string   `xml:"uri,attr"`
		}](body)
		return object.ParseURI(target.URI), err
	})
}

type elementInfo struct {
	XMLName xml.Name `xml:"elementInfo"`
	wire.Reference
	Entries []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"properties>entry"`
	Documentation []struct {
		Rel  string `xml:"rel,attr"`
		Text string `xml:",chardata"`
	} `xml:"documentation"`
	Children []elementInfo `xml:"elementInfo"`
}

func parseElement(body []byte) (Element, error) {
	info, err := wire.ParseXML[elementInfo](body)
	return info.element(), err
}

func (info elementInfo) element() Element {
	e := Element{Type: info.Type, Name: info.Name, Properties: map[string]string{}}
	for _, entry := range info.Entries {
		e.Properties[entry.Key] = strings.TrimSpace(entry.Value)
	}
	for _, documentation := range info.Documentation {
		if documentation.Rel == "shorttext" {
			e.Description = documentation.Text
		}
	}
	for _, child := range info.Children {
		e.Components = append(e.Components, child.element())
	}
	return e
}
