package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"sap-mcp/internal/change"
	"sap-mcp/internal/sim"
)

func setOf(changes ...args) args { return args{"changes": changes} }

func setWith(more args, changes ...args) args {
	more["changes"] = changes
	return more
}

var (
	listEdit   = about("PROG ZLIST", replacing("'one'", "'uno'"))
	priceEdit  = about("CLAS ZCL_PRICE", replacing("RETURN.", "CHECK 1 = 1."), args{"method": "net"})
	brokenEdit = about("CLAS ZCL_PRICE", replacing("RETURN.", "IF 1 = 2."), args{"method": "net"})
)

func forSets(t *testing.T) *harness {
	t.Parallel()
	return toChangeIn(t, setup{Empty: true})
}

func (h *harness) wantOnlyActive(part, text string) {
	h.t.Helper()
	words := append(strings.Fields(part), "main")
	if draft, found := h.dev.Source(words[0], words[1], words[2], sim.Inactive); found {
		h.t.Errorf("%s has a draft:\n%s", part, draft)
	}
	h.wantStored(part, sim.Active, text)
}

func TestSetIsOneChangeThatOneIDUndoesAfterARestart(t *testing.T) {
	h := forSets(t)
	changes := []args{listEdit, priceEdit, about("PROG ZLIST", replacing("'uno'", "'eins'")),
		about("PROG ZNEW", args{"source": "REPORT znew.", "package": "$TMP"})}
	before := h.dev.Fingerprint()
	h.call("ApplyChanges", setWith(args{"dry_run": true}, changes...)).wantText("3 objects would change", "+ WRITE 'eins'.").without("change: ")
	if h.dev.Fingerprint() != before {
		t.Error("the dry run changed SAP")
	}
	h.call("ApplyChanges", setOf(changes...)).wantLines("Changed 3 objects, all active.",
		"CLAS ZCL_PRICE, line 8:", "- RETURN.", "+ CHECK 1 = 1.", "PROG ZLIST, line 2:", "- WRITE 'one'.", "+ WRITE 'eins'.",
		"PROG ZNEW: created, 1 line", "change: 1")
	h.call("ApplyChanges", setOf(changes...)).wantText("SAP holds all of this already").without("change: ")

	h = h.restart()
	h.call("ListChanges", args{"name": "ZNEW"}).wantText("applied CLAS ZCL_PRICE, PROG ZLIST, PROG ZNEW | ApplyChanges").without("created")
	h.wantNoEffect("UndoChange", args{"id": 2}, "is a part of change 1")
	h.call("UndoChange", args{"id": 1}).wantText("Change 1 is undone in 3 objects", "PROG ZNEW (deleted)", "change: 6")
	h.wantOnlyActive("PROG ZLIST", listSource)
	h.wantOnlyActive("CLAS ZCL_PRICE", priceSource)
	h.call("ListChanges", nil).wantText("undone by 6")
	h.call("UndoChange", args{"id": 6}).wantText("PROG ZNEW (created)")
	h.wantOnlyActive("PROG ZNEW", "REPORT znew.")
}

func TestOneRefusalKeepsASetFromSavingAnything(t *testing.T) {
	h := forSets(t)
	h.add(object("PROG", "ZUSER", "REPORT zuser.\nDATA price TYPE REF TO zcl_price.\n"))
	for want, bad := range map[string]args{
		"old_string does not occur in CLAS ZCL_PRICE": about("CLAS ZCL_PRICE", replacing("absent", "x")),
		"source needs the hash":                       about("CLAS ZCL_PRICE", args{"source": priceSource + "* more"}),
		"it is used by 1 object (PROG ZUSER)":         about("CLAS ZCL_PRICE", args{"delete": true}),
		"both changed and deleted":                    about("PROG ZLIST", args{"delete": true}),
		"needs exactly one of":                        about("PROG ZUSER", args{"delete": true, "source": "x"}),
		"delete removes all of":                       about("CLAS ZCL_PRICE", args{"delete": true, "method": "net"}),
	} {
		h.wantNoEffect("ApplyChanges", setOf(listEdit, bad), "Nothing was changed", want)
	}
	var many []args
	for i := range change.MostObjects + 1 {
		many = append(many, about(fmt.Sprint("PROG Z", i), args{"delete": true}))
	}
	h.wantNoEffect("ApplyChanges", setOf(many...), "at most 200 objects")
	h.call("ApplyChanges", setOf(about("CLAS ZCL_PRICE", args{"delete": true}), about("PROG ZUSER", args{"delete": true}))).wantText("2 objects")
}

