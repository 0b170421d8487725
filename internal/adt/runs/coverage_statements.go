package runs

import (
	"context"
	"encoding/xml"
	"net/http"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Statement is a measured statement.
type Statement struct {
	object.Location
	Executed bool
}

// Statements reads the statements of those nodes that were not executed in
// full. It returns none if SAP's measurement does not link them.
func (r *CoverageReader) Statements(ctx context.Context, nodes []Coverage) ([]Statement, error) {
	body := wire.Node("cov:statementsBulkRequest", statementRequests(nodes)...).With("xmlns:cov", coverageNamespace)
	if len(body.Children) == 0 || nodes[0].bulk == "" {
		return nil, nil
	}
	return wire.Follow(ctx, r.conn, nodes[0].bulk, coveragePath, icf.Request{
		Method: http.MethodPost, Accept: wire.Preferring("application/xml"), ContentType: "application/xml", Body: body.Document(),
	}, parseStatements)
}

func statementRequests(nodes []Coverage) (requests []wire.Element) {
	for _, node := range nodes {
		if node.statements != "" && node.Statements.Left() > 0 {
			requests = append(requests, wire.Node("statementsRequest").With("get", node.statements))
		}
		requests = append(requests, statementRequests(node.Parts)...)
	}
	return requests
}

func parseStatements(body []byte) (statements []Statement, err error) {
	reply, err := wire.ParseXML[struct {
		XMLName    xml.Name `xml:"statementsBulkResponse"`
		Statements []struct {
			Times  int            `xml:"executed,attr"`
			Object wire.Reference `xml:"objectReference"`
		} `xml:"statementsResponse>statement"`
	}](body)
	for _, s := range reply.Statements {
		statements = append(statements, Statement{object.ParseURI(s.Object.URI), s.Times > 0})
	}
	return statements, err
}
