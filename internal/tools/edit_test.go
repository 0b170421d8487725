package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sap-mcp/internal/sim"
)

func TestEditSavesActivatesAndShowsTheDiff(t *testing.T) {
	t.Parallel()
	for _, release := range []sim.Release{sim.Release758, sim.Release750} {
		h := toChangeIn(t, setup{Empty: true, Sim: sim.Options{Release: release}})
		r := h.call("EditSource", about("PROG ZLIST", replacing("'one'.\r\nWRITE 'two'", "'one'.\r\nWRITE 'три'")))
		r.wantLines("PROG ZLIST: saved, activated", "@@ -2,2 +2,2 @@", " WRITE 'one'.", "-WRITE 'two'.", "+WRITE 'три'.",
			"hash: "+h.call("GetSource", about("PROG ZLIST")).givenHash())
		h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nWRITE 'one'.\nWRITE 'три'.")
		h.wantLockCount(0)
	}
}

func TestEditTakesSixRoundTrips(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	there, back := about("PROG ZLIST", replacing("one", "1")), about("PROG ZLIST", replacing("1", "one"))
	if trips := h.roundTrips("EditSource", there, back, there, back, there); trips > 6 {
		t.Errorf("an edit took %d round trips", trips)
	}
}

func TestEditNeedsOneExactMatch(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("three", "3")), "does not occur in PROG ZLIST")
	h.wantNoEffect("EditSource", about("CLAS ZCL_PRICE", replacing("lcl_scale", "lcl_rate")), "does not occur", "need their include")
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("write  'TWO'", "3")), "matches at line 3:\nWRITE 'two'.")
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("WRITE", "WRITE /")), "2 times", "lines 2, 3", "replace_all")
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("one", "one")), "the same")
	h.wantNoEffect("EditSource", about("CLAS ZCL_PRICE", replacing("a", "b"), args{"method": "tax"}), "NET, GROSS")
	h.wantNoEffect("EditSource", about("CLAS ZCL_PRICE", replacing("a", "b"), args{"include": "testclasses"}), "is empty; WriteSource")
	h.wantNoEffect("EditSource", about("PROG ZNONE", replacing("a", "b")), "does not exist")

	h.call("EditSource", about("PROG ZLIST", replacing("WRITE", "WRITE /"), args{"replace_all": true})).wantText()
	h.call("EditSource", about("PROG ZLIST", replacing("WRITE / 'one'.\n", ""))).wantText()
	h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nWRITE / 'two'.")
	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("RETURN.", "net( )."), args{"method": "gross"})).wantText("@@ -10,3 +10,3 @@")
}

