package tools_test

import (
	"context"
	"maps"
	"net/http"
	"testing"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/toolkit"
)

func quoteDebugRun(more args) args {
	all := args{"run_class": "ZCL_SALES_RUN_QUOTE"}
	maps.Copy(all, inPricingLoop)
	maps.Copy(all, more)
	return all
}

// wantDebuggerIdle looks at once, since DebugRun clears up before it answers.
func (h *harness) wantDebuggerIdle() {
	h.t.Helper()
	if s := h.dev.Stats(); s.Listeners+s.Breakpoints+s.StoppedDebuggees+s.Locks+s.OpenContexts > 0 {
		h.t.Errorf("something is left in SAP: %+v", s)
	}
	h.call("DebuggerPoll", nil).wantText("State: idle, with 0 breakpoints")
}

func TestDebugRunShowsEachStopAndThenTheResult(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]sim.Options{"7.58": {}, "7.50": {Release: sim.Release750}, "no detach": {NoDetach: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{Sim: options})
			h.call("DebugRun", quoteDebugRun(args{"watch": []string{"ls_item-posnr", "rt_prices", "lv_none"}})).wantText(
				"Stop 1 at CLAS ZCL_SALES_ORDER line 72 (method PRICE_ITEMS)\n  from CLAS ZCL_SALES_ORDER line 78 (method NET_TOTAL)\n"+
					"  from CLAS ZCL_SALES_RUN_QUOTE line 15 (method IF_OO_ADT_CLASSRUN~MAIN)\nLS_ITEM-POSNR = \"000010\"",
				"Stop 2 at CLAS ZCL_SALES_ORDER line 72 (method PRICE_ITEMS), same callers\nLS_ITEM-POSNR = \"000020\"",
				"table of 1 row", "not known here: LV_NONE", " stops. Result:\nOrder 1001: 3819.76 EUR").without("Note:")
			h.wantDebuggerIdle()

			h.call("DebugRun", quoteDebugRun(args{"max_stops": 1})).
				wantText("1 stop, then the code ran on without the debugger", "max_stops (1)", quoteResult).without("Stop 2")
			h.wantDebuggerIdle()

			h.call("DebugRun", quoteDebugRun(args{"condition": "ls_item-posnr = 20", "watch": "ls_item-posnr", "max_stops": 1})).
				wantText(`"000020"`, "1 stop. Result:", quoteResult)
			h.call("DebugRun", quoteDebugRun(args{"line": nil, "method": "cancel"})).wantText("0 stops. Result:", quoteResult).without("Note:")
			h.wantDebuggerIdle()
			runKinds[0].wantSent(h, 4)
		})
	}
}

func TestDebugRunTakesEachKindOfRun(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{System: func(s *config.System) { s.AllowWrite = true }})
	h.call("DebugRun", about("CLAS ZCL_SALES_ORDER", args{"method": "net_total", "run_tests": "CLAS ZCL_SALES_ORDER"})).
		wantText("from CLAS ZCL_SALES_ORDER testclasses line 32", "PASSED (2 passed")
	h.call("DebugRun", about("PROG ZPG_DEMO", args{"line": 22, "run_report": "ZPG_DEMO", "params": args{"S_BUKRS": "2000"}})).
		wantText("Stop 1 at PROG ZPG_DEMO line 22", "ALV rows", "installed the report runner").without("24 ALV rows")
	h.call("DebugRun", about("CLAS ZCL_SALES_PRICING", args{"method": "unit_cost", "run_class": "ZCL_SALES_RUN_FREIGHT", "watch": "iv_quantity"})).
		wantError("IV_QUANTITY = 0", "1 stop. The run failed:", "BCD_ZERODIVIDE")
	h.wantDebuggerIdle()
}

func TestDebugRunLeavesOtherDebuggingAsItWas(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.call("SetBreakpoint", inOrderClass(args{"line": 72, "condition": "ls_item-posnr = 20"})).wantText()
	h.call("SetBreakpoint", inOrderClass(args{"line": 78})).wantText()
	h.call("DebugRun", quoteDebugRun(nil)).wantText("Stop 1 at CLAS ZCL_SALES_ORDER line 78", "Stop 3 at CLAS ZCL_SALES_ORDER line 72", quoteResult)
	h.call("DeleteBreakpoint", args{"id": 2}).wantText("1 breakpoint,", "1 CLAS ZCL_SALES_ORDER line 72 if ls_item-posnr = 20")

	h.call("DebuggerListen", nil).wantText()
	h.call("DebugRun", quoteDebugRun(nil)).wantError("in use", "DebuggerStopListener")
	h.call("RunClass", quoteClass).wantText("stopped at")
	h.call("DebugRun", quoteDebugRun(nil)).wantError("State: stopped")
	h.variables("ls_item-posnr").wantText("000020")
}

