package tools_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

const quoteResult = "Order 1001: "

var (
	quoteClass = args{"name": "ZCL_SALES_RUN_QUOTE"}
	// inPricingLoop is line 72, which the quote passes once for each item.
	inPricingLoop = args{"object_type": "CLAS", "name": "ZCL_SALES_ORDER", "line": 72}
)

// startDebugging is start with debugging allowed. At the end of the test it
// fails if the shutdown leaves anything of the debugger in SAP.
func startDebugging(t *testing.T, s setup) *harness {
	t.Helper()
	adjust := s.System
	s.System = func(system *config.System) {
		system.AllowDebug = true
		if adjust != nil {
			adjust(system)
		}
	}
	h := start(t, s)
	t.Cleanup(func() {
		h.stop()
		h.awaitNothingDebugged()
	})
	return h
}

func (h *harness) awaitStats(what string, wanted func(sim.Stats) bool) {
	h.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !wanted(h.dev.Stats()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("SAP never had %s: %+v", what, h.dev.Stats())
		}
	}
}

func (h *harness) awaitNothingDebugged() {
	h.t.Helper()
	h.awaitStats("an end to all debugging", func(s sim.Stats) bool { return s.Listeners+s.Breakpoints+s.StoppedDebuggees == 0 })
}

// listenAt sets a breakpoint and listens.
func (h *harness) listenAt(breakpoint args) {
	h.t.Helper()
	h.call("SetBreakpoint", breakpoint).wantText()
	h.call("DebuggerListen", nil).wantText("listening")
}

// stopInPricingLoop leaves the quote stopped before its first item.
func (h *harness) stopInPricingLoop() {
	h.t.Helper()
	h.listenAt(inPricingLoop)
	h.call("RunClass", quoteClass).wantText("stopped at CLAS ZCL_SALES_ORDER line 72")
}

func (h *harness) step(kind string) result {
	h.t.Helper()
	return h.call("DebuggerStep", args{"step": kind})
}

func (h *harness) variables(names ...string) result {
	h.t.Helper()
	return h.call("DebuggerGetVariables", args{"names": names})
}

// pollUntilOver polls for as long as the state is running.
func (h *harness) pollUntilOver() result {
	h.t.Helper()
	for {
		if r := h.call("DebuggerPoll", args{"wait_seconds": 10}); !r.says("still running") {
			return r
		}
	}
}

func (r result) says(part string) bool { return strings.Contains(r.text(), part) }

var batchedMethod = regexp.MustCompile(`(?m)^POST \S*[?&]method=(\w+)`)

// debuggerMethods lists what the debug session has asked for since the last ResetStats.
func (h *harness) debuggerMethods() []string {
	var methods []string
	for _, request := range h.dev.Requests() {
		methods = append(methods, request.Query.Get("method"))
		for _, inBatch := range batchedMethod.FindAllStringSubmatch(request.Body, -1) {
			methods = append(methods, inBatch[1])
		}
	}
	return slices.DeleteFunc(methods, func(method string) bool { return method == "" })
}

// onDebugSession selects the requests to the attached debugger, but for its breakpoints.
func onDebugSession(_, path string) bool {
	return strings.TrimSuffix(path, "/batch") == "/sap/bc/adt/debugger"
}

var waitingClass = args{"name": "ZCL_WAITS"}

// addWaitingClass adds a class that waits in line 9, between two other
// statements, until the returned function is called.
func (h *harness) addWaitingClass() (release func()) {
	h.t.Helper()
	h.add(object("CLAS", "ZCL_WAITS", `CLASS zcl_waits DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.
CLASS zcl_waits IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA: lv_text TYPE string, lt_numbers TYPE TABLE OF i.
    CLEAR lv_text.
    WAIT UP TO 600 SECONDS.
    out->write( 'waited' ).
  ENDMETHOD.
ENDCLASS.`))
	released := make(chan struct{})
	must(h.t, h.dev.AddScript(sim.Script{Type: "CLAS", Name: "ZCL_WAITS", Routines: map[string]sim.Routine{
		"ZCL_WAITS=>IF_OO_ADT_CLASSRUN~MAIN": func(f *sim.Frame) {
			f.Local("LV_TEXT", data.String).Set("two\nlines <&> " + strings.Repeat("ä", 300))
			numbers := f.Local("LT_NUMBERS", data.Table("TY_NUMBERS", data.Int))
			for i := range 1200 {
				numbers.Append().SetNumber(float64(-i))
			}
			f.At("CLEAR")
			f.At("WAIT")
			f.WaitFor(released)
			f.At("out->write")
			f.Write("waited")
		},
	}}))
	release = sync.OnceFunc(func() { close(released) })
	h.t.Cleanup(release)
	return release
}

func inWaitingClass(line int) args {
	return args{"object_type": "CLAS", "name": "ZCL_WAITS", "line": line}
}
