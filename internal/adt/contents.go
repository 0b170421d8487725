package adt

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Listing is one level of a package or function group.
type Listing struct {
	Entries []Entry
	// Problems are error texts that SAP sent in place of rows. With any, the
	// listing is incomplete.
	Problems []string
}

// Contents lists a package or function group. SAP answers for an unknown one
// as for an empty one.
func (c *Client) Contents(ctx context.Context, container object.Object) (Listing, error) {
	if !c.listsInTwoSteps.Load() {
		tree, err := c.nodes(ctx, container)
		if !wire.HasStatus(err, http.StatusNotAcceptable) {
			return tree.listing(), err
		}
		c.listsInTwoSteps.Store(true)
	}
	// Some systems insist on node keys. The root key yields subpackages and a
	// key per object type, and those keys yield the objects.
	tree, err := c.nodes(ctx, container, "000000")
	if err != nil || len(tree.Types) == 0 {
		return tree.listing(), err
	}
	var keys, announced []string
	for _, t := range tree.Types {
		keys = append(keys, t.Key)
		if t.Type != object.Package {
			announced = append(announced, string(t.Type))
		}
	}
	objects, err := c.nodes(ctx, container, keys...)
	if err != nil {
		return Listing{}, err
	}
	tree.Nodes = append(tree.Nodes, objects.Nodes...)
	listing := tree.listing()
	if len(objects.Nodes) == 0 && len(announced) > 0 {
		listing.Problems = append(listing.Problems, "objects of type "+strings.Join(announced, ", ")+" were announced but not sent")
	}
	return listing, nil
}

type nodeTree struct {
	Nodes []treeNode
	Types []treeType
}

type treeNode struct {
	Type        object.Type `xml:"OBJECT_TYPE"`
	Name        string      `xml:"OBJECT_NAME"`
	TechName    string      `xml:"TECH_NAME"`
	URI         string      `xml:"OBJECT_URI"`
	Description string      `xml:"DESCRIPTION"`
}

type treeType struct {
	Type object.Type `xml:"OBJECT_TYPE"`
	Key  string      `xml:"NODE_ID"`
}

func (c *Client) nodes(ctx context.Context, container object.Object, keys ...string) (nodeTree, error) {
	request := icf.Request{
		Method: http.MethodPost, Path: object.Root + "repository/nodestructure", Accept: "*/*",
		Query: url.Values{
			"parent_type": {string(container.Type)}, "parent_name": {container.Name}, "withShortDescriptions": {"true"},
		},
	}
	if len(keys) > 0 {
		fields := make([]wire.Element, len(keys))
		for i, key := range keys {
			fields[i] = wire.Leaf("TV_NODEKEY", key)
		}
		request.ContentType, request.Body = wire.ASXType("null"), wire.ASXDocument(fields...)
	}
	return wire.Exchange(ctx, c.conn, request, parseNodeTree)
}

func parseNodeTree(body []byte) (nodeTree, error) {
	if len(body) == 0 {
		return nodeTree{}, nil
	}
	data, err := wire.ParseASX[struct {
		Content *struct {
			Nodes []treeNode `xml:"SEU_ADT_REPOSITORY_OBJ_NODE"`
		} `xml:"TREE_CONTENT"`
		Types []treeType `xml:"OBJECT_TYPES>SEU_ADT_OBJECT_TYPE_INFO"`
	}](body)
	if err != nil {
		return nodeTree{}, err
	}
	if data.Content == nil { // many resources share the envelope
		return nodeTree{}, errors.New("it holds no object tree")
	}
	return nodeTree{Nodes: data.Content.Nodes, Types: data.Types}, nil
}

func (t nodeTree) listing() Listing {
	var listing Listing
	seen := map[object.Object]bool{}
	// Every package has a description. Where one lacks it, SAP has moved them all down the rows.
	shifted := slices.ContainsFunc(t.Nodes, func(n treeNode) bool {
		return n.Type == object.Package && n.Name != "" && n.Description == ""
	})
	for _, n := range t.Nodes {
		switch {
		case n.Type == "":
			listing.Problems = append(listing.Problems, strings.TrimSpace(n.Name+" "+n.TechName+" "+n.Description))
		case n.Name != "": // a row without a name is a folder
			entry := entry(wire.Reference{URI: n.URI, Type: n.Type, Name: n.Name, Description: n.Description})
			if shifted {
				entry.Description = ""
			}
			if !seen[entry.Object] {
				seen[entry.Object] = true
				listing.Entries = append(listing.Entries, entry)
			}
		}
	}
	return listing
}
