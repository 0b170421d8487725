package runs

import (
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/sim/traces"
)

// What scripted work costs in a trace. The run itself does not wait for it.
const (
	statementTime = 3 * time.Microsecond
	databaseTime  = 1800 * time.Microsecond
	rowTime       = 40 * time.Microsecond
)

// record adds one execution of a statement to the profile.
func (x *execution) record(hit traces.ProfileHit) {
	hits := &x.trace.Profile.Hits
	i := slices.IndexFunc(*hits, func(h traces.ProfileHit) bool { return h.Statement == hit.Statement && h.At == hit.At })
	if i < 0 {
		hit.Count = 1
		*hits = append(*hits, hit)
		return
	}
	sum := &(*hits)[i]
	sum.Count, sum.Net, sum.Gross = sum.Count+1, sum.Net+hit.Net, sum.Gross+hit.Gross
}

// measureCall starts the clock for a frame that is about to be entered.
func (x *execution) measureCall(f *Frame) (stop func()) {
	hit := traces.ProfileHit{Statement: f.callDescription(), Calls: f.source.Site(1)}
	if len(f.body) > 0 {
		hit.Calls = f.site()
	}
	hit.At = hit.Calls
	if len(x.frames) > 0 {
		hit.At = x.frames[len(x.frames)-1].site()
	}
	started, recorded := x.elapsed, x.recordedTime()
	return func() {
		hit.Gross = x.elapsed - started
		hit.Net = hit.Gross - (x.recordedTime() - recorded)
		x.record(hit)
	}
}

func (x *execution) recordedTime() (sum time.Duration) {
	for _, hit := range x.trace.Profile.Hits {
		sum += hit.Net
	}
	return sum
}

func (f *Frame) callDescription() string {
	switch p := f.procedure; {
	case p == nil:
		return "Submit Report " + f.program.main.Name
	case p.Keyword == "FORM":
		return "Perform " + p.Name
	case p.Keyword == "FUNCTION":
		return "Call Func. " + p.Name
	case f.Me != nil:
		return "Call M.  " + strings.Replace(p.RoutineName(), "=>", "->", 1)
	default:
		return "Call M.  " + p.RoutineName()
	}
}
