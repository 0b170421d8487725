package adt

import (
	"context"
	"encoding/xml"
	"fmt"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Draft is an entry in the list of inactive objects. One object can have
// many, such as one for each method.
type Draft struct {
	// Object is what the entry belongs to. Its type may be one without a resource.
	object.Object
	User    string // empty on old releases
	Request string
	Deleted bool

	ref draftReference
}

type draftReference struct {
	wire.Reference
	ParentURI string `xml:"parentUri,attr"`
}

// BelongsTo reports whether the entry is the object itself or lies beneath it.
func (d Draft) BelongsTo(obj object.Object) bool {
	return d.Object == obj || d.Owner() == obj || object.ParseURI(d.ref.ParentURI).Object == obj
}

func (d Draft) reference() wire.Element {
	ref := named("adtcore:objectReference", d.ref.Name).With("adtcore:uri", d.ref.URI).With("adtcore:type", string(d.ref.Type))
	if d.ref.ParentURI != "" {
		ref = ref.With("adtcore:parentUri", d.ref.ParentURI)
	}
	return ref
}

// Drafts lists the inactive objects of the logon user.
func (c *Client) Drafts(ctx context.Context) ([]Draft, error) {
	accept := wire.Vendor("inactivectsobjects.v1+xml") + ", application/xml;q=0.8"
	return wire.Exchange(ctx, c.conn, wire.Get(object.Root+"activation/inactiveobjects", accept, nil), parseDrafts)
}

// parseDrafts reads both the nested list and the flat one of old releases.
func parseDrafts(body []byte) ([]Draft, error) {
	list, err := wire.ParseXML[struct {
		XMLName xml.Name
		Flat    []draftReference `xml:"objectReference"`
		Entries []struct {
			Object struct {
				User    string         `xml:"user,attr"`
				Deleted bool           `xml:"deleted,attr"`
				Ref     draftReference `xml:"ref"`
			} `xml:"object"`
			Task draftReference `xml:"transport>ref"`
		} `xml:"entry"`
	}](body)
	if err != nil {
		return nil, err
	}
	if kind := list.XMLName.Local; kind != "inactiveObjects" && kind != "objectReferences" {
		return nil, fmt.Errorf("it is a document of type %s", kind)
	}
	var drafts []Draft
	for _, ref := range list.Flat {
		drafts = append(drafts, ref.draft())
	}
	for _, entry := range list.Entries {
		if entry.Object.Ref.URI == "" { // a row for a request or a task
			continue
		}
		draft := entry.Object.Ref.draft()
		draft.User, draft.Deleted = entry.Object.User, entry.Object.Deleted
		draft.Request = strings.ToUpper(entry.Task.ParentURI[strings.LastIndex(entry.Task.ParentURI, "/")+1:])
		drafts = append(drafts, draft)
	}
	return drafts, nil
}

func (r draftReference) draft() Draft {
	if located := object.ParseURI(r.URI); located.Known() {
		return Draft{Object: located.Object, ref: r}
	}
	return Draft{Object: entry(r.Reference).Object, ref: r}
}
