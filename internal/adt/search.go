package adt

import (
	"context"
	"encoding/xml"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Entry is an object in a list from SAP. Its type may be one without a resource.
type Entry struct {
	object.Object
	Package string
	// Description is empty where SAP's may be that of another row.
	Description string
}

// Search is a search by name.
type Search struct {
	Query   string // * is the wildcard
	Type    string // optional: CLAS, or FUGR/FF
	Package string // optional; some releases ignore it
	Max     int
}

// Search finds objects by name. SAP does not say whether there are more than
// Max, so ask for one more than is needed.
func (c *Client) Search(ctx context.Context, search Search) ([]Entry, error) {
	query := url.Values{"operation": {"quickSearch"}, "query": {search.Query}, "maxResults": {strconv.Itoa(search.Max)}}
	if search.Type != "" {
		query.Set("objectType", search.Type)
	}
	if search.Package != "" {
		query.Set("packageName", search.Package)
	}
	request := wire.Get(object.Root+"repository/informationsystem/search", wire.Preferring("application/xml"), query)
	return wire.Exchange(ctx, c.conn, request, parseSearch)
}

// parseSearch drops the descriptions that SAP has shuffled. It sorts those of tables
// and structures, and of programs and includes, by name alone, but the rows by type first.
func parseSearch(body []byte) ([]Entry, error) {
	hits, err := parseEntries(body)
	for _, directoryType := range []string{"TABL", "PROG"} {
		var rows []*Entry
		var names []string
		for i, hit := range hits {
			if hit.Type.Directory() == directoryType {
				rows, names = append(rows, &hits[i]), append(names, hit.Name)
			}
		}
		mixed := slices.ContainsFunc(rows, func(row *Entry) bool { return row.Type != rows[0].Type })
		slices.Sort(names)
		for i, row := range rows {
			if mixed && row.Name != names[i] {
				row.Description = ""
			}
		}
	}
	return hits, err
}

func parseEntries(body []byte) ([]Entry, error) {
	list, err := wire.ParseXML[struct {
		XMLName    xml.Name         `xml:"objectReferences"`
		References []wire.Reference `xml:"objectReference"`
	}](body)
	entries := make([]Entry, len(list.References))
	for i, r := range list.References {
		entries[i] = entry(r)
	}
	return entries, err
}

func entry(r wire.Reference) Entry {
	name, _, _ := strings.Cut(r.Name, " (") // 7.50 appends a label: "ZTAB (Database Table)"
	obj := object.Object{Type: r.Type, Name: strings.ToUpper(name)}
	// Only the URI names a module's group, or shows that an include listed
	// under a group is a program include.
	if located := object.ParseURI(r.URI); located.Name == obj.Name && (r.Type.InGroup() || r.Type == "") {
		obj = located.Object
	}
	return Entry{Object: obj, Package: r.Package, Description: r.Description}
}

// SearchDescribes reports whether the descriptions of hits are those of the
// objects. 7.50 sends the label of the type instead, which no reply gives away.
func (c *Client) SearchDescribes(ctx context.Context) bool {
	if c.basisRelease.Load() == nil {
		components, err := c.Components(ctx)
		if err != nil {
			return !IsNotFound(err) // 7.40 lacks the resource
		}
		for _, component := range components {
			if component.Name == "SAP_BASIS" {
				c.basisRelease.Store(&component.Release)
			}
		}
	}
	release := c.basisRelease.Load()
	return release == nil || *release > "750"
}
