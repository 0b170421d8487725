package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Discovery is the catalogue of a system's ADT resources. A missing entry is
// good evidence of a missing feature; a listed one may still be switched off.
type Discovery struct {
	collections map[string]bool
}

// Lists reports whether a collection, such as "datapreview/freestyle", exists.
func (d *Discovery) Lists(collection string) bool { return d.collections[collection] }

// Serves reports whether the system has the resource for an object type.
func (d *Discovery) Serves(t object.Type) bool {
	if t.InGroup() {
		t = object.FunctionGroup
	}
	return d.Lists(t.Kind().Collection)
}

// Discovery reads the catalogue once. That can take SAP many seconds, so it
// serves to explain failures and stays off the ordinary paths.
func (c *Client) Discovery(ctx context.Context) (*Discovery, error) {
	if known := c.discovery.Load(); known != nil {
		return known, nil
	}
	request := wire.Get(object.Root+"discovery", wire.Preferring("application/atomsvc+xml"), nil)
	discovery, err := wire.Exchange(ctx, c.conn, request, parseDiscovery)
	if err == nil {
		c.discovery.Store(discovery)
	}
	return discovery, err
}

func parseDiscovery(body []byte) (*Discovery, error) {
	service, err := wire.ParseXML[struct {
		XMLName     xml.Name    `xml:"service"`
		Collections []wire.Link `xml:"workspace>collection"`
	}](body)
	if err != nil {
		return nil, err
	}
	if len(service.Collections) == 0 { // it would prove every feature missing
		return nil, errors.New("it lists no resource")
	}
	discovery := &Discovery{collections: map[string]bool{}}
	for _, collection := range service.Collections {
		discovery.collections[strings.TrimPrefix(collection.Href, object.Root)] = true
	}
	return discovery, nil
}
