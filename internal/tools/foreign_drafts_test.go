package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

const unfinished = "WRITE 'unfinished'.\n"

func TestDraftFromAnotherEditorIsNotActivatedUnasked(t *testing.T) {
	t.Parallel()
	for _, release := range []sim.Release{sim.Release758, sim.Release750} {
		for user, who := range map[string]string{"DEVELOPER": "in another editor", "COLLEAGUE": "by COLLEAGUE"} {
			h := toChangeIn(t, setup{Empty: true, Sim: sim.Options{Release: release}})
			h.draftBy(user, "PROG ZLIST", listSource+unfinished)
			h.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantText("saved, not activated", who, "+WRITE 'unfinished'.")

			h = h.restart()
			r := h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("saved, not activated", who, "+WRITE 'unfinished'.")
			draft := h.stored("PROG ZLIST", sim.Inactive)
			h.call("WriteSource", about("PROG ZLIST", args{"source": draft, "hash": r.givenHash()})).wantText("unchanged, not activated", who)
			h.wantStored("PROG ZLIST", sim.Active, listSource)

			h.call("EditSource", about("PROG ZLIST", replacing("two", "2"), args{"activate": true})).wantText("unchanged, activated", who)
			h.wantStored("PROG ZLIST", sim.Active, draft)
			h.call("EditSource", about("PROG ZLIST", replacing("unfinished", "done"))).wantText("saved, activated").without(who)
		}
	}
}

func TestOwnDraftsAreActivatedWithTheNextEdit(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	asDraft := args{"activate": false}
	h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource}, asDraft)).wantText()
	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("METHODS net.", "METHODS net FINAL."), asDraft)).wantText().without("another editor")
	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("METHODS gross.", "METHODS gross FINAL."), asDraft)).wantText()
	h.restart().call("EditSource", about("CLAS ZCL_PRICE", replacing("net FINAL", "net"))).wantText("saved, activated")
	h.wantStored("CLAS ZCL_PRICE testclasses", sim.Active, testsSource)
}

func TestWorkOnTopOfAnOwnDraftIsForeign(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("EditSource", about("PROG ZLIST", replacing("one", "1"), args{"activate": false})).wantText()
	h.draftBy("DEVELOPER", "PROG ZLIST", h.stored("PROG ZLIST", sim.Inactive)+"\nIF unfinished.\n")
	h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("saved, not activated", "+IF unfinished.", "error PROG ZLIST")
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("'2'", "'3'"), args{"activate": true}), "syntax check found errors")
}

func TestDraftOfAnotherIncludeIsSeenUpToTheLock(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	locking := h.dev.Inject(sim.Fault{Match: sim.On("POST", "/zcl_price"), Nth: 1, Hang: true})
	wait := h.callTogether(1, "EditSource", about("CLAS ZCL_PRICE", replacing("METHODS net.", "METHODS net FINAL.")))
	<-locking.Reached()
	must(t, h.dev.SetDraft("CLAS", "ZCL_PRICE", "implementations", "* unfinished\n", "DEVELOPER"))
	locking.Release()
	wait()[0].wantText("saved, not activated", "CLAS ZCL_PRICE implementations", "+* unfinished")
	h.wantStored("CLAS ZCL_PRICE", sim.Active, priceSource)
}

func TestEditOfAClassTakesSixRoundTrips(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	there, back := about("CLAS ZCL_PRICE", replacing("METHODS net.", "METHODS  net.")), about("CLAS ZCL_PRICE", replacing("METHODS  net.", "METHODS net."))
	if trips := h.roundTrips("EditSource", there, back, there, back, there); trips > 6 {
		t.Errorf("an edit took %d round trips", trips)
	}
}

func TestGroupDoesNotActivateAForeignDraftOfItsModule(t *testing.T) {
	t.Parallel()
	for _, user := range []string{"DEVELOPER", "COLLEAGUE"} {
		h := toChangeIn(t, setup{Empty: true})
		h.call("WriteSource", about("FUGR ZFG", args{"source": "INCLUDE lzfgtop.\nINCLUDE lzfguxx.", "package": "$TMP"})).wantText()
		h.call("WriteSource", about("FUNC Z_GET_PRICE", args{"parent": "ZFG", "source": moduleSource})).wantText()
		h.draftBy(user, "FUNC Z_GET_PRICE", moduleSource+"* unfinished\n")
		h.call("EditSource", about("FUGR ZFG", replacing("lzfgtop.", "lzfgtop. \" data"))).wantText("saved, not activated", "+* unfinished")
		h.wantStored("FUNC Z_GET_PRICE", sim.Active, moduleSource)
	}
}

