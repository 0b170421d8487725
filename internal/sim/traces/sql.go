package traces

import (
	"cmp"
	"strconv"
	"time"

	"sap-mcp/internal/sim/web"
)

const nsPerformance = "http://www.sap.com/adt/tools/performance/"

// sqlTrace is the state of ST05 on the one application server.
type sqlTrace struct {
	user  string // whose statements are traced; empty while it is off
	since time.Time
}

// StartSQLTrace switches ST05 on for a user, as if that user had done it and
// forgotten. An empty user means the system's own.
func (s *Tracer) StartSQLTrace(user string) {
	user = s.UserOrDefault(user)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sql = sqlTrace{user, web.Now()}
}

func (s *Tracer) sqlTraceRoutes() []web.Route {
	workspace := web.Workspace{Title: "Performance Trace", Scheme: "http://www.sap.com/adt/st05/trace"}
	return []web.Route{web.Get("st05/trace/state", s.guarded(s.sqlTraceState), web.ADTMedia("perf.trace.state.v1")...).
		ListedIn(workspace, "Performance Trace State", "state").Since758()}
}

func (s *Tracer) sqlTraceState(c *web.Call) (web.Reply, error) {
	leaves := func(text string, names ...string) []*web.Element {
		return web.Each(names, func(name string) *web.Element { return web.Leaf("ts:"+name, text) })
	}
	state := s.sql
	return c.XML(web.El("ts:traceStateInstanceTable", "xmlns:ts", nsPerformance+"tracestate").Add(web.El("ts:traceStateInstance").Add(
		web.Leaf("ts:instance", s.InstanceName()), web.Leaf("ts:host", web.ApplicationHost),
		web.Leaf("ts:isLocal", "true"), web.Leaf("ts:isSelected", "false"),
		web.Leaf("ts:modificationUser", s.UserOrDefault(state.user)), web.TimeLeaf("ts:modificationDateTime", cmp.Or(state.since, web.Now())),
		web.El("ts:traceTypes").Add(web.Leaf("ts:sqlOn", strconv.FormatBool(state.user != ""))).
			Add(leaves("false", "bufOn", "enqOn", "rfcOn", "httpOn", "apcOn", "amcOn", "authOn")...),
		web.El("ts:traceProperties").Add(leaves("false", "includeMissingTableNameOn", "authErrorsOnly", "stackTraceOn")...).
			Add(leaves("", "includedTables", "excludedTables")...),
		web.El("ts:traceFilter").Add(web.Leaf("ts:traceUser", state.user)).
			Add(leaves("", "transactionCode", "program", "rfcFunction", "url", "wpId")...),
	)))
}
