package tools_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"sap-mcp/internal/sim"
)

func deleting(name string) args { return about(name, args{"delete": true}) }

// withNotes has the filled table ZROWS, whose field NOTE has a data element.
func withNotes(t *testing.T) *harness {
	h := forSets(t)
	h.call("WriteSource", about("DTEL ZNOTE", args{"package": "$TMP", "source": "description: Note\ntype: abap.char(4)"})).wantText()
	h.add(object("TABL", "ZROWS", "define table zrows {\n  key id : abap.numc(4) not null;\n  note : znote;\n}\n"))
	must(t, h.dev.AddRows("ZROWS", []string{"ID", "NOTE"}, [][]string{{"0001", "kept"}}))
	return h
}

func TestSetDeletesNothingWhileOneOfItsObjectsIsLocked(t *testing.T) {
	h := forSets(t)
	h.second().call("LockObject", about("CLAS ZCL_PRICE")).wantText()
	before := h.dev.Fingerprint()
	h.call("ApplyChanges", setOf(deleting("PROG ZLIST"), deleting("CLAS ZCL_PRICE"))).wantError("Nothing was changed.", "ZCL_PRICE")
	if h.dev.Fingerprint() != before {
		t.Error("the refused set changed SAP")
	}
}

func TestFailedSetNamesWhatItCreatedAgain(t *testing.T) {
	h := forSets(t)
	var deletions atomic.Int32
	h.dev.Inject(sim.Fault{Status: http.StatusBadRequest, Match: func(method, _ string) bool {
		return method == http.MethodDelete && deletions.Add(1) > 1
	}})
	h.call("ApplyChanges", setOf(deleting("PROG ZLIST"), deleting("CLAS ZCL_PRICE"))).
		wantError("Deleted and created again").without("Nothing was changed")
}

func TestSetNamesAllThatForceAccepts(t *testing.T) {
	h := withNotes(t)
	h.add(object("PROG", "ZUSER", "REPORT zuser.\nDATA price TYPE REF TO zcl_price.\n"))
	changes := []args{about("TABL ZROWS", replacing("note : znote;", "")), deleting("CLAS ZCL_PRICE")}
	h.wantNoEffect("ApplyChanges", setOf(changes...), "PROG ZUSER", "loses field NOTE")
	h.call("ApplyChanges", setWith(args{"force": true, "dry_run": true}, changes...)).wantText("PROG ZUSER", "loses field NOTE")
	h.wantNoEffect("ApplyChanges", setOf(about("TABL ZROWS", replacing("absent", "")), changes[1]), "still without force")
}

func TestSetJudgesADeletedTypeByTheNewTable(t *testing.T) {
	h := withNotes(t)
	h.wantNoEffect("ApplyChanges", setOf(deleting("DTEL ZNOTE"), about("TABL ZROWS", replacing("note : znote;", ""))), "loses field NOTE").
		without("changes field")
	h.wantNoEffect("ApplyChanges", setOf(deleting("DTEL ZNOTE"), deleting("TABL ZROWS")), "is dropped")
	h.call("ApplyChanges", setOf(deleting("DTEL ZNOTE"), about("TABL ZROWS", replacing("znote", "abap.char(4)")))).wantText("Changed 2")
}

func TestUndoOfASetKeepsACommentInANewClass(t *testing.T) {
	h := forSets(t)
	source := strings.ReplaceAll(priceSource, "zcl_price", "zcl_new")
	h.call("ApplyChanges", setOf(about("CLAS ZCL_NEW", args{"package": "$TMP", "source": source}))).wantText("change: 1")
	h.second().call("WriteSource", about("CLAS ZCL_NEW", args{"include": "testclasses", "source": "* half done", "activate": false})).wantText()
	h.wantNoEffect("UndoChange", args{"id": 1}, "testclasses has changed since")
}

func TestSetWarnsOnceOfASplitOverRequests(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	created := func(name string) args {
		return about("PROG "+name, args{"source": "REPORT " + name + ".", "package": "ZSALES"})
	}
	h.call("ApplyChanges", setWith(args{"transport": "DEVK900005"}, created("ZA"))).wantText()
	h.call("ApplyChanges", setWith(args{"transport": "DEVK900003"}, about("PROG ZA", replacing("ZA.", "za.")), created("ZB"))).
		wantText("DEVK900003 has PROG ZB; DEVK900005 has PROG ZA. Import them together").without("already holds")
}

func TestMissedTextIsPlacedOutsideTheMethod(t *testing.T) {
	h := forSets(t)
	h.wantNoEffect("ApplyChanges", setOf(about("CLAS ZCL_PRICE", replacing("PUBLIC SECTION", "x"), args{"method": "net"})), "outside this method")
	h.call("ApplyChanges", setOf(about("CLAS ZCL_PRICE", replacing("RETURN.", "EXIT."), args{"replace_all": true}))).
		wantLines("Changed 1 object, all active.", "CLAS ZCL_PRICE, lines 8, 11:", "- RETURN.", "+ EXIT.", "change: 1")
}

func TestUndoOfAttributesGoesOnWithoutAMoveThatARequestBars(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	h.call("SetAttributes", about("PROG ZLIST", args{"package": "ZSALES", "description": "Moved", "transport": "DEVK900005"})).wantText()
	h.call("UndoChange", args{"id": 1}).wantError("only partly restored", "SE09")
	h.call("CreateTransport", args{"description": "First", "package": "ZFIRST"}).wantError("leave package out")
}
