package traces

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/web"
)

const (
	tracesPath = "runtime/traces/abaptraces"
	tracesURI  = web.ADTRoot + "/" + tracesPath
	nsTrace    = "http://www.sap.com/adt/" + tracesPath

	mediaHitList    = web.MediaADT + "runtime.traces.abaptraces.hitlist+xml"
	mediaDBAccesses = web.MediaADT + "runtime.traces.abaptraces.dbaccesses+xml"

	traceLifetime = 28 * 24 * time.Hour
)

func (s *Tracer) traceRoutes() []web.Route {
	workspace := web.Workspace{Title: "ABAP Profiler", Scheme: web.Categories + tracesPath}
	routes := []web.Route{
		web.Get("", s.listTraces, web.MediaFeed).ListedIn(workspace, "Trace files", "trace-files"),
		web.Get("/parameters", web.Refusing(web.UnsupportedMethod(http.MethodGet))),
		web.Post("/parameters", s.createTraceParameters).Consuming(web.MediaXML).ListedIn(workspace, "Trace parameters", "trace-parameters"),
		web.Get("/requests", s.listTraceRequests, web.MediaFeed).ListedIn(workspace, "Trace requests", "trace-requests"),
		web.Post("/requests", s.createTraceRequest, web.MediaFeed),
		web.Delete("/requests/{id}", s.deleteTraceRequest),
		web.Get("/{id}", s.withTrace(s.readTrace), web.MediaAtomEntry),
		web.Delete("/{id}", s.withTrace(deleteTrace)),
		web.Get("/{id}/hitlist", s.withTrace(hitList), mediaHitList, web.MediaXML),
		web.Get("/{id}/dbAccesses", s.withTrace(s.dbAccesses), mediaDBAccesses, web.MediaXML),
	}
	for i, r := range routes {
		routes[i].Path, routes[i].Handle = tracesPath+r.Path, s.guarded(r.Handle)
	}
	return routes
}

// guarded runs a handler under the tracer's lock.
func (s *Tracer) guarded(handle web.Handler) web.Handler {
	return func(c *web.Call) (web.Reply, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return handle(c)
	}
}

func (s *Tracer) withTrace(handle func(*web.Call, *traceFile) (web.Reply, error)) web.Handler {
	return func(c *web.Call) (web.Reply, error) {
		for _, file := range s.files {
			if file.readable() && c.HasID(file.key) {
				return handle(c, file)
			}
		}
		return web.Reply{}, web.NotFound("Trace file %s does not exist", c.Names["id"])
	}
}

// askedUser is the user whose traces or requests are listed.
func askedUser(c *web.Call) string { return cmp.Or(c.Query.Get("user"), c.Session.User) }

// listTraces puts the oldest first.
func (s *Tracer) listTraces(c *web.Call) (web.Reply, error) {
	files := readableTraces(s.files)
	slices.SortStableFunc(files, func(a, b *traceFile) int { return a.At.Compare(b.At) })
	root := s.SapFeed().Add(web.Leaf("atom:title", "ABAP Traces in "+s.Options().SID), web.TimeLeaf("atom:updated", web.Now()))
	for _, file := range files {
		if file.User == askedUser(c) {
			root.Add(s.traceEntry(file))
		}
	}
	return c.XML(root)
}

func (s *Tracer) readTrace(c *web.Call, file *traceFile) (web.Reply, error) {
	return c.XML(s.traceEntry(file).Set("xmlns:atom", web.NSAtom))
}

func deleteTrace(_ *web.Call, file *traceFile) (web.Reply, error) {
	file.deleted = true
	return web.Reply{}, nil
}

func (s *Tracer) traceEntry(file *traceFile) *web.Element {
	uri := file.uri()
	return web.El("atom:entry", "xml:lang", "EN").Add(
		traceAuthor(file.User), web.El("atom:content", "type", mediaHitList, "src", uri+"/hitlist"), web.Leaf("atom:id", uri),
		web.Link(uri, "self", "type", web.MediaAtomEntry, "title", "Trace File Self Link"),
		web.Link(uri, web.Relations+"delete", "type", web.MediaText, "title", "Delete Trace File"),
		web.Link(uri+"/hitlist", "alternate", "type", mediaHitList, "title", "Display Hitlist"),
		web.Link(uri+"/dbAccesses", "alternate", "type", mediaDBAccesses, "title", "Show DB Accesses"),
		web.TimeLeaf("atom:published", file.At), web.Leaf("atom:title", file.Title), web.TimeLeaf("atom:updated", file.At),
		s.traceFigures(file),
	)
}

func (s *Tracer) traceFigures(file *traceFile) *web.Element {
	total, database := file.runtime()
	data := web.El("trc:extendedData", "xmlns:trc", nsTrace).Add(
		web.Leaf("trc:host", web.ApplicationHost), web.Leaf("trc:size", strconv.Itoa(1+len(file.hits)/10)),
		web.Leaf("trc:runtime", micros(total)), web.Leaf("trc:runtimeABAP", micros(total-database)),
		web.Leaf("trc:runtimeSystem", "0"), web.Leaf("trc:runtimeDatabase", micros(database)),
		web.TimeLeaf("trc:expiration", file.At.Add(traceLifetime)), web.Leaf("trc:system", s.Options().SID),
		web.Leaf("trc:client", s.Options().Client),
	)
	if !s.Is750() {
		data.Add(web.Leaf("trc:user", file.User))
	}
	data.Add(web.Leaf("trc:isAggregated", strconv.FormatBool(file.parameters.aggregate)))
	if file.parameters.aggregate {
		data.Add(web.Leaf("trc:aggregationKind", "byCallPosition"))
	}
	state := web.El("trc:state", "value", "R", "text", "Finished")
	if file.Failed {
		state = web.El("trc:state", "value", "E", "text", "Error")
	}
	return data.Add(web.Leaf("trc:objectName", file.ObjectName), state, web.Leaf("trc:amdpFileSize", "0"))
}

func (f *traceFile) runtime() (total, database time.Duration) {
	for _, hit := range f.hits {
		total += hit.Net
		if hit.Table != "" {
			database += hit.Net
		}
	}
	return total, database
}

func (f *traceFile) uri() string { return tracesURI + "/" + traceSegment(f.key) }

func traceSegment(key string) string { return strings.ReplaceAll(key, ",", "%2c") }

func traceAuthor(user string) *web.Element {
	return web.El("atom:author").Add(web.Leaf("atom:name", user), web.Leaf("atom:uri", "https://example.invalid/people/"+web.Escape(user)))
}

func micros(d time.Duration) string { return strconv.FormatInt(d.Microseconds(), 10) }