func TestDebugRunThatIsRefusedRunsNothing(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	for says, given := range map[string]args{
		"exactly one":             {"run_tests": "CLAS ZCL_SALES_ORDER"},
		"one of run_class":        {"run_class": nil},
		"run_tests: ":             {"run_class": nil, "run_tests": "ZCL_SALES_ORDER"},
		"breakpoint too":          {"object_type": nil, "name": nil},
		"allow_write":             {"run_class": nil, "run_report": "ZPG_DEMO"},
		"ZCL_NONE":                {"run_class": "ZCL_NONE"},
		"no executable statement": {"line": 2},
		"SAP refuses":             {"condition": "> >"},
		"limit of 100":            {"max_stops": 101},
		"debug_timeout":           {"timeout_seconds": 99999},
	} {
		h.wantNoEffect("DebugRun", quoteDebugRun(given), says)
		h.wantDebuggerIdle()
	}
	h.second(func(s *config.System) { s.AllowDebug = false }).call("DebugRun", quoteDebugRun(nil)).wantError("allow_debug")

	defer h.dev.ListenAs("DEVELOPER")()
	h.call("DebugRun", quoteDebugRun(nil)).wantError("DEVELOPER")
	if s := h.dev.Stats(); s.Listeners != 1 || s.Breakpoints > 0 {
		t.Errorf("the other IDE was disturbed: %+v", s)
	}
	runKinds[0].wantSent(h, 0)
}

func TestDebugRunClearsUpAfterAFault(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault sim.Fault
		fails bool
		says  []string
		runs  int
	}{
		"breakpoint": {sim.Fault{Match: sim.On(http.MethodPost, "/breakpoints"), Times: 2, Cut: sim.CutAfter}, true, nil, 0},
		"listener":   {sim.Fault{Match: sim.On(http.MethodPost, "/listeners"), Status: http.StatusForbidden}, true, []string{"SU53"}, 0},
		"run":        {sim.Fault{Match: sim.On(http.MethodPost, "/classrun/"), Status: http.StatusBadGateway}, true, []string{"0 stops", "may have run"}, 1},
		"variables":  {sim.Fault{Match: onDebugSession, Nth: 3, Status: http.StatusForbidden}, false, []string{"could not be read", "000020", quoteResult}, 1},
		"step":       {sim.Fault{Match: onBatch, Nth: 2, Cut: sim.CutAfter}, false, []string{"1 stop, then", "was not repeated", quoteResult}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startDebugging(t, setup{})
			h.dev.Inject(c.fault)
			h.call("DebugRun", quoteDebugRun(args{"watch": "ls_item-posnr"})).want(c.fails, c.says)
			h.wantDebuggerIdle()
			runKinds[0].wantSent(h, c.runs)
		})
	}
}

var waitingDebugRun = about("CLAS ZCL_WAITS", args{"line": 8, "run_class": "ZCL_WAITS"})

func TestDebugRunDoesNotLendDebugTimeoutToHungCode(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{System: withShortRunTimeout})
	release := h.addWaitingClass()
	defer release()
	h.call("DebugRun", waitingDebugRun).wantError("1 stop, then", "neither stopped nor ended within 2s", "timed out after 2s")
	h.call("DebuggerPoll", nil).wantText("State: idle, with 0 breakpoints")
}

func TestLongDebugRunIsJoinedAndNotRepeated(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Tools: toolkit.Options{AnswerWithin: 2 * time.Second}})
	release := h.addWaitingClass()
	h.call("DebugRun", waitingDebugRun).wantError("still working")
	h.call("DebugRun", quoteDebugRun(nil)).wantError("in use")
	release()
	r := h.call("DebugRun", waitingDebugRun)
	for r.says("still working") {
		r = h.call("DebugRun", waitingDebugRun)
	}
	r.wantText("1 stop. Result:\nwaited")
	h.wantDebuggerIdle()
	runKinds[0].wantSent(h, 1)
}

func TestShutdownEndsADebugRunThatNobodyWaitsFor(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Tools: toolkit.Options{AnswerWithin: 2 * time.Second}})
	held := h.dev.Inject(sim.Fault{Match: onBatch, Nth: 2, Hang: true})
	h.call("DebugRun", quoteDebugRun(nil)).wantError("still working")
	<-held.Reached()
	defer time.AfterFunc(200*time.Millisecond, held.Release).Stop()
	h.stop()
	h.awaitNothingDebugged()
}

// cancelAt cancels a call while SAP holds up a request, and waits for the end of its work.
func (h *harness) cancelAt(fault sim.Fault, tool string, arguments args) {
	h.t.Helper()
	fault.Hang = true
	held := h.dev.Inject(fault)
	ctx, cancel := context.WithCancel(h.t.Context())
	go func() {
		<-held.Reached()
		cancel()
	}()
	if r, err := h.try(ctx, tool, arguments); err == nil {
		h.t.Fatalf("the call was not cancelled: %s", r.text())
	}
	h.call("ListSystems", nil) // follows the cancellation to the server
	held.Release()
	h.awaitAuditLines(2)
}

func TestCancelledDebugRunLetsTheCodeGo(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.cancelAt(sim.Fault{Match: onBatch, Nth: 2}, "DebugRun", quoteDebugRun(nil))
	h.awaitNothingDebugged()
	h.pollUntilOver().wantText(quoteResult)
}
