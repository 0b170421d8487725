package tools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

func isActivation(method, path string) bool {
	return method == http.MethodPost && strings.HasSuffix(path, "/activation")
}

// activationSizes counts the references of each activation, as far as the request log keeps them.
func (h *harness) activationSizes() (sizes []int) {
	for _, r := range h.dev.Requests() {
		if isActivation(r.Method, r.Path) {
			sizes = append(sizes, strings.Count(r.Body, "<adtcore:objectReference "))
		}
	}
	return sizes
}

// saveNew creates an object that has never been active.
func (h *harness) saveNew(name, source string) string {
	h.t.Helper()
	h.call("WriteSource", about(name, args{"source": source, "package": "$KITES", "activate": false})).wantText()
	return name
}

// withDictionaryDrafts has 14 new objects, each table type built on the one that follows it by name.
func withDictionaryDrafts(t *testing.T, options sim.Options) (h *harness, names []string) {
	t.Helper()
	s := forImport(true)
	s.Sim = options
	h = start(t, s)
	h.dev.AddPackage(sim.Package{Name: "$KITES"})
	for i := 1; i <= 7; i++ {
		names = append(names, h.saveNew(fmt.Sprint("TTYP ZT", i), fmt.Sprintf("description: Kites\nrow: ZT%d\n", i+1)))
	}
	names = append(names, h.saveNew("DTEL ZT8", "description: Kite\ntype: domain ZD6\n"))
	for i := 1; i <= 6; i++ {
		names = append(names, h.saveNew(fmt.Sprint("DOMA ZD", i), "description: Kite\ntype: abap.char(2)\n"))
	}
	h.dev.ResetStats()
	return h, names
}

func (h *harness) wantNoDrafts() {
	h.t.Helper()
	h.call("GetInactiveObjects", nil).wantText("no inactive objects")
}

func TestDictionaryIsActivatedInSmallBatchesWithDependenciesFirst(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"Activate", "ActivatePackage"} {
		h, names := withDictionaryDrafts(t, sim.Options{WorkProcesses: 7})
		arguments := map[string]args{"Activate": {"objects": names}, "ActivatePackage": {"name": "$KITES"}}
		h.call(tool, arguments[tool]).wantText("activated: ", "TTYP ZT1")
		if sizes := h.activationSizes(); !slices.Equal(sizes, []int{5, 5, 4}) {
			t.Errorf("%s sent batches of %v", tool, sizes)
		}
		h.wantNoDrafts()
	}
}

func TestGitImportSparesTheWorkProcesses(t *testing.T) {
	t.Parallel()
	h, names := withDictionaryDrafts(t, sim.Options{})
	h.call("Activate", args{"objects": names}).wantText()
	h.call("GitExport", kiteLink()).wantText()

	s := forImport(true)
	s.Sim.WorkProcesses = 5
	target := withRepository(t, s, h.workspace+"/repo")
	target.call("GitImport", kiteLink()).wantText("Imported")
	target.wantNoDrafts()
	target.wantSource("TTYP ZT1", h.call("GetSource", about("TTYP ZT1")).Blocks[0])
}

func TestActivationStopsAtTheBatchThatFails(t *testing.T) {
	t.Parallel()
	h, names := withDictionaryDrafts(t, sim.Options{})
	h.draftBy("DEVELOPER", "DTEL ZT8", "description: Kite\ntype: domain ZNONE\n")
	h.call("Activate", args{"objects": names}).wantError("ZNONE is not active", "left 4 objects untried",
		"not activated: DTEL ZT8, TTYP ZT7, ", "TTYP ZT1\n", "active: DOMA ZD1, DOMA ZD2, DOMA ZD3, DOMA ZD4, DOMA ZD5, DOMA ZD6\n")

	h, names = withDictionaryDrafts(t, sim.Options{})
	h.dev.Inject(sim.Fault{Match: isActivation, Nth: 2, Status: http.StatusForbidden})
	h.call("Activate", args{"objects": names}).wantError("5 of 14 objects were activated")
}

func TestDictionaryObjectsThatFailTogetherAreActivatedAlone(t *testing.T) {
	t.Parallel()
	h, names := withDictionaryDrafts(t, sim.Options{FailsDictionaryBatches: true})
	h.call("Activate", args{"objects": names[4:]}).wantText("activated: ").without("No next")
	h.call("Activate", args{"objects": names[:4]}).wantText("activated: ").without("No next")
	h.wantNoDrafts()
}

func TestCodeThatUsesItselfGoesTogetherOnlyIfItMust(t *testing.T) {
	t.Parallel()
	h := start(t, forImport(true))
	h.dev.AddPackage(sim.Package{Name: "$KITES"})
	const size = 52
	ring := func(i int, attribute string) string {
		return fmt.Sprintf("INTERFACE zif_%d PUBLIC.\nDATA %s TYPE REF TO zif_%d.\nENDINTERFACE.", i, attribute, (i+1)%size)
	}
	var names []string
	for i := range size {
		names = append(names, h.saveNew(fmt.Sprint("INTF ZIF_", i), ring(i, "a")))
	}
	h.wantNoEffect("Activate", about(names[0]), `Type "ZIF_1" is unknown`)
	for _, isNew := range []bool{true, false} {
		h.dev.ResetStats()
		h.call("Activate", args{"objects": names}).wantText("activated: ").without("unknown")
		if sizes := h.activationSizes(); len(sizes) != 2 || (sizes[1] > 2) != isNew {
			t.Errorf("new %t: batches of %v", isNew, sizes)
		}
		h.wantNoDrafts()
		for i, name := range names {
			h.draftBy("DEVELOPER", name, ring(i, "b"))
		}
	}
}

func TestAReplyThatProvesNothingIsChecked(t *testing.T) {
	t.Parallel()
	old := toChangeIn(t, setup{Empty: true, Sim: sim.Options{Release: sim.Release750, SilentActivation: true}})
	old.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantError("saved, not activated", "gave no reason")
	old.wantNoEffect("Activate", about("PROG ZLIST"), "not activated: PROG ZLIST")
	old.dev.Inject(sim.Fault{Match: sim.On("GET", "inactiveobjects"), Status: http.StatusForbidden})
	old.wantNoEffect("Activate", about("PROG ZLIST"), "unknown whether the activation")

	h := withKites(t)
	h.draftBy("DEVELOPER", "DOMA ZKITE", kindDomain+"value 'BX': Box\n")
	h.draftBy("DEVELOPER", "PROG ZLIST", listSource+"* draft")
	h.dev.Inject(sim.Fault{Match: isActivation, Status: http.StatusOK, Body: `<messages><properties activationExecuted="true"/></messages>`})
	h.wantNoEffect("Activate", about("DOMA ZKITE"), "not activated: DOMA ZKITE")
	h.wantNoEffect("Activate", args{"objects": []string{"PROG ZLIST", "CLAS ZCL_PRICE"}}, "not activated: PROG ZLIST\n")

	h, _ = withDictionaryDrafts(t, sim.Options{FalseDictionaryErrors: true})
	h.call("Activate", about("DOMA ZD1")).wantText("activated: DOMA ZD1")
}
