package traces

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/web"
)

// The words of trace requests.
const (
	processTypesURI = tracesURI + "/processtypes/"
	objectTypesURI  = tracesURI + "/objecttypes/"

	anyType     = "any"
	HTTPProcess = "http"
)

var (
	processTypes     = []string{HTTPProcess, "dialog", "batch", "rfc", "sharedobjectsarea"}
	traceObjectTypes = []string{"url", "report", "transaction", "functionmodule", "sharedobjectarea"}
)

// traceParameters are the settings that make a difference here.
type traceParameters struct {
	description string
	aggregate   bool
	database    bool // allDbEvents; sqlTrace alone yields no database accesses
}

// traceRequest stays listed when it is used up or has expired.
type traceRequest struct {
	key                    string // the id without its escapes
	index                  int
	description            string
	admin, user, client    string
	foreign                bool // for another client, where nothing runs
	process                string
	objectType, objectName string
	created, expires       time.Time
	maximal                int
	parameters             traceParameters
	files                  []*traceFile // one for each execution
}

// waits reports whether the request is open for that user and process.
func (r *traceRequest) waits(run Run) bool {
	return len(r.files) < r.maximal && time.Now().Before(r.expires) && !r.foreign && r.user == run.User &&
		(r.process == anyType || r.process == run.Process)
}

// names compares letter by letter, as SAP does.
func (r *traceRequest) names(run Run) bool {
	if r.objectName == "" {
		return run.Process != HTTPProcess // which traceADT measures
	}
	is := func(objectType, name string) bool {
		return name == r.objectName && (r.objectType == anyType || r.objectType == objectType)
	}
	return is("url", run.URL) || is("report", run.Report) || is("functionmodule", run.Function)
}

func (s *Tracer) createTraceParameters(c *web.Call) (web.Reply, error) {
	type setting struct {
		Value string `xml:"value,attr"`
	}
	var sent struct {
		XMLName     xml.Name `xml:"http://www.sap.com/adt/runtime/traces/abaptraces parameters"`
		Description setting  `xml:"description"`
		Aggregate   setting  `xml:"aggregate"`
		Database    setting  `xml:"allDbEvents"`
	}
	if err := c.Decode(&sent); err != nil {
		return web.Reply{}, err
	}
	uri := tracesURI + "/parameters/" + web.NewGUID()
	s.parameters[uri] = traceParameters{sent.Description.Value, sent.Aggregate.Value == "true", sent.Database.Value == "true"}
	c.Header.Set("Location", uri)
	return web.Reply{}, nil
}

// createTraceRequest refuses nothing: what it cannot read, it leaves open.
func (s *Tracer) createTraceRequest(c *web.Call) (web.Reply, error) {
	query := c.Query
	s.requestIndex++
	r := &traceRequest{
		index: s.requestIndex, description: query.Get("description"), objectName: query.Get("objectName"),
		admin: c.Session.User, user: cmp.Or(query.Get("traceUser"), c.Session.User), client: cmp.Or(query.Get("traceClient"), s.Options().Client),
		process:    typeNamed(query.Get("processType"), processTypesURI, processTypes),
		objectType: typeNamed(query.Get("objectType"), objectTypesURI, traceObjectTypes),
		created:    web.Now(), expires: web.Now().Add(time.Hour), maximal: 1, parameters: traceParameters{aggregate: true},
	}
	r.key, r.foreign = fmt.Sprintf("%s,%d,%s", s.InstanceName(), r.index, r.created.Format(web.Timestamp)), r.client != s.Options().Client
	if expires, err := time.Parse(time.RFC3339, query.Get("expires")); err == nil {
		r.expires = expires
	}
	if maximal, err := strconv.Atoi(query.Get("maximalExecutions")); err == nil {
		r.maximal = maximal
	}
	if parameters, ok := s.parameters[query.Get("parametersId")]; ok {
		r.parameters = parameters
	}
	s.requests = append(s.requests, r)
	return c.XML(s.traceRequestFeed(r.user))
}

func typeNamed(uri, prefix string, known []string) string {
	if name, ok := strings.CutPrefix(uri, prefix); ok && slices.Contains(known, name) {
		return name
	}
	return anyType
}

func (s *Tracer) listTraceRequests(c *web.Call) (web.Reply, error) {
	return c.XML(s.traceRequestFeed(askedUser(c)))
}

func (s *Tracer) deleteTraceRequest(c *web.Call) (web.Reply, error) {
	i := slices.IndexFunc(s.requests, func(r *traceRequest) bool { return c.HasID(r.key) })
	if i < 0 {
		return web.Reply{}, web.NotFound("Trace request %s does not exist", c.Names["id"])
	}
	s.requests = slices.Delete(s.requests, i, i+1)
	return web.Reply{}, nil
}

// traceRequestFeed lists all of a user's requests, the newest last.
func (s *Tracer) traceRequestFeed(user string) *web.Element {
	root := web.El("atom:feed", "xmlns:atom", web.NSAtom, "xmlns:trc", nsTrace).Add(
		web.El("atom:contributor", "trc:role", "orgination").Add(web.Leaf("atom:name", s.Options().SID)), // SAP spells it this way
		web.Leaf("atom:title", "ABAP Trace Requests "+s.Options().SID),
		web.TimeLeaf("atom:updated", web.Now()),
	)
	for _, r := range s.requests {
		if r.user == user {
			root.Add(s.traceRequestEntry(r))
		}
	}
	return root
}

func (s *Tracer) traceRequestEntry(r *traceRequest) *web.Element {
	uri := tracesURI + "/requests/" + traceSegment(r.key)
	entry := web.El("atom:entry", "xml:lang", "EN").Add(
		traceAuthor(r.admin).Set("trc:role", "admin"), traceAuthor(r.user).Set("trc:role", "trace"),
		web.El("atom:content", "type", web.MediaAtom, "src", uri), web.Leaf("atom:id", uri),
	)
	for _, file := range readableTraces(r.files) {
		entry.Add(web.Link(file.uri(), web.Relations+"runtime/traces/abaptraces/tracefile", "type", web.MediaAtomEntry, "title", "Trace File"))
	}
	return entry.Add(
		web.TimeLeaf("atom:published", r.created), web.Leaf("atom:title", r.description), web.TimeLeaf("atom:updated", r.created),
		web.El("trc:extendedData").Add(
			web.El("trc:host"), web.El("trc:server"), web.Leaf("trc:serverIsCurrent", "false"), web.Leaf("trc:requestIndex", strconv.Itoa(r.index)),
			web.Leaf("trc:client", s.Options().Client, "trc:role", "admin"), web.Leaf("trc:client", r.client, "trc:role", "trace"),
			web.Leaf("trc:description", r.description), web.Leaf("trc:isAggregated", strconv.FormatBool(r.parameters.aggregate)),
			web.TimeLeaf("trc:expires", r.expires),
			web.El("trc:processType", "trc:processTypeId", processTypesURI+r.process),
			web.Leaf("trc:object", r.objectName, "trc:objectTypeId", objectTypesURI+r.objectType),
			web.El("trc:executions", "trc:maximal", strconv.Itoa(r.maximal), "trc:completed", strconv.Itoa(len(r.files))),
		),
	)
}
