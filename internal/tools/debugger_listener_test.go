package tools_test

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/sim"
)

func onPoll(method, path string) bool { return sim.On("POST", "/debugger/listeners")(method, path) }

func TestAnotherListenerIsRefusedWithItsOwner(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	stop := h.dev.ListenAs("")
	defer stop()
	h.call("SetBreakpoint", inPricingLoop).wantError("another debugger listens for SAP user DEVELOPER, started by DEVELOPER")
	h.call("DebuggerListen", nil).wantError("another debugger listens")
	h.call("DebuggerStopListener", nil).wantText("There was no listener")
	h.call("DeleteBreakpoint", args{"id": "all"}).wantText()
	h.stop()
	h.wantListenerAndBreakpointsUntouched()
}

func (h *harness) wantListenerAndBreakpointsUntouched() {
	h.t.Helper()
	if slices.ContainsFunc(h.dev.Requests(), func(r sim.Request) bool {
		return sim.On("POST", "/breakpoints")(r.Method, r.Path) || sim.On("DELETE", "/listeners")(r.Method, r.Path)
	}) || h.dev.Stats().Listeners != 1 {
		h.t.Errorf("the other IDE's listener or breakpoints were touched: %+v", h.dev.Requests())
	}
}

func TestIDEThatTakesOverKeepsItsListener(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.listenAt(inPricingLoop)
	h.dev.ResetStats()
	stop := h.dev.ListenAs("")
	defer stop()
	h.call("DebuggerPoll", args{"wait_seconds": 30}).wantText("State: idle", "the listener has ended: another debugger listens")
	h.stop()
	h.wantListenerAndBreakpointsUntouched()
}

func TestOneProcessDebugsASystemAtATime(t *testing.T) {
	t.Parallel()
	first := startDebugging(t, setup{})
	second := first.second()
	first.call("SetBreakpoint", inPricingLoop).wantText()
	second.call("SetBreakpoint", inPricingLoop).wantError("another sap-mcp")
	second.call("DebuggerListen", nil).wantError("another sap-mcp")
	second.call("RunClass", quoteClass).wantText(quoteResult)

	first.call("DeleteBreakpoint", args{"id": "all"}).wantText()
	second.call("DebuggerListen", nil).wantText()
	first.call("DebuggerListen", nil).wantError("another sap-mcp")
	second.stop()
	first.stopInPricingLoop()
}

func TestListenerEndsAndCanBeProlonged(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.call("SetBreakpoint", inPricingLoop).wantText()
	h.call("DebuggerListen", args{"seconds": 1}).wantText()
	h.call("DebuggerPoll", args{"wait_seconds": 30}).wantText("State: idle, with 1 breakpoint")

	h.call("DebuggerListen", args{"seconds": 80000}).wantText("lowered to the setting debug_timeout")
	h.call("DebuggerStopListener", nil).wantText("The listener is removed", "1 breakpoint")
	h.call("RunClass", quoteClass).wantText(quoteResult, "only after DebuggerListen")

	h.call("DebuggerListen", args{"seconds": 2}).wantText()
	h.call("DebuggerListen", args{"seconds": 100}).wantText()
	h.call("RunClass", quoteClass).wantText("stopped at")
}

func TestRunWaitsForTheListener(t *testing.T) {
	t.Parallel()
	for name, gap := range map[string]func(h *harness, listening *sync.WaitGroup) *sim.Injection{
		"first poll": func(h *harness, listening *sync.WaitGroup) *sim.Injection {
			slow := h.dev.Inject(sim.Fault{Match: onPoll, Delay: 700 * time.Millisecond})
			listening.Go(func() { h.call("DebuggerListen", nil) })
			return slow
		},
		"between two polls": func(h *harness, _ *sync.WaitGroup) *sim.Injection {
			slow := h.dev.Inject(sim.Fault{Match: onPoll, Nth: 2, Delay: 700 * time.Millisecond})
			h.call("DebuggerListen", args{"seconds": 2}).wantText()
			h.call("DebuggerListen", args{"seconds": 100}).wantText()
			return slow
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			h.call("SetBreakpoint", inPricingLoop).wantText()
			var listening sync.WaitGroup
			<-gap(h, &listening).Reached()
			h.call("RunClass", quoteClass).wantText("stopped at")
			listening.Wait()
		})
	}
}

func TestListenerWhereSAPCannotConfirmIt(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.dev.Inject(sim.Fault{Match: sim.On("GET", "/listeners"), Status: http.StatusOK})
	h.dev.Inject(sim.Fault{Match: onPoll, Delay: 500 * time.Millisecond})
	h.stopInPricingLoop()
}

func TestListenerSurvivesFailedPolls(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.dev.Inject(sim.Fault{Match: onPoll, Nth: 1, Status: http.StatusGatewayTimeout})
	h.dev.Inject(sim.Fault{Match: onPoll, Nth: 2, Cut: sim.CutBefore})
	h.stopInPricingLoop()
	h.call("DebuggerDetach", nil).wantText(quoteResult)

	h.dev.Inject(sim.Fault{Match: onPoll, Status: http.StatusForbidden, Body: "No authorization"})
	h.call("DebuggerListen", nil).wantError("No authorization")
	h.call("DebuggerPoll", nil).wantText("State: idle")
}

func TestListenerThatCannotBeRemovedIsReported(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.listenAt(inPricingLoop)
	refusal := h.dev.Inject(sim.Fault{Match: sim.On("DELETE", "/listeners"), Status: http.StatusInternalServerError})
	h.call("DebuggerStopListener", nil).wantError("SAP may keep the listener")
	refusal.Release()

	h.call("DebuggerListen", nil).wantText()
	if listeners := h.dev.Stats().Listeners; listeners != 1 {
		t.Errorf("SAP has %d listeners", listeners)
	}
	h.call("RunClass", quoteClass).wantText("stopped at")
}

func TestShortDumpDoesNotEndTheListener(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Sim: sim.Options{PostMortem: true}})
	h.listenAt(inPricingLoop)
	h.call("RunClass", args{"name": "ZCL_SALES_RUN_FREIGHT"}).wantError("BCD_ZERODIVIDE")
	for !h.call("DebuggerPoll", nil).says("listening") || h.dev.Stats().Listeners == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	h.call("RunClass", quoteClass).wantText("stopped at")
	must(t, h.dev.Close()) // ends what the dump has left
}
