package tools_test

import (
	"testing"

	"sap-mcp/internal/sim"
)

func TestColleaguesShareInADraftIsRememberedAcrossRestarts(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.draftBy("COLLEAGUE", "PROG ZLIST", listSource+"WRITE 'unfinished'.\n")
	h.saveUnseen(about("PROG ZLIST", replacing("one", "1")))

	h = h.restart()
	h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("saved, not activated", "COLLEAGUE")
	h.call("ActivatePackage", args{"name": "$TMP"}).wantText("Nothing was activated", "COLLEAGUE")
	h.wantStored("PROG ZLIST", sim.Active, listSource)

	h.call("Activate", about("PROG ZLIST")).wantText("COLLEAGUE")
	h.draftBy("DEVELOPER", "PROG ZLIST", listSource)
	h.call("EditSource", about("PROG ZLIST", replacing("two", "2"))).wantText("another editor").without("COLLEAGUE")
}

func TestGroupDoesNotActivateAColleaguesShareInItsModule(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("WriteSource", about("FUGR ZFG", args{"source": "INCLUDE lzfgtop.\nINCLUDE lzfguxx.", "package": "$TMP"})).wantText()
	h.call("WriteSource", about("FUNC Z_GET_PRICE", args{"parent": "ZFG", "source": moduleSource})).wantText()
	h.draftBy("COLLEAGUE", "FUNC Z_GET_PRICE", moduleSource+"* unfinished\n")
	h.call("EditSource", about("FUNC Z_GET_PRICE", replacing("first", "second"))).wantText("not activated")

	h.call("EditSource", about("FUGR ZFG", replacing("lzfgtop.", "lzfgtop. \" data"))).wantText("saved, not activated", "COLLEAGUE")
	h.call("ActivatePackage", args{"name": "$TMP"}).wantText("Nothing was activated", "COLLEAGUE")
	h.wantStored("FUNC Z_GET_PRICE", sim.Active, moduleSource)
	h.call("Activate", about("FUGR ZFG")).wantText("activated: FUGR ZFG", "COLLEAGUE")
}

func TestDeletionNamesTheColleagueWhoseDraftWentWithIt(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.draftBy("COLLEAGUE", "PROG ZLIST", listSource+"WRITE 'unfinished'.\n")
	h.call("DeleteObject", about("PROG ZLIST")).wantText("deleted", "draft by COLLEAGUE")
}