func TestFailedSetBringsBackEarlierDraftsAndShowsTheLine(t *testing.T) {
	h := forSets(t)
	draft := strings.Replace(listSource, "two", "dos", 1)
	h.call("EditSource", about("PROG ZLIST", replacing("two", "dos"), args{"activate": false})).wantText()
	h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource, "activate": false})).wantText()
	h.call("ApplyChanges", setOf(listEdit, brokenEdit)).wantError("Nothing was changed", "error CLAS ZCL_PRICE line ", "\n  ")
	h.wantStored("PROG ZLIST", sim.Active, listSource)
	h.wantStored("PROG ZLIST", sim.Inactive, draft)
	h.wantOnlyActive("CLAS ZCL_PRICE", priceSource)
	h.wantStored("CLAS ZCL_PRICE testclasses", sim.Inactive, testsSource)
	if strings.Contains(h.stored("CLAS ZCL_PRICE testclasses", sim.Active), "ltc") {
		t.Error("the rollback activated an earlier draft")
	}
	h.call("ListChanges", nil).wantText("taken back")
	h.call("ApplyChanges", setOf(listEdit, priceEdit)).wantText("Changed 2 objects")
}

func TestSetTakesAForeignDraftAlongOnlyIfTold(t *testing.T) {
	h := forSets(t)
	draft := listSource + "WRITE 'three'.\n"
	h.draftBy("BEN", "PROG ZLIST", draft)
	h.wantNoEffect("ApplyChanges", setOf(priceEdit, listEdit), "holds changes by BEN", "+WRITE 'three'.", "with_drafts=true")
	h.wantNoEffect("ApplyChanges", setOf(about("PROG ZLIST", args{"delete": true})), "holds changes by BEN")
	h.call("ApplyChanges", setWith(args{"with_drafts": true}, brokenEdit, listEdit)).wantError("Nothing was changed")
	h.wantStored("PROG ZLIST", sim.Inactive, draft)
	h.wantNoEffect("ApplyChanges", setOf(priceEdit, listEdit), "holds changes by BEN")
	h.call("ApplyChanges", setWith(args{"with_drafts": true}, priceEdit, listEdit)).wantText("Changed 2 objects")
}

func TestSetDeletesNoDraftThatWasSavedMeanwhile(t *testing.T) {
	h := forSets(t)
	save := sync.OnceFunc(func() { h.draftBy("BEN", "PROG ZLIST", "REPORT zlist.\n") })
	h.dev.Inject(sim.Fault{Match: func(_, path string) bool {
		if strings.HasSuffix(path, "/activation") {
			save()
		}
		return false
	}})
	h.call("ApplyChanges", setOf(priceEdit, about("PROG ZLIST", args{"delete": true}))).wantError("Active for a while: CLAS ZCL_PRICE", "just saved PROG ZLIST")
	h.wantStored("PROG ZLIST", sim.Inactive, "REPORT zlist.\n")
	h.wantOnlyActive("CLAS ZCL_PRICE", priceSource)
}

func TestSetAsksOnceForARequest(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	changes := []args{
		about("PROG ZA", args{"source": "REPORT za.", "package": "ZSALES"}), about("PROG ZB", args{"source": "REPORT zb.", "package": "ZSALES"}),
	}
	h.wantNoEffect("ApplyChanges", setOf(changes...), "Open requests:", "These need the request too: PROG ZB")
	h.call("ApplyChanges", setWith(args{"transport": "DEVK900005"}, changes...)).wantText("recorded in DEVK900005")
}

func TestSetRefusesToLoseRowsUnlessForced(t *testing.T) {
	h := forSets(t)
	h.add(object("TABL", "ZROWS", "define table zrows {\n  key id : abap.numc(4) not null;\n  text : abap.char(40);\n}\n"))
	must(t, h.dev.AddRows("ZROWS", []string{"ID", "TEXT"}, [][]string{{"0001", "kept"}}))
	h.call("ApplyChanges", setOf(about("TABL ZROWS", replacing("}", "more : abap.char(1);\n}")), brokenEdit)).
		wantError("failed and was taken back", "Active for a while: TABL ZROWS").without("Nothing was changed")
	shorter := about("TABL ZROWS", replacing("char(40)", "char(2)"))
	h.wantNoEffect("ApplyChanges", setOf(listEdit, shorter), "can destroy data", "force=true")
	h.call("ApplyChanges", setWith(args{"force": true}, shorter, brokenEdit)).wantError("no rollback brings back rows")
}

