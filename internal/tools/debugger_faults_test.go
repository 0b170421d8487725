package tools_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

func TestHungRunGetsOnlyTheOrdinaryTimeout(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Empty: true, System: func(s *config.System) { s.Timeout = time.Second }})
	release := h.addWaitingClass()
	h.call("SetBreakpoint", inWaitingClass(10)).wantText()
	h.call("RunClass", waitingClass).wantError("timed out after 1s", "SM50", "timeout_seconds")
	h.call("RunClass", args{"name": "ZCL_WAITS", "timeout_seconds": 1801}).wantError("at most 1800 seconds", "debug_timeout")

	h.call("DebuggerListen", args{"seconds": 2}).wantText()
	h.call("RunClass", waitingClass).wantError("timed out after 1s")
	h.call("DebuggerPoll", nil).wantText("State: idle")

	time.AfterFunc(1500*time.Millisecond, release)
	h.call("RunClass", args{"name": "ZCL_WAITS", "timeout_seconds": 60}).wantText("waited")
}

func TestSlowRunReachesItsBreakpoint(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Empty: true, System: func(s *config.System) { s.Timeout = time.Second }})
	release := h.addWaitingClass()
	h.listenAt(inWaitingClass(10))
	time.AfterFunc(1500*time.Millisecond, release)
	h.call("RunClass", waitingClass).wantText(">10 ")
	h.call("DebuggerDetach", nil).wantText("waited")
}

func TestDebugTimeoutEndsEverythingAndKeepsTheResult(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{System: func(s *config.System) { s.DebugTimeout = 2 * time.Second }})
	h.stopInPricingLoop()
	h.awaitNothingDebugged()
	h.call("DebuggerDetach", nil).wantText(quoteResult, "debug_timeout (2s) has passed: the stopped code was let go")

	h.call("SetBreakpoint", inPricingLoop).wantText()
	h.awaitNothingDebugged()
	h.call("DebuggerStopListener", nil).wantText("0 breakpoints", "listener and breakpoints were removed")
	h.second().call("DebuggerListen", nil).wantText()
}

func TestShutdownLeavesNothing(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*harness, *sync.WaitGroup){
		"listening": func(h *harness, _ *sync.WaitGroup) { h.listenAt(inPricingLoop) },
		"stopped":   func(h *harness, _ *sync.WaitGroup) { h.stopInPricingLoop() },
		"a waiting call": func(h *harness, calls *sync.WaitGroup) {
			h.listenAt(inPricingLoop)
			calls.Go(func() { h.call("DebuggerPoll", args{"wait_seconds": 600}) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			var calls sync.WaitGroup
			prepare(h, &calls)
			h.stop()
			if s := h.dev.Stats(); s.Listeners+s.Breakpoints+s.StoppedDebuggees+s.Runs > 0 {
				t.Errorf("SAP is left with %+v", s)
			}
			calls.Wait()
		})
	}
}

func TestAttachSurvivesAFault(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sim.Fault{
		"refused": {Status: http.StatusInternalServerError}, "not sent": {Cut: sim.CutBefore}, "reply lost": {Cut: sim.CutAfter},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			fault.Match, fault.Nth = onDebugSession, 1
			h.dev.Inject(fault)
			h.stopInPricingLoop()
			h.call("DebuggerDetach", nil).wantText(quoteResult)
		})
	}
}

func TestCodeThatCannotBeHeldRunsOn(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Sim: sim.Options{AttachWindow: time.Second}})
	h.dev.Inject(sim.Fault{Match: onDebugSession, Status: http.StatusForbidden, Body: "No authorization"})
	h.listenAt(args{"object_type": "CLAS", "name": "ZCL_SALES_ORDER", "method": "net_total"})
	h.call("RunClass", quoteClass).wantText(quoteResult, "attaching failed", "No authorization").without("reached no breakpoint")

	h = startDebugging(t, setup{Sim: sim.Options{Release: sim.Release750, IgnoresStateful: true}})
	h.listenAt(inPricingLoop)
	answers := h.call("RunClass", quoteClass).wantText(quoteResult)
	answers.Blocks = append(answers.Blocks, h.call("DebuggerPoll", args{"wait_seconds": 30}).Blocks...)
	answers.wantText("State: idle", "Releases below 7.51")
}

func TestLostSessionEndsTheStop(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	h.dev.ExpireSessions()
	h.variables("ls_item").wantError("no code is stopped", "SAP has ended the debug session")
	h.pollUntilOver().wantText(quoteResult)
	h.stopInPricingLoop()
}

func TestCodeThatHangsAfterADetachGetsTheOrdinaryTimeout(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Empty: true, Sim: sim.Options{NoDetach: true}, System: func(s *config.System) { s.Timeout = time.Second }})
	release := h.addWaitingClass()
	h.listenAt(inWaitingClass(8))
	h.call("RunClass", waitingClass).wantText("stopped at")
	answered := make(chan result)
	go func() { answered <- h.call("DebuggerDetach", nil) }()
	h.awaitStats("the end of the debug session asked for", func(sim.Stats) bool {
		return slices.ContainsFunc(h.dev.Requests(), func(r sim.Request) bool {
			return r.Header.Get("X-Sap-Adt-Sessiontype") == "stateless" && strings.Contains(r.Header.Get("Cookie"), "sap-contextid")
		})
	})
	release()
	(<-answered).wantError("timed out after 1s")
}

func TestReleaseThatFailsIsReportedAndTriedAgain(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sim.Fault{
		"refused": {Match: onDebugSession, Status: http.StatusServiceUnavailable}, "no network": {Cut: sim.CutBefore},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			h.stopInPricingLoop()
			outage := h.dev.Inject(fault)
			h.call("DebuggerDetach", nil).wantError("still stopped in SAP")
			h.call("DebuggerDetach", nil).wantError("still stopped in SAP")
			h.call("DebuggerPoll", nil).wantText("still stopped in SAP")
			outage.Release()
			h.awaitStats("the code let go", func(s sim.Stats) bool { return s.StoppedDebuggees == 0 })
			h.call("DebuggerDetach", nil).wantText(quoteResult)
		})
	}
}

func TestReleasePassesBreakpointsThatStayed(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	h.dev.ResetStats()
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/breakpoints"), Times: 1, Status: http.StatusInternalServerError})
	h.call("DebuggerDetach", nil).wantText(quoteResult)
	if got, want := h.debuggerMethods(), []string{"stepContinue", "stepContinue"}; !slices.Equal(got, want) {
		t.Errorf("SAP was asked for %v, want %v", got, want)
	}
}
