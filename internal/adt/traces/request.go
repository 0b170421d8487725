package traces

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const (
	tracesPath        = object.Root + "runtime/traces/abaptraces"
	traceRequestsPath = tracesPath + "/requests"
	traceFileRelation = "http://www.sap.com/adt/relations/runtime/traces/abaptraces/tracefile"
)

// Target is the one thing that a trace request measures.
type Target struct {
	Process    string // any, http, dialog, batch, rfc
	ObjectType string // any, url, report, transaction, functionmodule
	Name       string
}

// ReportTarget catches a report however it is started.
func ReportTarget(name string) Target { return Target{"any", "report", name} }

// TransactionTarget catches a transaction in SAP GUI.
func TransactionTarget(code string) Target { return Target{"dialog", "transaction", code} }

// RFCTarget catches a remote call of a function module.
func RFCTarget(module string) Target { return Target{"rfc", "functionmodule", module} }

// URLTarget catches an HTTP request whose path is spelled exactly so.
func URLTarget(path string) Target { return Target{"http", "url", path} }

// ClassRunTarget catches a run of a class by this package's Runner.
func ClassRunTarget(class string) Target { return URLTarget(runs.ClassRunPath(class)) }

// Request asks SAP to measure coming executions. It stays listed when it is used up.
type Request struct {
	ID                 ID
	Description        string
	User, Client       string // whose executions are measured
	Target             Target
	Expires            time.Time
	Completed, Maximal int
	Traces             []ID // those written so far
}

// UsedUp reports whether the request has caught all the executions that it may.
func (r Request) UsedUp() bool { return r.Maximal > 0 && r.Completed >= r.Maximal }

// Requests lists a user's trace requests, and tells the time on SAP's clock.
func (r *Reader) Requests(ctx context.Context, user string) (Requests, error) {
	return wire.Exchange(ctx, r.conn, wire.Get(traceRequestsPath, wire.AtomFeed, url.Values{"user": {user}}), parseRequests)
}

// Requests is a list of requests as of Now on SAP's clock.
type Requests struct {
	Now      time.Time
	Requests []Request
}

// Waiting lists the requests that can still catch an execution.
func (l Requests) Waiting() []Request {
	return slices.DeleteFunc(slices.Clone(l.Requests), func(r Request) bool { return r.UsedUp() || r.Expires.Before(l.Now) })
}

// Described finds the request with a description.
func (l Requests) Described(description string) (Request, bool) {
	at := slices.IndexFunc(l.Requests, func(r Request) bool { return r.Description == description })
	if at < 0 {
		return Request{}, false
	}
	return l.Requests[at], true
}

type requestEntry struct {
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Links   []wire.Link `xml:"link"`
	Authors []struct {
		Role string `xml:"role,attr"`
		Name string `xml:"name"`
	} `xml:"author"`
	Clients []struct {
		Role   string `xml:"role,attr"`
		Number string `xml:",chardata"`
	} `xml:"extendedData>client"`
	Expires time.Time `xml:"extendedData>expires"`
	Process struct {
		URI string `xml:"processTypeId,attr"`
	} `xml:"extendedData>processType"`
	Object struct {
		TypeURI string `xml:"objectTypeId,attr"`
		Name    string `xml:",chardata"`
	} `xml:"extendedData>object"`
	Executions struct {
		Maximal   int `xml:"maximal,attr"`
		Completed int `xml:"completed,attr"`
	} `xml:"extendedData>executions"`
}

func parseRequests(body []byte) (Requests, error) {
	document, err := wire.ParseXML[wire.Feed[requestEntry]](body)
	list := Requests{Now: document.Updated}
	for _, entry := range document.Entries {
		list.Requests = append(list.Requests, entry.request())
	}
	return list, err
}

func (e requestEntry) request() Request {
	request := Request{
		ID: idAt(e.ID), Description: e.Title, Expires: e.Expires,
		Target:    Target{wire.LastSegment(e.Process.URI), wire.LastSegment(e.Object.TypeURI), strings.TrimSpace(e.Object.Name)},
		Completed: e.Executions.Completed, Maximal: e.Executions.Maximal,
	}
	for _, author := range e.Authors {
		if author.Role == "trace" {
			request.User = author.Name
		}
	}
	for _, client := range e.Clients {
		if client.Role == "trace" {
			request.Client = client.Number
		}
	}
	for _, l := range e.Links {
		if l.Rel == traceFileRelation {
			request.Traces = append(request.Traces, idAt(l.Href))
		}
	}
	return request
}