func TestUndoOfASetIsAllOrNothing(t *testing.T) {
	h := forSets(t)
	h.call("ApplyChanges", setOf(listEdit, priceEdit)).wantText("change: 1")
	must(t, h.dev.SetActive("PROG", "ZLIST", "main", "REPORT zlist.\n", "BEN"))
	h.wantNoEffect("UndoChange", args{"id": 1}, "Nothing was changed", "PROG ZLIST has changed since change 1", "force=true")
	h.call("UndoChange", args{"id": 1, "force": true}).wantText("undone in 2 objects")
	h.wantOnlyActive("PROG ZLIST", listSource)
}

func TestSetWritesSeveralMethodsWithTheHashOfTheirClass(t *testing.T) {
	h := forSets(t)
	hash := h.call("GetSource", about("CLAS ZCL_PRICE")).givenHash()
	write := func(method, hash string) args {
		return about("CLAS ZCL_PRICE", args{"method": method, "source": "CHECK 1 = 1.", "hash": hash})
	}
	h.wantNoEffect("ApplyChanges", setOf(write("net", hash), write("gross", "0123")), "has changed in SAP since that hash")
	h.call("ApplyChanges", setOf(write("net", hash), write("gross", hash))).wantText("Changed 1 object")
	if text := h.stored("CLAS ZCL_PRICE", sim.Active); strings.Count(text, "CHECK") != 2 {
		t.Errorf("SAP holds\n%s", text)
	}
}

func TestSetCreatesAndUndoesGroupsAndIncludes(t *testing.T) {
	h := forSets(t)
	created := func(name, parent, source string) args {
		return about(name, args{"parent": parent, "source": source, "package": "$TMP"})
	}
	changes := []args{
		created("FUNC Z_SHIP", "ZSHIP", "FUNCTION z_ship.\nENDFUNCTION.\n"),
		created("FUGR ZSHIP", "", "INCLUDE lzshiptop.\nINCLUDE lzshipuxx.\n"),
		about("PROG ZLIST", replacing("WRITE 'two'.", "INCLUDE zlist_f01.")), created("INCL ZLIST_F01", "", "FORM f.\nENDFORM.\n"),
	}
	h.call("ApplyChanges", setOf(append(changes, brokenEdit)...)).wantError("error CLAS ZCL_PRICE")
	h.call("GetSource", about("FUGR ZSHIP")).wantError()
	_, id, _ := strings.Cut(h.call("ApplyChanges", setOf(changes...)).wantText("Changed 4 objects").Blocks[0], "change: ")
	h.wantOnlyActive("INCL ZLIST_F01", "FORM f.\nENDFORM.\n")
	h.call("UndoChange", args{"id": id}).wantText("FUGR ZSHIP (deleted)", "INCL ZLIST_F01 (deleted)")
	h.wantOnlyActive("PROG ZLIST", listSource)
}

func TestOverlappingSetsTakeTurns(t *testing.T) {
	h := forSets(t)
	var calls sync.WaitGroup
	for _, changes := range [][]args{
		{listEdit, priceEdit}, {about("CLAS ZCL_PRICE", replacing("RETURN.", "IF 1 = 2."), args{"method": "gross"}), listEdit},
		{about("CLAS ZCL_PRICE", replacing("PUBLIC.", "PUBLIC FINAL.")), about("PROG ZLIST", replacing("two", "dos"))},
	} {
		calls.Go(func() { _, _ = h.try(t.Context(), "ApplyChanges", setOf(changes...)) })
	}
	calls.Wait()
	h.wantOnlyActive("PROG ZLIST", strings.NewReplacer("one", "uno", "two", "dos").Replace(listSource))
	h.wantOnlyActive("CLAS ZCL_PRICE", strings.Replace(strings.Replace(priceSource, "RETURN.", "CHECK 1 = 1.", 1), "PUBLIC.", "PUBLIC FINAL.", 1))
}

func TestSetOfALiveProcessIsNotReportedAsCutShort(t *testing.T) {
	h := forSets(t)
	other, reached := h.second(), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(reached) })
	hanging := h.dev.Inject(sim.Fault{Hang: true, Match: func(method, path string) bool {
		activates := method == http.MethodPost && strings.HasSuffix(path, "/activation")
		if activates {
			arrive()
		}
		return activates
	}})
	var first sync.WaitGroup
	first.Go(func() { _, _ = h.try(t.Context(), "ApplyChanges", setOf(listEdit, priceEdit)) })
	<-reached
	other.call("ListChanges", nil).wantText("pending").without("cut short")
	other.call("UndoChange", args{"id": 1}).wantError("still under way")
	other.call("ApplyChanges", setOf(about("PROG ZLIST", replacing("two", "dos")))).wantError("PROG ZLIST is part of change 1", "Call again")
	hanging.Release()
	first.Wait()
	other.call("UndoChange", args{"id": 1}).wantText("undone in 2 objects")
}
