package tools_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/sim"
)

var onBatch = sim.On(http.MethodPost, "/debugger/batch")

func (h *harness) wantSteps(want int) {
	h.t.Helper()
	if sent := slices.DeleteFunc(h.debuggerMethods(), func(method string) bool { return method == "getStack" }); len(sent) != want {
		h.t.Errorf("SAP was asked for %v, want %d steps", sent, want)
	}
}

func TestStepTakesOneRoundTripWithBatchAndTwoWithout(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(t *testing.T, h *harness) {
		want := map[sim.Release]int{sim.Release758: 1, sim.Release750: 2}[h.dev.Options().Release]
		h.stopInPricingLoop()
		for _, c := range []struct {
			step      args
			shows     string
			newSource int // nothing tells beforehand where a call leads
		}{
			{args{"step": "over"}, "\n>73 ", 0},
			{args{"step": "continue"}, "\n>72 ", 0},
			{args{"step": "into"}, "ZCL_SALES_PRICING", 1},
			{args{"step": "return"}, "ZCL_SALES_ORDER", 0},
			{args{"step": "to_line", "line": 72}, "\n>72 ", 0},
			{args{"step": "into"}, "ZCL_SALES_PRICING", 0},
		} {
			h.dev.ResetStats()
			h.call("DebuggerStep", c.step).wantText(c.shows, "\n>")
			if got := h.dev.Stats().RoundTrips; got != want+c.newSource {
				t.Errorf("%v took %d round trips, want %d", c.step, got, want+c.newSource)
			}
			h.wantSteps(1)
		}

		h.call("DeleteBreakpoint", args{"id": "all"}).wantText()
		for caller := false; !caller; {
			h.dev.ResetStats()
			caller = h.step("return").wantText("\n>").says("ZCL_SALES_RUN_QUOTE")
		}
		if got := h.dev.Stats().RoundTrips; got != want {
			t.Errorf("the return to a caller not shown before took %d round trips, want %d", got, want)
		}
		h.step("continue").wantText(quoteResult)
	})
}

func TestStepIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.stopInPricingLoop()
		h.dev.ResetStats()
		h.dev.Inject(sim.Fault{Match: onDebugSession, Nth: 1, Cut: sim.CutAfter})
		h.step("over").wantError("stopped at CLAS ZCL_SALES_ORDER line 73", "was not repeated")
		h.wantSteps(1)

		h.dev.Inject(sim.Fault{Match: onDebugSession, Nth: 2, Status: http.StatusInternalServerError})
		h.step("over").wantError("State: stopped. But the stack could not be read")
		h.call("DebuggerAttach", nil).wantText("stopped at CLAS ZCL_SALES_ORDER line 7")
		h.wantSteps(2)
	})
}

func TestBatchThatFailsIsNotUsedAgain(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sim.Fault{
		"missing":    {Status: http.StatusNotFound},
		"overloaded": {Status: http.StatusServiceUnavailable},
		"unreadable": {Status: http.StatusAccepted, Header: http.Header{"Content-Type": {"multipart/mixed; boundary=b"}}, Body: "--b--\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			h.stopInPricingLoop()
			h.dev.ResetStats()
			fault.Match = onBatch
			h.dev.Inject(fault)
			h.step("over").wantError("line 72", "was not repeated")
			h.wantSteps(1)
			h.step("over").wantText("\n>73 ")
			h.call("DebuggerDetach", nil).wantText(quoteResult)

			h.stopInPricingLoop() // now it fails before any step depends on it
			h.step("over").wantText("\n>73 ")
		})
	}
}

func TestStopReadsNoSourceOfTheFramework(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	for _, request := range h.dev.Requests() {
		if strings.Contains(request.Path, "/oo/classes/cl_") {
			t.Errorf("%s was read", request.Path)
		}
	}
}

func TestDetachDoesNotWaitForAListenerThatCameAfterIt(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Empty: true})
	release := h.addWaitingClass()
	h.listenAt(inWaitingClass(8))
	h.call("RunClass", waitingClass).wantText("stopped at")

	var detaching sync.WaitGroup
	detaching.Go(func() {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // less than a call waits
		defer cancel()
		if answer, err := h.try(ctx, "DebuggerDetach", nil); err != nil || !answer.says("waited") {
			t.Errorf("DebuggerDetach: %v %s", err, answer.text())
		}
	})
	for !h.call("DebuggerListen", nil).says("the debugger is listening") {
		time.Sleep(5 * time.Millisecond)
	}
	release()
	detaching.Wait()
}
