package soak_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim"
)

const (
	orderTable = "define table zorder {\n  key id : abap.numc(4) not null;\n}\n"
	orderClass = "CLASS zcl_order DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    METHODS ship.\nENDCLASS.\n" +
		"CLASS zcl_order IMPLEMENTATION.\n  METHOD ship.\n    zcl_old=>help( ).\n  ENDMETHOD.\nENDCLASS.\n"
	oldClass = "CLASS zcl_old DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    CLASS-METHODS help.\nENDCLASS.\n" +
		"CLASS zcl_old IMPLEMENTATION.\n  METHOD help.\n  ENDMETHOD.\nENDCLASS.\n"
	orderReport    = "REPORT zorders.\nWRITE 'one'.\n"
	colleaguesText = "REPORT zorders.\nWRITE 'one'.\nWRITE 'of a colleague'.\n"
)

// watched are the sources that the mixed set touches.
var watched = []string{
	"DOMA ZNOTE main", "DTEL ZNOTE main", "TABL ZORDER main", "DDLS ZI_ORDER main", "CLAS ZCL_ORDER main", "CLAS ZCL_ORDER testclasses",
	"PROG ZORDERS main", "CLAS ZCL_OLD main", "PROG ZGONE main",
}

// mixedSet creates, edits and deletes. A broken one fails only once the dictionary is active.
func mixedSet(broken bool) args {
	statement := map[bool]string{false: "RETURN.", true: "IF 1 = 2."}[broken]
	return args{"changes": []args{
		{"object_type": "CLAS", "name": "ZCL_OLD", "delete": true},
		{"object_type": "PROG", "name": "ZGONE", "delete": true},
		{"object_type": "CLAS", "name": "ZCL_ORDER", "old_string": "zcl_old=>help( ).", "new_string": statement},
		{"object_type": "CLAS", "name": "ZCL_ORDER", "include": "testclasses",
			"source": "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.\n"},
		{"object_type": "PROG", "name": "ZORDERS", "old_string": "'one'", "new_string": "'two'"},
		{"object_type": "DDLS", "name": "ZI_ORDER", "package": ledgerPackage,
			"source": "define view entity ZI_ORDER as select from zorder {\n  key id,\n  note\n}\n"},
		{"object_type": "TABL", "name": "ZORDER", "old_string": "}", "new_string": "note: ZNOTE;\n}"},
		{"object_type": "DTEL", "name": "ZNOTE", "package": ledgerPackage, "source": "description: Note\ntype: domain ZNOTE\n"},
		{"object_type": "DOMA", "name": "ZNOTE", "package": ledgerPackage, "source": "description: Note\ntype: abap.char(20)\n"},
	}}
}

// trial is a fresh system and installation, for one call with one fault.
type trial struct {
	*client
	installation
	system     *system
	server     *process
	disconnect func()
}

func newTrial(t *testing.T) *trial {
	tr := &trial{client: newClient(t, 0, newTally()), installation: newInstallation(t), system: newSystem(t, 0, calm, 0, 1)}
	for name, text := range map[string]string{
		"TABL ZORDER": orderTable, "CLAS ZCL_OLD": oldClass, "CLAS ZCL_ORDER": orderClass, "PROG ZORDERS": orderReport, "PROG ZGONE": "REPORT zgone.",
	} {
		must(t, tr.system.sap.AddObject(sim.Object{Type: name[:4], Name: name[5:], Package: ledgerPackage, Sources: map[string]string{"main": text}}))
	}
	configure(t, tr.file, []*system{tr.system})
	tr.startServer()
	t.Cleanup(func() { tr.disconnect() })
	return tr
}

func (tr *trial) startServer() {
	tr.server, tr.doomed = tr.start(tr.t), new(atomic.Bool)
	tr.disconnect = tr.connect(tr.server)
}

func (tr *trial) do(tool string, arguments args) answer {
	return tr.call(tr.system.name, tool, arguments)
}

// holdings has the active text and the draft of each watched source. An include that ADT cannot remove counts as missing once it is empty.
type holdings map[string]string

func (tr *trial) holdings() holdings {
	held := holdings{}
	for _, name := range watched {
		words := strings.Fields(name)
		for _, version := range []string{sim.Active, sim.Inactive} {
			text, found := tr.system.sap.Source(words[0], words[1], words[2], version)
			if found && (version == sim.Inactive || !strings.HasPrefix(text, `*"*`)) {
				held[name+" "+version] = "«" + abap.Normalize(text) + "»" // never empty
			}
		}
	}
	return held
}

