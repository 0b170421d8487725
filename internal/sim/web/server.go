// Package web is the simulator's HTTP side: logon, sessions, routes and replies.
//
// A request passes the test controls (faults.go, stats.go), logon and CSRF
// (call.go, sessions.go) and the route table (routes.go), and then reaches
// the handler of an area.
package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Server is SAP's web layer. Every area of the simulator builds on it.
type Server struct {
	Sessions *Sessions
	// Running ends at Stop, and with it every request that is waiting.
	Running context.Context
	Stop    context.CancelFunc

	options Options
	latency atomic.Int64
	faults  faults
	meter   meter

	// The areas add to these before the first request.
	routes    []Route
	gauges    []func(*Stats)
	observers []func(*Call)
}

// New returns a server that knows one user and serves only what describes the system.
func New(options Options) *Server {
	options.SID = strings.ToUpper(cmp.Or(options.SID, "DEV"))
	options.Client = cmp.Or(options.Client, "100")
	options.User = strings.ToUpper(cmp.Or(options.User, "DEVELOPER"))
	options.Password = cmp.Or(options.Password, DefaultPassword)
	options.Release = cmp.Or(options.Release, Release758)

	s := &Server{options: options, Sessions: newSessions()}
	s.Running, s.Stop = context.WithCancel(context.Background())
	s.SetLatency(options.Latency)
	s.SetPassword(options.User, options.Password)
	s.Serve(s.discoveryRoutes(), s.systemInfoRoutes())
	return s
}

// Serve adds to the route table, in which the first match wins.
func (s *Server) Serve(routes ...[]Route) {
	s.routes = append(s.routes, slices.DeleteFunc(slices.Concat(routes...), func(r Route) bool { return r.since > s.options.Release })...)
}

// AddGauge lets an area put its present counts into the statistics.
func (s *Server) AddGauge(gauge func(*Stats)) { s.gauges = append(s.gauges, gauge) }

// AfterEachCall lets an area see every call that has reached the route table.
func (s *Server) AfterEachCall(observe func(*Call)) { s.observers = append(s.observers, observe) }

const ApplicationHost = "sapsim"

func (s *Server) InstanceName() string { return ApplicationHost + "_" + s.options.SID + "_00" }

func (s *Server) UserOrDefault(user string) string {
	return strings.ToUpper(cmp.Or(user, s.options.User))
}

// Options returns the options of the system with their defaults filled in.
func (s *Server) Options() Options { return s.options }

// SetLatency changes the time that is added to every request.
func (s *Server) SetLatency(latency time.Duration) { s.latency.Store(int64(latency)) }

// Is750 reports whether the system has the older release's habits.
func (s *Server) Is750() bool { return s.options.Release == Release750 }
