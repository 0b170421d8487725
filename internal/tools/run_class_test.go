package tools_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/toolkit"
)

var classRun = runKinds[0]

func TestRunClassReturnsTheOutputAlone(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.call("RunClass", args{"name": "zcl_sales_run_quote"}).wantLines("Order 1001: 3819.76 EUR")

		const namespaced = "/ACME/CL_ORDER_PRICE_CONTROLER"
		lines := []string{"  Größe 100% ✓  ", "", `<html><form name="logonForm"><input type="password"></form></html>`,
			"Error: Class does not implement if_oo_adt_classrun~main method!"}
		h.addRunnable(namespaced, writing(lines...))
		h.call("RunClass", args{"name": strings.ToLower(namespaced)}).wantLines(lines...)

		h.addRunnable("ZCL_SILENT", writing())
		h.call("RunClass", args{"name": "ZCL_SILENT"}).wantText("CLAS ZCL_SILENT ran and wrote nothing", "out->write")
	})
}

func TestRunClassFailsOnRefusalsThatComeWith200(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.call("RunClass", args{"name": "ZCL_SALES_ORDER"}).wantError("SAP did not run ZCL_SALES_ORDER", "implement if_oo_adt_classrun")

		answer := func(body string) result {
			classRun.strike(h, sim.Fault{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/plain"}}, Body: body, Times: 1})
			return h.call("RunClass", classRun.arguments)
		}
		answer("Object ZCL_SALES_RUN_QUOTE of type CLAS does not exist.").wantError("SAP did not run").without("implement")
		answer("Keine Berechtigung").wantText("Keine Berechtigung", "may be SAP's refusal")
	})
}

func TestRunClassRefusesBadNamesBeforeItRuns(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.call("RunClass", args{"name": "ZCL_NONE"}).wantError("CLAS ZCL_NONE does not exist on DEV")
	h.call("RunClass", args{"name": "ZPG_DEMO"}).wantError("but there is PROG ZPG_DEMO")
	h.call("RunClass", args{"name": "ZCL_SALES_*"}).wantError("pattern")
	h.call("RunClass", args{"name": "ZCL_A?profilerId=1"}).wantError("not an object name")
	classRun.wantSent(h, 0)
}

func TestRunClassRunsTheActiveVersionAndSaysSo(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{System: func(system *config.System) { system.AllowWrite = true }})
	h.addRunnable("ZCL_HELLO", writing("old"))
	changed := strings.Replace(h.stored("CLAS ZCL_HELLO", sim.Active), "'text'", "'new'", 1)
	must(t, h.dev.AddScript(sim.Script{
		Type: "CLAS", Name: "ZCL_HELLO", Source: changed, Routines: map[string]sim.Routine{"ZCL_HELLO=>" + sim.ClassRunMain: writing("new")},
	}))
	h.call("EditSource", about("CLAS ZCL_HELLO", replacing("'text'", "'new'"), args{"activate": false})).wantText()
	h.call("RunClass", args{"name": "ZCL_HELLO"}).wantText("old\n", "a draft of CLAS ZCL_HELLO")
	h.call("Activate", about("CLAS ZCL_HELLO")).wantText()
	h.call("RunClass", args{"name": "ZCL_HELLO"}).wantLines("new")
}

var dumpOfRun = regexp.MustCompile(`short dump (\d{14}-[0-9a-f]{6})`)

func TestRunClassThatDumpsNamesItsOwnDump(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(t *testing.T, h *harness) {
		var ids []string
		for range 2 {
			failed := h.call("RunClass", args{"name": "ZCL_SALES_RUN_FREIGHT"}).wantError("BCD_ZERODIVIDE", "CLAS ZCL_SALES_PRICING line 67")
			id := dumpOfRun.FindStringSubmatch(failed.without("may have run").text())
			if id == nil || slices.Contains(ids, id[1]) {
				t.Fatalf("no new dump after %v:\n%s", ids, failed.text())
			}
			ids = append(ids, id[1])
			h.call("GetDump", args{"id": id[1]}).wantText("BCD_ZERODIVIDE")
		}
		classRun.wantSent(h, 2)

		h.addRunnable("ZCL_REFUSING", func(f *sim.Frame) {
			f.At("out->write")
			f.Message("Plant 1000 is locked", "")
		})
		h.call("RunClass", args{"name": "ZCL_REFUSING"}).wantError("Plant 1000 is locked").without(ids...)
	})
}

func TestDumpAfterAStopComesBackFromDetach(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.call("SetBreakpoint", about("CLAS ZCL_SALES_PRICING", args{"method": "unit_cost"})).wantText()
	h.call("DebuggerListen", nil).wantText()
	h.call("RunClass", args{"name": "ZCL_SALES_RUN_FREIGHT"}).wantText("stopped at")
	h.call("DebuggerDetach", nil).wantError("The run ended in short dump", "BCD_ZERODIVIDE")
}

func TestTracedClassRunKeepsItsProfileAndLeavesNoRequest(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{Tools: toolkit.Options{MaxOutput: 4000}})
	traced := func(name string) result {
		before := h.dev.Stats().TraceRequests
		r := h.call("RunClass", args{"name": name, "trace": true})
		if after := h.dev.Stats().TraceRequests; after != before {
			t.Errorf("%s leaves %d trace requests", name, after-before)
		}
		return r
	}
	traced("ZCL_SALES_RUN_QUOTE").wantText("Order 1001: 3819.76 EUR", "ZSALES_ITEM | 1")
	h.addRunnable("/ACME/CL_VERBOSE", writing(slices.Repeat([]string{"one of very many lines"}, 1000)...))
	traced("/ACME/CL_VERBOSE").wantText("one of very many lines", "[CUT", "net µs").without("ZSALES_ITEM")
	traced("ZCL_SALES_RUN_FREIGHT").wantError("BCD_ZERODIVIDE")
	traced("ZCL_SALES_ORDER").wantError("SAP did not run")
}