func (tr *trial) want(a answer, wanted holdings) {
	tr.t.Helper()
	held := tr.holdings()
	both := maps.Clone(held)
	maps.Copy(both, wanted)
	for name := range both {
		if held[name] != wanted[name] {
			tr.t.Errorf("%s is %q, want %q, after %s:\n%s", name, held[name], wanted[name], a.call[:12], a.text())
		}
	}
}

// A scene is a call that is swept with faults.
type scene struct {
	name string
	// prepare returns the call.
	prepare func(*trial) (string, args)
}

var scenes = []scene{
	{"set", func(*trial) (string, args) { return "ApplyChanges", mixedSet(false) }},
	{"rollback", func(*trial) (string, args) { return "ApplyChanges", mixedSet(true) }},
	{"undo", func(tr *trial) (string, args) {
		tr.ok(tr.do("ApplyChanges", mixedSet(false)), "change: 1")
		return "UndoChange", args{"id": 1}
	}},
}

// A fault strikes the request that it is given, and may leave something in place for those that follow.
var faults = map[string]func(*trial, http.ResponseWriter, *http.Request){
	"failure": func(_ *trial, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
	"lost reply": func(tr *trial, _ http.ResponseWriter, r *http.Request) {
		tr.system.sap.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	},
	"outage": func(tr *trial, w http.ResponseWriter, _ *http.Request) {
		tr.system.instead.Store(new(refuse(http.StatusInternalServerError)))
		w.WriteHeader(http.StatusInternalServerError)
	},
	"kill": func(tr *trial, _ http.ResponseWriter, r *http.Request) {
		tr.system.sap.ServeHTTP(httptest.NewRecorder(), r)
		tr.doomed.Store(true)
		_ = tr.server.command.Process.Kill()
		panic(http.ErrAbortHandler)
	},
}

// strike runs a call, and has fault serve its nth request. It returns how many there were.
func (tr *trial) strike(tool string, arguments args, nth int, fault func(*trial, http.ResponseWriter, *http.Request)) (answer, int) {
	var seen atomic.Int64
	tr.system.instead.Store(new(disturbance(func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		if seen.Add(1) == int64(nth) {
			fault(tr, w, r)
		} else {
			sap.ServeHTTP(w, r)
		}
	})))
	defer tr.system.instead.Store(nil)
	return tr.do(tool, arguments), int(seen.Load())
}

// sweep runs a test for every request of a call under -long, and otherwise for a seeded few.
func sweep(t *testing.T, name string, requests int, test func(t *testing.T, nth int)) {
	chosen := rand.New(rand.NewPCG(*seed, uint64(len(name)))).Perm(requests)
	if !*long {
		chosen = chosen[:2]
	}
	for _, i := range chosen {
		t.Run(fmt.Sprint(name, " at ", i+1), func(t *testing.T) {
			t.Parallel()
			test(t, i+1)
		})
	}
}

var holdsNone = regexp.MustCompile(`^(Nothing was changed|The change failed and was taken back)`)

var openSet = regexp.MustCompile(`ApplyChanges finish=(\d+) completes it; UndoChange id=\d+ takes it back`)

func TestSetIsAllOrNothingWhateverRequestFails(t *testing.T) {
	for _, sc := range scenes {
		calmly := newTrial(t)
		tool, arguments := sc.prepare(calmly)
		none := calmly.holdings()
		a, requests := calmly.strike(tool, arguments, 0, nil)
		all := calmly.holdings()
		if isBroken := sc.name == "rollback"; (a.outcome == failed) != isBroken || maps.Equal(all, none) != isBroken {
			t.Fatalf("without a fault, the %s ends with %v:\n%s", sc.name, all, a.text())
		}
		t.Logf("%s: %d requests", sc.name, requests)
		for name, fault := range faults {
			sweep(t, sc.name+"/"+name, requests, func(t *testing.T, nth int) {
				tr := newTrial(t)
				tool, arguments := sc.prepare(tr)
				a, _ := tr.strike(tool, arguments, nth, fault)
				tr.settle(a, none, all, nth%2 == 0)
			})
		}
	}
}