// Tracer starts and deletes traces. Only package diagnose makes one, after it has
// asked the policy, which a test of the import rules enforces.
type Tracer struct {
	conn *icf.Client
}

// NewTracer returns a tracer that sends its requests over conn.
func NewTracer(conn *icf.Client) *Tracer { return &Tracer{conn: conn} }

// Request asks for aggregated traces with database accesses. It takes the
// description, which has to be unique, user, client, target, expiry and maximum from wanted.
func (t *Tracer) Request(ctx context.Context, wanted Request) (Request, error) {
	if wanted.Target.Name == "" {
		return Request{}, errors.New("a trace request needs an object name: without one it would measure ADT itself")
	}
	parameters, err := t.storeParameters(ctx, wanted.Description)
	if err != nil {
		return Request{}, err
	}
	request := icf.Request{Method: http.MethodPost, Path: traceRequestsPath, Accept: wire.AtomFeed, Changes: true, Query: url.Values{
		"server": {"*"}, "description": {wanted.Description}, "traceUser": {wanted.User}, "traceClient": {wanted.Client},
		"processType": {tracesPath + "/processtypes/" + wanted.Target.Process},
		"objectType":  {tracesPath + "/objecttypes/" + wanted.Target.ObjectType}, "objectName": {wanted.Target.Name},
		"expires": {wanted.Expires.UTC().Format(time.RFC3339)}, "maximalExecutions": {strconv.Itoa(wanted.Maximal)},
		"parametersId": {parameters},
	}}
	return wire.Exchange(ctx, t.conn, request, func(body []byte) (Request, error) {
		list, err := parseRequests(body)
		created, found := list.Described(wanted.Description)
		if err == nil && !found {
			err = errors.New("it does not list the new request")
		}
		return created, err
	})
}

// storeParameters says what to measure. The set expires by itself.
func (t *Tracer) storeParameters(ctx context.Context, description string) (id string, err error) {
	const kilobytes, seconds = "30720", "1800"
	parameters := wire.Node("trc:parameters").With("xmlns:trc", "http://www.sap.com/adt/runtime/traces/abaptraces")
	for _, setting := range [][2]string{
		{"allMiscAbapStatements", "false"}, {"allProceduralUnits", "true"}, {"allInternalTableEvents", "true"},
		{"allDynproEvents", "false"}, {"description", description}, {"aggregate", "true"}, {"explicitOnOff", "false"},
		{"withRfcTracing", "false"}, {"allSystemKernelEvents", "false"}, {"sqlTrace", "false"}, {"allDbEvents", "true"},
		{"maxSizeForTraceFile", kilobytes}, {"maxTimeForTracing", seconds},
	} {
		parameters.Children = append(parameters.Children, wire.Node("trc:"+setting[0]).With("value", setting[1]))
	}
	request := icf.Request{
		Method: http.MethodPost, Path: tracesPath + "/parameters", ContentType: "application/xml", Body: parameters.Document(),
	}
	reply, err := t.conn.Do(ctx, request)
	if err != nil {
		return "", err
	}
	id = reply.Header.Get("Location")
	if id == "" {
		return "", &wire.ReplyError{Path: request.Path, Cause: errors.New("it does not say where the parameters are kept")}
	}
	return id, nil
}

// DeleteRequest withdraws a request. The traces that it has caught stay.
func (t *Tracer) DeleteRequest(ctx context.Context, id ID) error {
	return t.remove(ctx, traceRequestsPath+"/"+id.segment())
}

// Delete removes a trace.
func (t *Tracer) Delete(ctx context.Context, id ID) error { return t.remove(ctx, id.path()) }

func (t *Tracer) remove(ctx context.Context, path string) error {
	_, err := t.conn.Do(ctx, icf.Request{Method: http.MethodDelete, Path: path, Changes: true})
	return err
}
