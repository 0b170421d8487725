package adt

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sap-mcp/internal/adt/documents"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Publication asks to switch the local endpoints of a service binding on or off.
type Publication struct {
	Name string
	dictionary.ServiceBinding
	Withdraw bool
}

// Validate refuses a binding whose jobs are unknown.
func (p Publication) Validate() error { return documents.RequireOData(p.Binding) }

// JobResult is SAP's verdict on a publication. A failure has status 200 too.
type JobResult struct {
	Severity  string `xml:"SEVERITY"`
	ShortText string `xml:"SHORT_TEXT"`
	LongText  string `xml:"LONG_TEXT"`
}

// Failed reports whether SAP called the job an error.
func (r JobResult) Failed() bool { return r.Severity == "ERROR" }

func (r JobResult) String() string { return strings.TrimSpace(r.ShortText + " " + r.LongText) }

// Publish runs one job for an OData V4 binding, and one for each service
// version of a V2 binding. It stops at the first that fails.
func (w *Writer) Publish(ctx context.Context, p Publication) (result JobResult, err error) {
	job := "publishjobs"
	if p.Withdraw {
		job = "unpublishjobs"
	}
	send := func(reference wire.Element, query url.Values) (JobResult, error) {
		return wire.Exchange(ctx, w.conn, icf.Request{
			Method: http.MethodPost,
			Path:   object.Root + "businessservices/odata" + strings.ToLower(p.Binding.Version) + "/" + job, Query: query, Changes: true,
			Accept: "application/vnd.sap.as+xml", ContentType: "application/xml",
			Body: wire.Node("adtcore:objectReferences", reference).With("xmlns:adtcore", wire.CoreNamespace).Document(),
		}, parseJobResult)
	}
	reference := named("adtcore:objectReference", p.Name)
	if p.Binding.Version == "V4" {
		return send(reference.With("adtcore:type", "SCGR"), nil)
	}
	for _, service := range p.Services {
		result, err = send(reference, url.Values{"servicename": {service.Name}, "serviceversion": {service.Version}})
		if err != nil || result.Failed() {
			break
		}
	}
	return result, err
}

func parseJobResult(body []byte) (JobResult, error) {
	result, err := wire.ParseASX[JobResult](body)
	if err == nil && result.Severity == "" {
		err = errors.New("it holds no result")
	}
	return result, err
}
