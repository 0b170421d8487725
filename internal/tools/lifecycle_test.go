package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/store"
)

func TestPackagesAreCreatedAndDeleted(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{System: func(s *config.System) { s.WritePackages = []string{"Z*", "$Z*"} }})
	h.call("CreatePackage", args{"name": "$zlocal", "description": "Local"}).wantLines("DEVC $ZLOCAL: created")
	h.wantNoEffect("CreatePackage", args{"name": "$ZLOCAL", "description": "Local"}, "exists already")
	h.wantNoEffect("CreatePackage", args{"name": "$OTHER", "description": "Local"}, "write_packages")
	child := args{"name": "ZSALES_NEW", "description": "New", "parent": "ZSALES"}
	h.wantNoEffect("CreatePackage", child, "require_transport", "DEVK900005")
	child["transport"] = "DEVK900005"
	h.wantNoEffect("CreatePackage", args{"name": "$ZCHILD", "description": "New", "parent": "$ZNONE"}, "ZNONE does not exist").without("too old")
	h.call("CreatePackage", child).wantLines("DEVC ZSALES_NEW: created, recorded in DEVK900005")
	h.call("GetPackage", args{"name": "ZSALES"}).wantText("ZSALES_NEW")

	h.wantNoEffect("DeleteObject", about("DEVC ZSALES", args{"transport": "DEVK900005"}), "not changed")
	h.call("DeleteObject", about("DEVC $ZLOCAL")).wantLines("DEVC $ZLOCAL: deleted")
}

func TestDeletionJournalsEveryPartAndVersion(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource})).wantText()
	h.draftBy("DEVELOPER", "CLAS ZCL_PRICE", priceSource+"* draft\n")
	h.call("DeleteObject", about("CLAS ZCL_PRICE")).wantText("deleted")

	journal := store.NewJournal(h.state)
	defer journal.Close()
	changes, err := journal.List(t.Context(), store.Filter{Max: 1})
	must(t, err)
	change, err := journal.Get(t.Context(), changes[0].ID)
	must(t, err)
	texts := map[string][]string{}
	for _, part := range change.Parts {
		texts[part.Include] = append(texts[part.Include], strings.TrimSpace(*part.Before))
	}
	want := strings.TrimSpace(priceSource) + "|" + priceSource + "* draft"
	if got := strings.Join(texts["main"], "|"); got != want || texts["testclasses"][0] != strings.TrimSpace(testsSource) || change.Outcome != store.Done {
		t.Errorf("the journal has %s: %q", change.Outcome, texts)
	}
}

func TestDeletionThatSAPIgnoredIsAFailure(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true, Sim: sim.Options{KeepsDeleted: true}})
	h.wantNoEffect("DeleteObject", about("PROG ZLIST"), "kept PROG ZLIST")
}

func TestCloneCopiesAllPartsAndRenamesWholeIdentifiers(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	const unrelated = "DATA zcl_price_list TYPE string VALUE 'ZCL_PRICE'.\n"
	h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource + unrelated})).wantText()
	clone := about("CLAS ZCL_PRICE", args{"new_name": "zcl_copy", "package": "$TMP"})
	h.call("CloneObject", clone).wantText("CLAS ZCL_COPY: created in $TMP, saved, activated")
	h.wantStored("CLAS ZCL_COPY", sim.Active, strings.ReplaceAll(priceSource, "zcl_price", "zcl_copy"))
	h.wantStored("CLAS ZCL_COPY testclasses", sim.Active, strings.ReplaceAll(testsSource, "zcl_price", "zcl_copy")+unrelated)
	h.wantNoEffect("CloneObject", clone, "exists already")

	h.call("CloneObject", about("PROG RSPARAM", args{"new_name": "ZRSPARAM", "package": "$TMP"})).wantText("activated")
	h.call("CloneObject", about("TABL ZSALES_ORDER", args{"new_name": "ZORDER_COPY", "package": "$TMP"})).wantText("activated")
	h.call("GetSource", about("TABL ZORDER_COPY")).wantText("define table zorder_copy", "'zorder_copy.currency'").without("zsales_order")
	h.wantNoEffect("CloneObject", about("PROG ZLIST", args{"new_name": "RSCOPY", "package": "$TMP"}), "SAP's name range")
}

func TestCloneOfAGroupRenamesItsMembers(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	clone := about("FUGR ZSALES_API", args{"new_name": "ZCOPY", "package": "$TMP"})
	h.wantNoEffect("CloneObject", clone, "module_names", "Z_SALES_ORDER_CANCEL")
	clone["module_names"] = []string{"Z_SALES_ORDER_CANCEL=Z_COPY_CANCEL", "z_sales_order_total=z_copy_total"}
	h.call("CloneObject", clone).wantText("FUGR ZCOPY: created in $TMP, saved, activated")
	h.wantStored("FUGR ZCOPY", sim.Active, "INCLUDE lzcopytop.\nINCLUDE lzcopyuxx.\nINCLUDE lzcopyf01.")
	h.call("GetSource", about("INCL LZCOPYTOP", args{"version": "active"})).wantText("FUNCTION-POOL zcopy")
	h.call("GetSource", about("FUNC Z_COPY_TOTAL", args{"version": "active"})).wantText("FUNCTION z_copy_total", "IMPORTING")
	h.call("CloneObject", about("FUNC Z_COPY_TOTAL", args{"new_name": "Z_COPY_SUM"})).wantText("activated")
	h.call("GetInactiveObjects", nil).wantText("no inactive")
}

func TestUnfinishedCopyThatStaysIsCalledSo(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource})).wantText()
	h.dev.Inject(sim.Fault{Match: sim.On("PUT", "/testclasses"), Status: 403})
	h.dev.Inject(sim.Fault{Match: sim.On("DELETE", ""), Status: 403})
	h.call("CloneObject", about("CLAS ZCL_PRICE", args{"new_name": "ZCL_COPY", "package": "$TMP"})).
		wantError("created in $TMP, not saved", "unfinished copy. Repeat the call").without("empty")
}

func TestAnIncludeOfAMissingGroupIsNotCreatedOnItsOwn(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("WriteSource", about("INCL LZNONETOP", args{"parent": "ZNONE", "package": "$TMP", "source": "FUNCTION-POOL znone."})).
		wantError("FUGR ZNONE does not exist on DEV; create it first")
	if h.dev.Exists("INCL", "LZNONETOP") {
		t.Error("the include was created")
	}
}
