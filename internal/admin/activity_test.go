package admin_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"sap-mcp/internal/admin"
	"sap-mcp/internal/sim"
)

var failingRun = fields{"name": "ZCL_SALES_RUN_FREIGHT"}

// occupy leaves DEV with a lock and with stopped code.
func (s *site) occupy() *site {
	s.t.Helper()
	s.call("LockObject", readDemo)
	s.call("SetBreakpoint", fields{"object_type": "CLAS", "name": "ZCL_SALES_PRICING", "method": "unit_cost"})
	s.call("DebuggerListen", nil)
	s.call("RunClass", failingRun, "stopped")
	if stats := s.sap.Stats(); stats.Locks != 1 || stats.StoppedDebuggees != 1 {
		s.t.Fatalf("SAP holds %+v", stats)
	}
	return s
}

func (s *site) wantNothingHeld() {
	s.t.Helper()
	if stats := s.sap.Stats(); stats.Locks+stats.StoppedDebuggees+stats.Listeners+stats.Breakpoints > 0 {
		s.t.Errorf("SAP still holds %+v", stats)
	}
}

func TestLocksAndTheDebuggerAreShownAndReleased(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.api("GET /api/held", nil).want(200, `{"systems":[]}`)
	held := get[admin.HeldList](s.occupy(), "/api/held").Systems[0]
	wantText(t, fmt.Sprint(held.System, held.Locks, *held.Debugger), "DEV", "PROG ZPG_DEMO",
		"stopped 1 CLAS ZCL_SALES_PRICING line 67", "ZCL_SALES_RUN_FREIGHT")

	unlock := "DELETE /api/systems/DEV/locks/" + url.PathEscape(held.Locks[0].Object)
	s.api(unlock, nil).want(200, `"notes":[]`)
	s.api(unlock, nil).want(200, "not held")
	s.api("DELETE /api/systems/DEV/debugger", nil).want(200)
	s.api("GET /api/calls", nil).want(200, "PROG ZPG_DEMO unlock", "end debugging")
	s.wantNothingHeld()
	s.call("DebuggerPoll", fields{"wait_seconds": 20}, "BCD_ZERODIVIDE")
	s.api("GET /api/held", nil).want(200, `{"systems":[]}`)
}

func TestASystemIsClearedBeforeItIsReplaced(t *testing.T) {
	t.Parallel()
	for _, route := range []string{"PUT /api/systems/DEV", "DELETE /api/systems/DEV"} {
		s := start(t).withDEV().occupy()
		s.api("PUT /api/systems/DEV", fields{"timeout": -1}).want(400)
		s.api("PUT /api/systems/DEV", s.dev()).want(200, `"notes":[]`)
		s.api("POST /api/systems", fields{"name": "QAS", "url": "https://sap.invalid"}).want(201)
		s.api("GET /api/held", nil).want(200, "ZPG_DEMO", "stopped")

		s.api(route, fields{"allow_debug": false}).want(200, "The debugger was released", "The lock on PROG ZPG_DEMO was released")
		s.wantNothingHeld()
	}
}

func TestASystemThatHangsDoesNotHoldUpThePage(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.call("LockObject", readDemo)
	hang := s.sap.Inject(sim.Fault{Hang: true})
	deleted := make(chan reply)
	go func() { deleted <- s.api("DELETE /api/systems/DEV", nil) }()
	<-hang.Reached()
	for _, path := range []string{"/api/server", "/api/systems", "/api/held", "/api/calls", "/api/changes"} {
		s.api("GET "+path, nil).want(200)
	}
	s.api("POST /api/systems", fields{"name": "QAS", "url": "https://sap.invalid"}).want(201)
	s.editByHand(`"QAS"`, `"BY_HAND"`)
	hang.Release()
	(<-deleted).want(200)
	if left := get[admin.SystemList](s, "/api/systems").Systems; len(left) != 1 || left[0].Name != "BY_HAND" {
		t.Errorf("left are %+v", left)
	}
}

func TestCallsAndChanges(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.api("GET /api/calls", nil).want(200, `"calls":[]`)
	s.api("GET /api/changes", nil).want(200, `"changes":[]`)
	s.call("EditSource", fields{"object_type": "CLAS", "name": "ZCL_SALES_PRICING", "include": "implementations",
		"old_string": "iv_quantity > 100", "new_string": "iv_quantity >= 100"})
	s.call("WriteSource", fields{"object_type": "PROG", "name": "ZNEW", "package": "$TMP",
		"description": "New", "source": "REPORT znew.\nWRITE '<b>'."})
	s.call("DeleteObject", fields{"object_type": "PROG", "name": "ZNEW"})

	if got := get[admin.CallList](s, "/api/calls?max=1"); len(got.Calls) != 1 || !got.More ||
		got.Calls[0].Tool != "DeleteObject" || got.Calls[0].Outcome != "ok" {
		t.Errorf("calls: %+v", got)
	}
	list := get[admin.ChangeList](s, "/api/changes?max=3")
	if len(list.Changes) != 3 || list.More {
		t.Fatalf("changes: %+v", list)
	}
	for i, want := range [][]string{
		{"deleted PROG ZNEW", "done", "\n-WRITE '<b>'."},
		{"created PROG ZNEW", "@@ -0,0 +1,2 @@", "\n+WRITE '<b>'."},
		{"saved CLAS ZCL_SALES_PRICING", "{CLAS ZCL_SALES_PRICING implementations", "iv_quantity > 100", "iv_quantity >= 100"},
	} {
		change := get[admin.ChangeDetail](s, fmt.Sprint("/api/changes/", list.Changes[i].ID))
		if wantText(t, fmt.Sprint(change), want...); len(change.Parts) != 1 {
			t.Errorf("parts: %+v", change.Parts)
		}
	}
}

func TestDumpsAndTraces(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.call("RunClass", failingRun, "BCD_ZERODIVIDE")
	newest := get[admin.DumpList](s, "/api/systems/DEV/dumps?max=1")
	dump := get[admin.DumpSummary](s, "/api/systems/DEV/dumps/"+newest.Dumps[0].ID)
	if dump.Dump != newest.Dumps[0] || dump.EndedAt != "CLAS ZCL_SALES_PRICING line 67" || dump.Stack[0].At != dump.EndedAt ||
		!slices.ContainsFunc(dump.Source, func(line admin.SourceLine) bool { return line.Failed && line.Number == 67 }) {
		t.Errorf("listed as %+v, read as %+v", newest, dump)
	}

	trace := get[admin.TraceList](s, "/api/systems/DEV/traces").Traces[0]
	profile := get[admin.Profile](s, "/api/systems/DEV/traces/"+url.PathEscape(trace.ID))
	if profile.Trace != trace || trace.TotalUS != 64180 || trace.ABAPUS+trace.DatabaseUS+trace.SystemUS != trace.TotalUS ||
		profile.Hits[0].NetUS < profile.Hits[1].NetUS || profile.Tables[0].TimeUS == 0 {
		t.Errorf("listed as %+v, read as %+v", trace, profile)
	}

	s.sap.Inject(sim.Fault{Match: func(method, _ string) bool { return method == "GET" }, Status: 500, Times: 1, Body: "out of order"})
	s.api("GET /api/systems/DEV/dumps", nil).want(502)
}