// settle holds an answer against SAP. Where it leaves the set open, the call that it names has to end it.
func (tr *trial) settle(a answer, none, all holdings, finish bool) {
	killed := tr.doomed.Load()
	if killed {
		_ = tr.server.command.Wait()
		tr.disconnect()
		tr.system.endSessions()
		tr.startServer()
		a = tr.do("SearchObject", args{"query": runClass})
	}
	open := openSet.FindStringSubmatch(a.text())
	switch {
	case open != nil:
		tr.checkStanding(a, none, all)
		tr.system.sap.ExpireSessions() // an outage can have kept locks from being freed
		a = tr.do(map[bool]string{true: "ApplyChanges", false: "UndoChange"}[finish], args{map[bool]string{true: "finish", false: "id"}[finish]: open[1]})
		if a.excused = finish && maps.Equal(all, none); tr.ok(a) && finish {
			none = all
		}
	case killed && maps.Equal(tr.holdings(), all), !killed && a.outcome == succeeded:
		none = all
	case !killed && !holdsNone.MatchString(a.text()):
		tr.t.Errorf("the answer does not say what SAP holds:\n%s", a.text())
	}
	tr.want(a, none)
	if listed := tr.do("ListChanges", args{}); listed.says("cut short") || listed.says("pending") {
		tr.t.Errorf("a set is still open:\n%s", listed.text())
	}
}

// checkStanding wants each source that is not as before named under the state that it is in.
func (tr *trial) checkStanding(a answer, none, all holdings) {
	held := tr.holdings()
	for _, name := range watched {
		active, draft := name+" "+sim.Active, name+" "+sim.Inactive
		states := "as before"
		switch {
		case held[draft] != "":
			states = "new text as a draft|earlier text as a draft|created, still empty"
		case held[active] == "" && none[active] != "":
			states = "deleted|new text, active" // an include is left empty
		case held[active] != none[active]:
			states = "new text, active"
		case maps.Equal(all, none) || strings.HasSuffix(name, "testclasses"):
			states += "|created, still empty"
		}
		line := regexp.MustCompile(`(?m)^(` + states + `|could not be read): .*` + strings.TrimSuffix(name, " main") + `(,|$)`)
		if !line.MatchString(a.text()) {
			tr.t.Errorf("%s is not listed as %q:\n%s", name, states, a.text())
		}
	}
}

func TestSetKeepsWhatAColleagueSavesBetweenItsSteps(t *testing.T) {
	for _, sc := range scenes {
		calmly := newTrial(t)
		tool, arguments := sc.prepare(calmly)
		none := calmly.holdings()
		_, requests := calmly.strike(tool, arguments, 0, nil)
		all := calmly.holdings()
		sweep(t, sc.name, requests, func(t *testing.T, nth int) {
			tr := newTrial(t)
			tool, arguments := sc.prepare(tr)
			var saved atomic.Bool
			a, _ := tr.strike(tool, arguments, nth, func(tr *trial, w http.ResponseWriter, r *http.Request) {
				saved.Store(tr.system.sap.SaveUnlessLocked("COLLEAGUE", "PROG", "ZORDERS", colleaguesText))
				tr.system.sap.ServeHTTP(w, r)
			})
			held, wanted := tr.holdings(), maps.Clone(map[bool]holdings{true: all, false: none}[a.outcome == succeeded])
			if saved.Load() {
				active, draft := "PROG ZORDERS main "+sim.Active, "PROG ZORDERS main "+sim.Inactive
				if !strings.Contains(held[active]+held[draft], "of a colleague") {
					t.Errorf("the colleague's text is lost:\n%s", a.text())
				}
				wanted[active], wanted[draft] = held[active], held[draft]
			}
			if a.outcome == failed && !a.says("ZORDERS") && sc.name != "rollback" {
				t.Errorf("the answer does not name the object:\n%s", a.text())
			}
			tr.want(a, wanted)
		})
	}
}

func TestFinishWaitsForTheLockOfAKilledProcess(t *testing.T) {
	tr := newTrial(t)
	tr.system.instead.Store(new(disturbance(func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "zorders") {
			faults["kill"](tr, w, r)
		}
		sap.ServeHTTP(w, r)
	})))
	tr.do("ApplyChanges", mixedSet(false))
	tr.system.instead.Store(nil)
	_ = tr.server.command.Wait()
	tr.disconnect()
	tr.startServer()
	half := tr.holdings()
	a := tr.do("ApplyChanges", args{"finish": 1})
	if !a.says("still cut short") || !a.says("remove the lock in SM12") {
		t.Errorf("the answer does not explain the lock:\n%s", a.text())
	}
	tr.want(a, half)
	tr.system.sap.ExpireSessions()
	tr.ok(tr.do("ApplyChanges", args{"finish": 1}))
}
