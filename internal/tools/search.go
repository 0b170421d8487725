package tools

import (
	"cmp"
	"context"
	"strings"

	"sap-mcp/internal/object"
	"sap-mcp/internal/toolkit"
)

func searchTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(searchObject, toolkit.Tool{
			Name: "SearchObject", Effect: toolkit.ReadsOnly, Rest: "Narrow the query",
			Description: "Find objects by name; * is the wildcard.",
			Details:     "Each row has the object, its package and, where SAP gives a reliable one, its description. Release 7.50 gives none.",
		}),
	}
}

type searchObjectArgs struct {
	Query      string `arg:"query" max:"1024"`
	ObjectType string `arg:"object_type?" doc:"also a type without source, such as TRAN"`
	Package    string `arg:"package?"`
	MaxResults int    `arg:"max_results?" max:"4999" doc:"default 50"`
}

func searchObject(ctx context.Context, c *toolkit.Call, in searchObjectArgs) (string, error) {
	query, inPackage := strings.TrimSpace(in.Query), strings.ToUpper(strings.TrimSpace(in.Package))
	objectType := strings.ToUpper(strings.TrimSpace(in.ObjectType))
	found, err := c.Finder.Search(ctx, query, objectType, inPackage, cmp.Or(in.MaxResults, 50))
	if err != nil {
		return "", err
	}
	var r report
	for _, entry := range found.Entries {
		r.row(entry.String()+prefixed(" in group ", entry.Group), entry.Package, visible(entry.Description))
	}
	switch {
	case found.More:
		r.add("Cut after %s; SAP has more. Narrow the query or raise max_results.", count(len(found.Entries), "object"))
	case len(found.Entries) == 0:
		r.add("No object%s%s matches %q.%s", prefixed(" of type ", objectType), prefixed(" directly in package ", inPackage), query,
			when(!strings.Contains(query, "*"), " Add * to match a part of a name."))
		if label, _ := object.ParseLabel(objectType); label == "INCL" {
			r.add("SAP's search leaves out the includes of function groups; GetFunctionGroup lists them.")
		}
	}
	return r.String(), nil
}