func TestDraftThatAnUndoBroughtBackStaysForeign(t *testing.T) {
	t.Parallel()
	for tool, arguments := range map[string]args{
		"EditSource":   about("PROG ZLIST", replacing("one", "1"), args{"activate": true}),
		"DeleteObject": about("PROG ZLIST"),
	} {
		h := toChangeIn(t, setup{Empty: true})
		h.draftBy("DEVELOPER", "PROG ZLIST", listSource+unfinished)
		h.call(tool, arguments).wantText()
		h.call("UndoChange", args{"id": 1}).wantText()
		h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("saved, not activated", "+WRITE 'unfinished'.")
		h.wantStored("PROG ZLIST", sim.Active, listSource)
	}
}

func TestDraftThatRepeatsAnOldTextOfThisInstallationIsForeign(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantText()
	h.draftBy("DEVELOPER", "PROG ZLIST", listSource+"SKIP.\n")
	h.call("Activate", about("PROG ZLIST")).wantText()
	h.draftBy("DEVELOPER", "PROG ZLIST", strings.Replace(listSource, "one", "1", 1))
	h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("saved, not activated", "-SKIP.")
}

func TestGitImportDoesNotActivateADraftSavedWhileItRuns(t *testing.T) {
	t.Parallel()
	h := withKitesImported(t)
	active := h.stored("CLAS ZCL_KITE", sim.Active)
	h.editFile(kiteClassFile, "'S'", "'W'")
	saving := h.dev.Inject(sim.Fault{Match: sim.On("PUT", ""), Times: 1, Hang: true})
	wait := h.callTogether(1, "GitImport", kiteLink())
	<-saving.Reached()
	must(t, h.dev.SetDraft("CLAS", "ZCL_KITE", "macros", "* unfinished\n", "DEVELOPER"))
	saving.Release()
	wait()[0].wantError("All sources are saved", "another editor", "CLAS ZCL_KITE macros")
	h.wantStored("CLAS ZCL_KITE", sim.Active, active)
}

func TestGitImportActivatesAForeignDraftThatEqualsItsFileOnlyWithForce(t *testing.T) {
	t.Parallel()
	h := withKitesImported(t)
	active := h.stored("CLAS ZCL_KITE", sim.Active)
	h.editFile(kiteClassFile, "'S'", "'W'")
	h.draftBy("DEVELOPER", "CLAS ZCL_KITE", h.file(kiteClassFile))
	h.call("GitImport", kiteLink()).wantText("Kept: 1 CLAS", "another editor")
	h.wantStored("CLAS ZCL_KITE", sim.Active, active)
	h.call("GitImport", kiteLink(forced)).wantText("Activated: CLAS ZCL_KITE")
	h.wantStored("CLAS ZCL_KITE", sim.Active, h.file(kiteClassFile))
}

func TestImportedFileActivatesAForeignDraftOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	h := withKitesImported(t)
	active := h.stored("CLAS ZCL_KITE", sim.Active)
	must(t, h.dev.SetDraft("CLAS", "ZCL_KITE", "macros", "* unfinished\n", "DEVELOPER"))
	h.editFile(kiteClassFile, "'S'", "'W'")
	h.importFile(kiteClassFile, nil).wantText("saved, not activated", "+* unfinished")
	h.wantStored("CLAS ZCL_KITE", sim.Active, active)
	h.importFile(kiteClassFile, args{"activate": true}).wantText("unchanged, activated")
	h.wantStored("CLAS ZCL_KITE macros", sim.Active, "* unfinished")
}

func TestActivatePackageLeavesOutWhatOthersWrote(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.draftBy("DEVELOPER", "PROG ZLIST", listSource+unfinished)
	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("METHODS net.", "METHODS net FINAL."), args{"activate": false})).wantText()
	h.call("ActivatePackage", args{"name": "$TMP"}).wantText("activated: CLAS ZCL_PRICE", "PROG ZLIST was left out", "another editor")
	h.wantStored("PROG ZLIST", sim.Active, listSource)
}

func TestSelectionValuesAreNeverActivated(t *testing.T) {
	t.Parallel()
	const program, empty = "PROG ZMCP_RUNNER_ARGS", "REPORT zmcp_runner_args.\n"
	h := toChangeIn(t, setup{Empty: true})
	h.add(object("PROG", "ZMCP_RUNNER_ARGS", empty))
	h.draftBy("DEVELOPER", program, empty+"*@MCP LOW Q7Z1\n")
	h.call("ActivatePackage", args{"name": "$TMP"}).wantText("left out", "selection values")
	h.wantNoEffect("Activate", about(program), "selection values")
	h.wantStored(program, sim.Active, empty)
}
