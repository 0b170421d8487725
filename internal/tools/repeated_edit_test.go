package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

func TestInsertionWhoseAnswerWasLostIsAppliedOnce(t *testing.T) {
	t.Parallel()
	for _, activate := range []bool{true, false} {
		h := toChangeIn(t, setup{Empty: true})
		insert := func(line string, more ...args) args {
			return about("PROG ZLIST", append(more, replacing("REPORT zlist.", "REPORT zlist.\n"+line), args{"activate": activate})...)
		}
		h.call("EditSource", insert("SKIP.")).wantText("saved")
		h.call("EditSource", insert("SKIP.")).wantText("unchanged", "not applied again")
		h.call("EditSource", insert("ULINE.")).wantText("saved")
		h = h.restart()
		seen := args{"hash": h.call("EditSource", insert("SKIP.")).wantText("unchanged", "not applied again").givenHash()}

		h.call("EditSource", insert("SKIP.", seen)).wantText("saved")
		h.call("EditSource", insert("SKIP.", seen)).wantText("unchanged", "not applied again")
		h.wantNoEffect("EditSource", insert("NEW-PAGE.", seen), "has changed")
		h.wantStored("PROG ZLIST", sim.Inactive, strings.Replace(listSource, "\n", "\nSKIP.\nULINE.\nSKIP.\n", 1))
	}
}

func TestInsertionThatIsGoneIsAppliedAgain(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	insertion := about("PROG ZLIST", replacing("REPORT zlist.", "REPORT zlist.\nWRITE 'two'."))
	h.call("EditSource", insertion).wantText("saved")
	h.call("UndoChange", args{"id": 1}).wantText()
	h.call("EditSource", insertion).wantText("saved, activated")

	for _, edit := range []args{replacing("'one", "'one0"), replacing("'one0'.", "'one'. \" 0"), replacing("'one", "'one0")} {
		h.call("EditSource", about("PROG ZLIST", edit)).wantText("saved, activated")
	}
}

func TestInsertionThatWasUndoneIsNotTakenForAnotherOfTheSameLine(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	afterOne, afterTwo := replacing("'one'.", "'one'.\nSKIP."), replacing("'two'.", "'two'.\nSKIP.")
	for _, edit := range []args{afterOne, replacing("\nSKIP.", ""), afterTwo, afterOne} {
		h.call("EditSource", about("PROG ZLIST", edit)).wantText("saved, activated")
	}
	h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nWRITE 'one'.\nSKIP.\nWRITE 'two'.\nSKIP.\n")
}
