// Package traces simulates the ABAP profiler and the state of the SQL trace.
package traces

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// Profile is what a trace of a run shows.
type Profile struct {
	Hits []ProfileHit // in the order of their first execution
}

// ProfileHit sums up the executions of one statement.
type ProfileHit struct {
	// Statement is in SAP's words, such as "Call M.  ZCL_PAY->RUN",
	// "Perform WRITE_ITEMS" or "Select Single ZPAY_ITEM".
	Statement string
	At        repo.Site
	Calls     repo.Site     // the procedure that it calls, if any
	Count     int           // 1 by default
	Net       time.Duration // of all executions
	Gross     time.Duration // with what it calls; Net by default

	// A statement that names a table is a database access too.
	Table    string
	Access   string // select, select single, insert, update and so on
	Buffered int    // how many of Count the table buffer answered
}

// Run is a run as trace requests see it. Names are in upper case.
type Run struct {
	User       string
	Process    string // http, rfc, dialog or batch
	URL        string // the path of an HTTP request, as it was sent
	Report     string // that was started or submitted
	Function   string // that was called by RFC
	ProfilerID string // the class run's parameter of that name
	Profile    Profile
}

// TraceRun is called after each run, also one that dumped. It writes a trace
// if the run's own parameter or a trace request asks for one.
func (s *Tracer) TraceRun(run Run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if parameters, ok := s.parameters[run.ProfilerID]; ok {
		s.writeTrace(run, parameters, parameters.description, run.URL)
		return
	}
	s.fulfil(run, func(r *traceRequest) bool { return r.names(run) })
}

// traceADT follows each call of ADT. A request that names no object measures
// whichever call comes next, even the one that created it.
func (s *Tracer) traceADT(c *web.Call) {
	run := Run{User: c.Session.User, Process: HTTPProcess, URL: c.Path, Profile: adtProfile}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fulfil(run, func(r *traceRequest) bool { return r.objectName == "" })
}

var adtProfile = Profile{Hits: []ProfileHit{
	{
		Statement: "Call M.  CL_REST_ROUTER->IF_REST_HANDLER~HANDLE", At: repo.Site{Name: "SAPLHTTP_RUNTIME"},
		Net: 2140 * time.Microsecond, Gross: 3010 * time.Microsecond,
	},
	{
		Statement: "DB: Open  SADT_BADI_ACCESS", At: repo.Site{Name: "SAPLHTTP_RUNTIME"},
		Net: 870 * time.Microsecond, Table: "SADT_BADI_ACCESS", Access: "select",
	},
}}

// fulfil writes a trace for the first request that waits for a run and wants it.
func (s *Tracer) fulfil(run Run, wants func(*traceRequest) bool) {
	for _, r := range s.requests {
		if r.waits(run) && wants(r) {
			r.files = append(r.files, s.writeTrace(run, r.parameters, r.description, cmp.Or(r.objectName, run.Report, run.Function, run.URL)))
			return
		}
	}
}

func (s *Tracer) writeTrace(run Run, parameters traceParameters, title, objectName string) *traceFile {
	file := s.keepTrace(Trace{Title: title, ObjectName: objectName, User: run.User, Profile: run.Profile}, parameters)
	file.due = time.Now().Add(s.delay)
	return file
}

// Trace describes a finished trace to add.
type Trace struct {
	Title      string
	ObjectName string    // what was measured
	User       string    // the system's own by default
	At         time.Time // now by default
	Failed     bool      // its state is "Error"
	Profile    Profile
}

// traceFile changes only in due and deleted, under the tracer's lock.
type traceFile struct {
	Trace
	key        string // the id without its escapes
	parameters traceParameters
	hits       []measuredHit
	due        time.Time // before which nobody sees it
	deleted    bool
}

type measuredHit struct {
	ProfileHit
	at            repo.CodePoint
	calledProgram string
}

// Tracer holds the ABAP profiler's state, and that of the SQL trace.
type Tracer struct {
	*repo.Repository
	mu           sync.Mutex
	parameters   map[string]traceParameters // by their URI
	requests     []*traceRequest
	requestIndex int
	files        []*traceFile
	delay        time.Duration
	sql          sqlTrace
}

// New returns an empty Tracer and adds its routes.
func New(repository *repo.Repository) *Tracer {
	s := &Tracer{Repository: repository, parameters: map[string]traceParameters{}}
	s.Serve(s.traceRoutes(), s.sqlTraceRoutes())
	s.AddGauge(s.count)
	s.AfterEachCall(s.traceADT)
	return s
}

// AddTrace adds an aggregated trace with database accesses, and returns its
// id, escaped as in the feed.
func (s *Tracer) AddTrace(trace Trace) (id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return traceSegment(s.keepTrace(trace, traceParameters{aggregate: true, database: true}).key)
}

// DelayTraces makes a trace appear only that long after its run has ended, as
// on a busy system. Traces that are still due take no longer either, so a
// delay of zero writes them at once.
func (s *Tracer) DelayTraces(delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.delay = delay
	latest := time.Now().Add(delay)
	for _, file := range s.files {
		if file.due.After(latest) {
			file.due = latest
		}
	}
}

func (s *Tracer) keepTrace(trace Trace, parameters traceParameters) *traceFile {
	trace.User, trace.At = s.UserOrDefault(trace.User), cmp.Or(trace.At, web.Now())
	file := &traceFile{Trace: trace, key: web.NewGUID(), parameters: parameters}
	if s.Is750() {
		file.key = fmt.Sprintf("%s,AT%06d.DAT", s.InstanceName(), len(s.files)+1)
	}
	for _, hit := range trace.Profile.Hits {
		hit.Count, hit.Gross = max(hit.Count, 1), max(hit.Gross, hit.Net)
		file.hits = append(file.hits, measuredHit{hit, s.PointAt(hit.At), s.PointAt(hit.Calls).Program})
	}
	s.files = append(s.files, file)
	return file
}

func (f *traceFile) readable() bool { return !f.deleted && !time.Now().Before(f.due) }

func readableTraces(files []*traceFile) []*traceFile {
	return slices.DeleteFunc(slices.Clone(files), func(f *traceFile) bool { return !f.readable() })
}

func (s *Tracer) count(stats *web.Stats) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.TraceRequests, stats.Traces = len(s.requests), len(readableTraces(s.files))
}
