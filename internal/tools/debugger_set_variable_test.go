package tools_test

import (
	"net/http"
	"slices"
	"testing"

	"sap-mcp/internal/sim"
)

func (h *harness) setVariable(name, value string) result {
	h.t.Helper()
	return h.call("DebuggerSetVariable", args{"name": name, "value": value})
}

func (h *harness) wantAssignmentsSent(want int) {
	h.t.Helper()
	if sent := slices.DeleteFunc(h.debuggerMethods(), func(method string) bool { return method != "setVariableValue" }); len(sent) != want {
		h.t.Errorf("%d assignments were sent, want %d", len(sent), want)
	}
}

func TestSetVariableChangesWhatTheCodeComputes(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.setVariable("lv_total", "1").wantError("no code is stopped", "SetBreakpoint")
		h.listenAt(about("CLAS ZCL_SALES_RUN_QUOTE", args{"statement": "out->write("}))
		h.call("RunClass", quoteClass).wantText("stopped at")
		h.setVariable("lv_total", " -12.5 ").wantLines("LV_TOTAL = -12.50 (TY_AMOUNT), was 3819.76")
		h.setVariable("lv_total", "1.239").wantText("= 1.24 ", "converted")
		h.setVariable("lv_total", "1.241").wantError("converted it to the old one", "= 1.24 ")
		h.setVariable("lo_order->ms_header-currency", "").wantText(`= ""`, `was "EUR"`).without("converted")
		h.setVariable("lo_order->ms_header-currency", "<ä&>=?+").wantText(`= "<ä&>="`, "converted")
		h.call("DebuggerDetach", nil).wantText("Order 1001: 1.24 <ä&>=")
	})
}

func TestSetVariableRefusesWhatCannotBeSet(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.listenAt(about("CLAS ZCL_SALES_PRICING", args{"method": "unit_cost"}))
	h.call("RunClass", args{"name": "ZCL_SALES_RUN_FREIGHT"}).wantText("stopped at")
	h.setVariable("iv_quantity", "1").wantError("read-only")
	h.setVariable("nothing", "1").wantError("NOTHING is not known")
	h.setVariable("me", "1").wantError("no single value")
	for _, value := range []string{"", "ten", "1,5", "1/2", "1e999999999"} {
		h.setVariable("rv_cost", value).wantError("takes a number")
	}
	h.call("DebuggerSetVariable", args{"name": "rv_cost"}).wantError("value is required")
	h.wantAssignmentsSent(0)

	h.call("DebuggerSetVariable", args{"name": "ls_item-quantity", "value": 3, "frame": 3}).wantText("LS_ITEM-QUANTITY = 3", "was 0")
	h.variables("iv_quantity").wantText("IV_QUANTITY = 0")
}

func TestSetVariableFindsOutWhatAFaultDid(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	for _, c := range []struct {
		fault       sim.Fault
		value, says string
		fails       bool
	}{
		{sim.Fault{Nth: 2, Cut: sim.CutAfter}, "7", "QUANTITY = 7", false},
		{sim.Fault{Nth: 2, Cut: sim.CutBefore}, "8", "was not changed", true},
		{sim.Fault{Nth: 2, Status: http.StatusForbidden}, "8", "was not changed", true},
		{sim.Fault{Nth: 2, Status: http.StatusOK}, "8", "did not take the value", true},
		{sim.Fault{Nth: 3, Status: http.StatusInternalServerError}, "9", "could not be read back", true},
	} {
		h.dev.ResetStats()
		c.fault.Match = onDebugSession
		injected := h.dev.Inject(c.fault)
		h.setVariable("ls_item-quantity", c.value).want(c.fails, []string{c.says})
		h.wantAssignmentsSent(1)
		injected.Release()
	}
}
