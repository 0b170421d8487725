package adt

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const usageNamespace = "http://www.sap.com/adt/ris/usageReferences"

// Usage is an object, or a method of one, that uses the target directly.
type Usage struct {
	Location   object.Location
	Package    string
	InTest     bool
	Identifier string // the key of its snippets; may be empty
}

// Usages is a where-used list.
type Usages struct {
	Direct []Usage
	// Indirect counts the rows of other objects that SAP graded otherwise.
	Indirect int
}

// Usages lists where an object is used.
func (c *Client) Usages(ctx context.Context, object object.Object) (Usages, error) {
	return c.usages(ctx, object, object.URI())
}

// UsagesAt lists where the identifier at a position of an active source is used.
func (c *Client) UsagesAt(ctx context.Context, part object.Part, line, column int) (Usages, error) {
	return c.usages(ctx, part.Object, part.URIAt(line, column))
}

func (c *Client) usages(ctx context.Context, target object.Object, uri string) (Usages, error) {
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "repository/informationsystem/usageReferences", Query: url.Values{"uri": {uri}},
		Accept:      wire.Preferring(wire.Vendor("repository.usagereferences.result.v1+xml")),
		ContentType: wire.Vendor("repository.usagereferences.request.v1+xml"),
		Body: wire.Node("usagereferences:usageReferenceRequest", wire.Node("usagereferences:affectedObjects")).
			With("xmlns:usagereferences", usageNamespace).Document(),
	}, func(body []byte) (Usages, error) { return parseUsages(body, target) })
}

type usageRow struct {
	URI         string `xml:"uri,attr"`
	ParentURI   string `xml:"parentUri,attr"`
	Information string `xml:"usageInformation,attr"`
	IsResult    bool   `xml:"isResult,attr"`
	Identifier  string `xml:"objectIdentifier"`
	Object      struct {
		wire.Reference
		PackageRef wire.Reference `xml:"packageRef"`
	} `xml:"adtObject"`
}

func parseUsages(body []byte, target object.Object) (Usages, error) {
	result, err := wire.ParseXML[struct {
		XMLName xml.Name   `xml:"usageReferenceResult"`
		Count   int        `xml:"numberOfResults,attr"`
		Rows    []usageRow `xml:"referencedObjects>referencedObject"`
	}](body)
	if err != nil {
		return Usages{}, err
	}
	if result.Count > 0 && len(result.Rows) == 0 {
		return Usages{}, fmt.Errorf("it counts %d results and lists none", result.Count)
	}
	rows := make(map[string]usageRow, len(result.Rows))
	for _, row := range result.Rows {
		rows[row.URI] = row
	}
	var usages Usages
	// isResult is false even for real uses. Without usage information a row is a
	// container, unless it is a result: a structure that uses a table can come so.
	for _, row := range result.Rows {
		grades := strings.Split(row.Information, ",")
		location := row.location(rows[row.ParentURI])
		switch {
		case slices.Contains(grades, "gradeDirect") || row.IsResult && row.Information == "":
			usages.Direct = append(usages.Direct, Usage{
				Location: location, Package: row.Object.PackageRef.Name,
				InTest: slices.Contains(grades, "includeTest"), Identifier: row.Identifier,
			})
		case row.Information != "" && location.Object != target && location.Owner() != target:
			usages.Indirect++
		}
	}
	return usages, nil
}

func (row usageRow) location(parent usageRow) object.Location {
	location := object.ParseURI(row.URI)
	if location.Known() {
		return location
	}
	owner := entry(row.Object.Reference).Object
	if owner.Type == "" { // a part that carries only a label
		above := cmp.Or(object.ParseURI(row.ParentURI).Object, entry(parent.Object.Reference).Object)
		if above.Type != "" && above.Type != object.Package {
			owner = above
		}
	}
	location.Part = owner.Main()
	return location
}

// Snippet is one line that holds a use.
type Snippet struct {
	Location object.Location
	Text     string
}

// Snippets reads the lines of uses, by their Usage.Identifier.
func (c *Client) Snippets(ctx context.Context, identifiers []string) (map[string][]Snippet, error) {
	list := wire.Node("usagereferences:objectIdentifiers")
	for _, identifier := range identifiers {
		list.Children = append(list.Children, wire.Leaf("usagereferences:objectIdentifier", identifier).With("optional", "false"))
	}
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "repository/informationsystem/usageSnippets",
		Accept: "application/*", ContentType: "application/*",
		Body: wire.Node("usagereferences:usageSnippetRequest", list, wire.Node("usagereferences:affectedObjects")).
			With("xmlns:usagereferences", usageNamespace).Document(),
	}, parseSnippets)
}

func parseSnippets(body []byte) (map[string][]Snippet, error) {
	result, err := wire.ParseXML[struct {
		XMLName xml.Name `xml:"usageSnippetResult"`
		Objects []struct {
			Identifier string `xml:"objectIdentifier"`
			Snippets   []struct {
				URI     string `xml:"uri,attr"`
				Content string `xml:"content"`
			} `xml:"codeSnippets>codeSnippet"`
		} `xml:"codeSnippetObjects>codeSnippetObject"`
	}](body)
	snippets := map[string][]Snippet{}
	for _, obj := range result.Objects {
		for _, s := range obj.Snippets {
			snippet := Snippet{Location: object.ParseURI(s.URI), Text: strings.TrimSpace(s.Content)}
			snippets[obj.Identifier] = append(snippets[obj.Identifier], snippet)
		}
	}
	return snippets, err
}
