package web

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// Bounds of the request log, which a long-running system must not fill memory with.
const (
	loggedRequests = 2000
	loggedBody     = 4 << 10
)

// Stats are the counts since the start or the last ResetStats.
type Stats struct {
	Requests     int
	Logons       int
	FailedLogons int
	OpenSessions int // at this moment
	OpenContexts int // at this moment
	Locks        int // at this moment
	// Listeners, external Breakpoints, StoppedDebuggees and Runs that have not
	// ended, stopped or not, are counted at this moment.
	Listeners        int
	Breakpoints      int
	StoppedDebuggees int
	Runs             int
	// TraceRequests counts those that are listed at this moment, used up or not.
	TraceRequests int
	Traces        int // at this moment
	// Changes counts the creations, saves, deletions, activations and changes
	// of transport requests that were carried out.
	Changes     int
	MaxInFlight int
	// RoundTrips is the longest chain of requests each of which began after
	// the one before had ended: what a client waits for on a slow line.
	RoundTrips int
}

// Request is an entry of the request log.
type Request struct {
	Method string
	Path   string // with its escapes
	Query  url.Values
	Header http.Header
	Body   string // its first 4 KiB
	Status int    // 0 while it runs, or if the connection was cut
}

type loggedRequest struct {
	Request
	chain int // the longest chain that this request ends
	epoch int
}

type meter struct {
	mu       sync.Mutex
	stats    Stats
	log      []*loggedRequest
	inFlight int
	ended    int // the longest chain of requests that have ended
	epoch    int // counts resets, so that older requests join no chain
}

// Stats returns the system's counts.
func (s *Server) Stats() Stats {
	s.meter.mu.Lock()
	stats := s.meter.stats
	s.meter.mu.Unlock()
	stats.OpenSessions, stats.OpenContexts = s.Sessions.count()
	for _, gauge := range s.gauges {
		gauge(&stats)
	}
	return stats
}

// Requests returns the last 2,000 requests in the order of their arrival.
func (s *Server) Requests() []Request {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	requests := make([]Request, len(s.meter.log))
	for i, v := range s.meter.log {
		requests[i] = v.Request
	}
	return requests
}

// ResetStats clears the counts and the request log. Sessions stay open.
func (s *Server) ResetStats() {
	m := &s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stats, m.log, m.ended = Stats{}, nil, 0
	m.epoch++
}

func (m *meter) begin(c *Call) *loggedRequest {
	v := &loggedRequest{Request: Request{
		Method: c.Request.Method, Path: c.Path, Query: c.Query, Header: c.Request.Header,
		Body: strings.Clone(c.Body[:min(len(c.Body), loggedBody)]),
	}}
	m.mu.Lock()
	defer m.mu.Unlock()
	v.chain, v.epoch = m.ended+1, m.epoch
	m.inFlight++
	m.stats.Requests++
	m.stats.MaxInFlight = max(m.stats.MaxInFlight, m.inFlight)
	m.stats.RoundTrips = max(m.stats.RoundTrips, v.chain)
	m.log = append(m.log[max(0, len(m.log)+1-loggedRequests):], v)
	return v
}

func (m *meter) end(v *loggedRequest, status int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	v.Status = status
	m.inFlight--
	if v.epoch == m.epoch {
		m.ended = max(m.ended, v.chain)
	}
}

// CountChange notes a change that was carried out.
func (s *Server) CountChange() {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	s.meter.stats.Changes++
}

func (m *meter) logon(succeeded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if succeeded {
		m.stats.Logons++
	} else {
		m.stats.FailedLogons++
	}
}
