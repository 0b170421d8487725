package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"slices"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Ping reads ADT's short catalogue, or the full one on a system that lacks it.
func (c *Client) Ping(ctx context.Context) error {
	type service struct {
		XMLName xml.Name `xml:"service"`
	}
	request := wire.Get(object.Root+"core/discovery", wire.Preferring("application/atomsvc+xml"), nil)
	_, err := wire.Exchange(ctx, c.conn, request, wire.ParseXML[service])
	if IsNotFound(err) {
		_, err = c.Discovery(ctx)
	}
	return err
}

// KeepsContext reports whether SAP opens a stateful context on request, without
// which no lock lasts. It fails if a second request does not find that context.
func (c *Client) KeepsContext(ctx context.Context) (keeps bool, err error) {
	session := c.conn.NewSession()
	defer func() { err = errors.Join(err, session.Close(ctx)) }()
	for range 2 {
		if _, err := session.Do(ctx, wire.Get(object.Root+"compatibility/graph", "*/*", nil)); err != nil || !session.HasContext() {
			return false, err
		}
	}
	return true, nil
}

// LinksRevisions reports whether a class's document links to its earlier
// versions, for which the catalogue has no entry.
func (c *Client) LinksRevisions(ctx context.Context, class object.Object) (bool, error) {
	type relation struct {
		Rel string `xml:"rel,attr"`
	}
	request := wire.Get(class.URI(), wire.Preferring(wire.Vendor(class.Type.Kind().MediaType)), nil)
	document, err := wire.Exchange(ctx, c.conn, request, wire.ParseXML[struct {
		Links []relation `xml:"include>link"`
	}])
	return slices.Contains(document.Links, relation{"http://www.sap.com/adt/relations/versions"}), err
}
