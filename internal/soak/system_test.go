package soak_test

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

const (
	ledgerPackage = "$SOAK"
	tableRows     = 20
	runClass      = "ZCL_SOAK_RUN"
	runSource     = `CLASS zcl_soak_run DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
ENDCLASS.
CLASS zcl_soak_run IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA lv_text TYPE string.
    lv_text = |ran in { sy-sysid }|.
    CONDENSE lv_text.
    out->write( lv_text ).
  ENDMETHOD.
ENDCLASS.`
)

// system is a simulator on loopback. All systems have the same names for
// their objects, and every text, row and output names its system.
type system struct {
	name string
	url  string
	sap  *sim.System
	*network

	// Clients write ledgers. A colleague writes foreign ones, past the server and its cache.
	ledgers, foreign []*ledger
	// debugger gives runs and debugging to one client at a time, as the server has one state for them.
	debugger sync.Mutex
}

func newSystem(t *testing.T, index int, troubles trouble, ledgers, writers int) *system {
	t.Helper()
	options := sim.Options{SID: fmt.Sprintf("S%02d", index), Release: []sim.Release{sim.Release758, sim.Release750}[index%3/2]}
	if troubles != calm {
		options.AttachWindow = 2 * time.Second // code whose catch was lost on the way waits this long
	}
	s := &system{name: options.SID, sap: sim.New(options)}
	s.network = newNetwork(s.sap, troubles, uint64(index))
	server := httptest.NewUnstartedServer(s.network)
	server.Config.ConnState = s.countConnection
	server.Start()
	s.url = server.URL
	t.Cleanup(func() {
		must(t, s.sap.Close())
		server.Close()
	})

	for i := range ledgers + ledgers/4 {
		l := newLedger(s, i, writers)
		must(t, s.sap.AddObject(l.object()))
		if i < ledgers {
			s.ledgers = append(s.ledgers, l)
		} else {
			s.foreign = append(s.foreign, l)
		}
	}
	s.addRosters(t, writers)
	s.addTable(t)
	s.addRunClass(t)
	return s
}

func (s *system) all() []*ledger {
	return slices.Concat(s.ledgers, s.foreign)
}

func (s *system) row(id int) []string {
	return []string{fmt.Sprintf("%04d", id), fmt.Sprintf("row %d of %s", id, s.name)}
}

func (s *system) addTable(t *testing.T) {
	must(t, s.sap.AddObject(sim.Object{Type: "TABL", Name: "ZROWS", Sources: map[string]string{
		"main": "define table zrows {\n  key id : abap.numc(4) not null;\n  text : abap.char(40);\n}\n",
	}}))
	for id := range tableRows {
		must(t, s.sap.AddRows("ZROWS", []string{"ID", "TEXT"}, [][]string{s.row(id)}))
	}
}

func (s *system) output() string { return "ran in " + s.name }

func (s *system) addRunClass(t *testing.T) {
	must(t, s.sap.AddObject(sim.Object{Type: "CLAS", Name: runClass, Sources: map[string]string{"main": runSource}}))
	must(t, s.sap.AddScript(sim.Script{Type: "CLAS", Name: runClass, Routines: map[string]sim.Routine{
		runClass + "=>" + sim.ClassRunMain: func(f *sim.Frame) {
			text := f.Local("LV_TEXT", data.String)
			f.At("lv_text")
			text.Set(s.output())
			f.At("CONDENSE")
			f.At("out->write")
			f.Write(s.output())
		},
	}}))
}

// awaitRest fails unless SAP comes to hold nothing but, at most, so many logons.
func (s *system) awaitRest(t *testing.T, logons int) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		n := s.sap.Stats()
		if n.Locks+n.OpenContexts+n.Listeners+n.Breakpoints+n.StoppedDebuggees+n.Runs+n.FailedLogons == 0 && n.OpenSessions <= logons {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is left with %+v", s.name, n)
		}
	}
}