func TestOnlySyntaxErrorsStopAnEdit(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	broken := replacing("WRITE 'two'.", "IF 1 = 1.")
	h.wantNoEffect("EditSource", about("PROG ZLIST", broken), "PROG ZLIST: not changed", "error PROG ZLIST line 3", "activate=false")
	h.call("EditSource", about("PROG ZLIST", broken, args{"activate": false})).wantText("saved, not activated", "error PROG ZLIST line 3")
	h.wantStored("PROG ZLIST", sim.Active, listSource)

	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/checkruns"), Status: 200, Body: `<checkRunReports><checkReport status="processed"><checkMessageList>
		<checkMessage uri="/sap/bc/adt/programs/programs/zlist/source/main#start=2,0" type="W" shortText="Obsolete"/></checkMessageList></checkReport></checkRunReports>`})
	h.call("EditSource", about("PROG ZLIST", replacing("1 = 1.", "1 = 1. ENDIF."))).wantText("saved, activated", "warning PROG ZLIST line 2: Obsolete")
}

func TestEditKeepsWhatAColleagueSavedJustBeforeTheLock(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	locking := h.dev.Inject(sim.Fault{Match: sim.On("POST", "/zlist"), Nth: 1, Hang: true})
	wait := h.callTogether(1, "EditSource", about("PROG ZLIST", replacing("two", "2")))
	<-locking.Reached()
	h.draftBy("COLLEAGUE", "PROG ZLIST", listSource+"WRITE 'theirs'.\n")
	locking.Release()
	wait()[0].wantText("saved, not activated", "changes by COLLEAGUE")

	h.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantText("not activated", "COLLEAGUE")
	h.wantStored("PROG ZLIST", sim.Active, listSource)
	h.call("Activate", about("PROG ZLIST")).wantText("activated: PROG ZLIST", "COLLEAGUE")
	h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nWRITE '1'.\nWRITE '2'.\nWRITE 'theirs'.")
	h.call("EditSource", about("PROG ZLIST", replacing("theirs", "ours"))).wantText("saved, activated").without("COLLEAGUE")
}

func TestConcurrentEditsOfOneProgramAllLand(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	var source strings.Builder
	for i := range 32 {
		fmt.Fprintf(&source, "WRITE 'old %d'.\n", i)
	}
	h.add(object("PROG", "ZBUSY", "REPORT zbusy.\n"+source.String()))
	var editors sync.WaitGroup
	for i := range 32 {
		editors.Go(func() {
			r, err := h.try(t.Context(), "EditSource", about("PROG ZBUSY", replacing(fmt.Sprintf("'old %d'", i), fmt.Sprintf("'new %d'", i))))
			if err != nil || r.IsError {
				t.Errorf("edit %d: %v %s", i, err, r.text())
			}
		})
	}
	editors.Wait()
	h.wantStored("PROG ZBUSY", sim.Active, "REPORT zbusy.\n"+strings.ReplaceAll(source.String(), "old", "new"))
	h.wantLockCount(0)
}

func TestOtherWorkGoesOnDuringAnEdit(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	saving := h.dev.Inject(sim.Fault{Match: sim.On("PUT", "/zlist/"), Hang: true})
	wait := h.callTogether(1, "EditSource", about("PROG ZLIST", replacing("two", "2")))
	<-saving.Reached()
	h.call("GetSource", about("PROG ZLIST")).wantText("'two'")
	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("METHODS net.", "METHODS net FINAL."))).wantText("activated")
	saving.Release()
	wait()[0].wantText("saved, activated")
}

func TestRepeatedEditFinishesTheFirst(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	insertion := about("PROG ZLIST", replacing("REPORT zlist.", "REPORT zlist.\nSKIP."))
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/activation"), Times: 1, Status: 403})
	h.call("EditSource", insertion).wantError("saved, not activated", "what is active has not changed", "hash: ")
	h = h.restart()
	h.call("EditSource", insertion).wantText("unchanged, activated", "not applied again")
	h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nSKIP.\nWRITE 'one'.\nWRITE 'two'.")
}

func TestRefusedSaveLeavesNoLock(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("one", strings.Repeat("x", 300)), args{"activate": false}), "not changed", "255")
	h.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantText("activated")
}

func TestReleaseWithoutStatefulHTTPIsExplained(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true, Sim: sim.Options{Release: sim.Release750, IgnoresStateful: true}})
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("one", "1")), "below 7.51", "Reading still works").without("SM12")
	h.wantSentOnce("PUT", "/source/main")
}

func TestLostLockIsNotBlamedOnAnUnknownRelease(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.dev.Inject(sim.Fault{Match: sim.On("PUT", ""), Status: 423})
	h.dev.Inject(sim.Fault{Match: sim.On("GET", "/components"), Status: 500})
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("one", "1")), "SAP dropped the lock").without("7.51")
}

func TestNothingChangesWithoutTheJournal(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	must(t, os.Mkdir(filepath.Join(h.state, "journal.db"), 0o700))
	h.wantNoEffect("EditSource", about("PROG ZLIST", replacing("one", "1")), "journal")
	h.wantNoEffect("DeleteObject", about("PROG ZLIST"), "journal")
	h.wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.", "package": "$TMP"}), "journal")
}

func TestIncludeIsEditedWithinAMainProgram(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.add(object("INCL", "ZSHARED", "FORM a.\nENDFORM.\n"), object("PROG", "ZONE", "REPORT zone.\nINCLUDE zshared.\n"))
	h.call("EditSource", about("INCL ZSHARED", replacing("FORM a.", "FORM b."))).wantText("saved, activated")
	h.add(object("PROG", "ZTWO", "REPORT ztwo.\nINCLUDE zshared.\n"))
	h.wantNoEffect("EditSource", about("INCL ZSHARED", replacing("FORM b.", "FORM c.")), "ZONE, ZTWO", "parent")
	h.call("EditSource", about("INCL ZSHARED", replacing("FORM b.", "FORM c."), args{"parent": "ZTWO"})).wantText("saved, activated")
}

func TestErrorsThatTheActiveTextHasTooAreLeftToTheActivation(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	falseAlarm := sim.Fault{Match: sim.On("POST", "/checkruns"), Status: 200, Body: `<checkRunReports><checkReport status="processed">
		<checkMessageList><checkMessage type="E" shortText="REPORT is missing"/></checkMessageList></checkReport></checkRunReports>`}
	always := h.dev.Inject(falseAlarm)
	h.call("EditSource", about("PROG ZLIST", replacing("one", "1"))).wantText("saved, activated").without("REPORT is missing")
	sound := h.stored("PROG ZLIST", sim.Active)
	h.call("EditSource", about("PROG ZLIST", replacing("WRITE 'two'.", "IF 1 = 1."))).wantError("saved, not activated", "error PROG ZLIST line 3")
	h.wantStored("PROG ZLIST", sim.Active, sound)
	always.Release()

	falseAlarm.Times = 1
	h.dev.Inject(falseAlarm)
	mend := replacing("IF 1 = 1.", "SKIP.")
	h.wantNoEffect("EditSource", about("PROG ZLIST", mend), "REPORT is missing", "activate=false", "Activate then")
	h.call("EditSource", about("PROG ZLIST", mend, args{"activate": false})).wantText("saved")
	h.call("Activate", about("PROG ZLIST")).wantText("activated")
}
