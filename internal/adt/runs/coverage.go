package runs

import (
	"context"
	"encoding/xml"
	"net/http"
	"path"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const (
	coveragePath      = object.Root + "runtime/traces/coverage/"
	coverageNamespace = "http://www.sap.com/adt/cov"
)

// Share is how many of some things were executed.
type Share struct{ Executed, Total int }

// Left counts the things that were not executed.
func (s Share) Left() int { return s.Total - s.Executed }

// Plus joins the shares of two things that do not overlap.
func (s Share) Plus(other Share) Share {
	return Share{s.Executed + other.Executed, s.Total + other.Total}
}

// Coverage is a node of a measurement: a package, program, class or procedure.
// Its figures include those of its parts.
type Coverage struct {
	Name                             string
	Location                         object.Location
	Statements, Branches, Procedures Share
	Parts                            []Coverage

	deferred   string // where the rest of Parts is
	statements string // where its single statements are
	bulk       string // where the statements of several nodes can be asked for
}

// CoverageReader reads what unit tests have executed.
type CoverageReader struct {
	conn *icf.Client
}

// NewCoverageReader returns a reader that sends its requests over conn.
func NewCoverageReader(conn *icf.Client) *CoverageReader { return &CoverageReader{conn: conn} }

// Read reads what a run of unit tests executed of its scopes.
func (r *CoverageReader) Read(ctx context.Context, measurement string, scopes ...TestScope) ([]Coverage, error) {
	nodes, err := r.readAt(ctx, measurement, icf.Request{
		Method: http.MethodPost, Accept: wire.Preferring("application/xml"), ContentType: "application/xml",
		Body: wire.Node("cov:query", objectSets(scopes)).
			With("xmlns:cov", coverageNamespace).With("xmlns:adtcore", wire.CoreNamespace).Document(),
	})
	if err != nil {
		return nil, err
	}
	return nodes, r.complete(ctx, nodes, map[string]bool{})
}

// complete fetches the parts that SAP left to a link.
func (r *CoverageReader) complete(ctx context.Context, nodes []Coverage, followed map[string]bool) error {
	for i := range nodes {
		if link := nodes[i].deferred; link != "" && !followed[link] {
			followed[link] = true
			parts, err := r.readAt(ctx, link, icf.Request{Accept: wire.Vendor("coverage.measurements.v1+xml") + ", application/xml"})
			if err != nil {
				return err
			}
			nodes[i].Parts = append(nodes[i].Parts, parts...)
		}
		nodes[i].deferred = ""
		if err := r.complete(ctx, nodes[i].Parts, followed); err != nil {
			return err
		}
	}
	return nil
}

func (r *CoverageReader) readAt(ctx context.Context, link string, request icf.Request) ([]Coverage, error) {
	return wire.Follow(ctx, r.conn, link, coveragePath, request, parseCoverage)
}

type coverageNode struct {
	Object  wire.Reference `xml:"objectReference"`
	Figures []struct {
		Type     string `xml:"type,attr"`
		Total    int    `xml:"total,attr"`
		Executed int    `xml:"executed,attr"`
	} `xml:"coverages>coverage"`
	Links []wire.Link    `xml:"link"`
	Nodes []coverageNode `xml:"nodes>node"`
}

func parseCoverage(body []byte) ([]Coverage, error) {
	result, err := wire.ParseXML[struct {
		XMLName xml.Name `xml:"http://www.sap.com/adt/cov result"`
		coverageNode
	}](body)
	root := result.read()
	for i := range root.Parts {
		root.Parts[i].bulk = root.bulk
	}
	return root.Parts, err
}

func (n coverageNode) read() Coverage {
	coverage := Coverage{Name: n.Object.Name, Location: object.ParseURI(n.Object.URI)}
	shares := map[string]Share{}
	for _, figure := range n.Figures {
		shares[figure.Type] = Share{figure.Executed, figure.Total}
	}
	coverage.Statements, coverage.Branches, coverage.Procedures = shares["statement"], shares["branch"], shares["procedure"]
	for _, l := range n.Links {
		switch path.Base(l.Rel) {
		case "next":
			coverage.deferred = l.Href
		case "statements":
			coverage.statements = l.Href
		case "bulkstatements":
			coverage.bulk = l.Href
		}
	}
	for _, part := range n.Nodes {
		coverage.Parts = append(coverage.Parts, part.read())
	}
	return coverage
}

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
