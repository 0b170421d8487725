package tools_test

import (
	"net/http"
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

// toRunIn starts a system that allows running code.
func toRunIn(t *testing.T, s setup) *harness {
	t.Helper()
	return start(t, s.withRuns())
}

func (s setup) withRuns() setup {
	adjust := s.System
	s.System = func(system *config.System) {
		system.AllowDebug = true
		if adjust != nil {
			adjust(system)
		}
	}
	return s
}

// addRunnable adds a class whose main method plays a routine.
func (h *harness) addRunnable(name string, main sim.Routine) {
	h.t.Helper()
	h.add(object("CLAS", name, "CLASS "+name+" DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.\n"+
		"CLASS "+name+" IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    out->write( 'text' ).\n  ENDMETHOD.\nENDCLASS.\n"))
	must(h.t, h.dev.AddScript(sim.Script{Type: "CLAS", Name: name, Routines: map[string]sim.Routine{name + "=>" + sim.ClassRunMain: main}}))
}

func writing(lines ...string) sim.Routine {
	return func(f *sim.Frame) {
		f.At("out->write")
		for _, line := range lines {
			f.Write(line)
		}
	}
}

// runKind is a tool that runs code, with a call of it that succeeds in the demo.
type runKind struct {
	tool      string
	arguments args
	path      string
	result    string
}

var runKinds = []runKind{
	{"RunClass", args{"name": "ZCL_SALES_RUN_QUOTE"}, "/oo/classrun/", "Order 1001: 3819.76 EUR"},
	{"RunUnitTests", about("CLAS ZCL_SALES_ORDER"), "/abapunit/testruns", "CLAS ZCL_SALES_ORDER: PASSED (2 passed; risk=harmless)"},
}

func forEachRunKind(t *testing.T, s setup, test func(t *testing.T, h *harness, kind runKind)) {
	t.Helper()
	for _, kind := range runKinds {
		t.Run(kind.tool, func(t *testing.T) {
			t.Parallel()
			test(t, toRunIn(t, s), kind)
		})
	}
}

func (k runKind) strike(h *harness, fault sim.Fault) *sim.Injection {
	fault.Match = sim.On(http.MethodPost, k.path)
	return h.dev.Inject(fault)
}

// wantSent counts the requests that asked DEV to run such code.
func (k runKind) wantSent(h *harness, want int) {
	h.t.Helper()
	sent := 0
	for _, request := range h.dev.Requests() {
		if strings.Contains(request.Path, k.path) {
			sent++
		}
	}
	if sent != want {
		h.t.Errorf("%s sent %d runs, not %d", k.tool, sent, want)
	}
}
