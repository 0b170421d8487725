package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

const windTable = "@AbapCatalog.tableCategory : #TRANSPARENT\ndefine table zwind {\n  key id : abap.numc(4) not null;\n" +
	"  place : abap.char(20);\n  speed : abap.dec(5,1);\n  kind : zwind_kind;\n  include zwind_more;\n}\n"

// withWind has table ZWIND, for all clients, which is built from a structure, a data element and a domain.
func withWind(t *testing.T, rows ...[]string) *harness {
	t.Helper()
	h := toChangeIn(t, setup{Empty: true})
	h.add(
		object("DOMA", "ZWIND_KIND", "description: Kind\ntype: abap.char(4)\n"),
		object("DTEL", "ZWIND_KIND", "description: Kind\ntype: domain ZWIND_KIND\n"),
		object("DTEL", "ZWIND_PLACE", "description: Place\ntype: abap.char(20)\n"),
		object("TABL", "ZWIND_MORE", "define structure zwind_more {\n  note : abap.char(30);\n}\n"),
		object("TABL", "ZWIND", windTable),
	)
	must(t, h.dev.AddRows("ZWIND", []string{"id"}, rows))
	return h
}

var harmfulEdits = []struct{ object, old, with, want string }{
	{"TABL ZWIND", "  place : abap.char(20);\n", "", "loses field PLACE"},
	{"TABL ZWIND", "place :", "town :", "loses field PLACE"},
	{"TABL ZWIND", "char(20)", "char(19)", "changes field PLACE from abap.char(20) to abap.char(19)"},
	{"TABL ZWIND", "char(20)", "numc(20)", "changes field PLACE"},
	{"TABL ZWIND", "dec(5,1)", "dec(5,2)", "changes field SPEED"},
	{"TABL ZWIND", "abap.char(20)", "zwind_kind", "from abap.char(20) to abap.char(4)"},
	{"TABL ZWIND", "  place", "  key place", "changes its key"},
	{"TABL ZWIND", "  include zwind_more;\n", "", "loses field NOTE"},
	{"TABL ZWIND", "zwind_more;", "zwind_more with suffix _a;", "loses field NOTE"},
	{"TABL ZWIND", "#TRANSPARENT", "#GLOBAL_TEMPORARY", "changes its category"},
	{"TABL ZWIND_MORE", "char(30)", "char(3)", "changes field NOTE"},
	{"TABL ZWIND_MORE", "note", "remark", "loses field NOTE"},
	{"DTEL ZWIND_KIND", "domain ZWIND_KIND", "abap.char(2)", "changes field KIND from abap.char(4) to abap.char(2)"},
	{"DOMA ZWIND_KIND", "char(4)", "char(3)", "changes field KIND from abap.char(4) to abap.char(3)"},
}

func TestAnEditThatCanDestroyRowsNeedsForce(t *testing.T) {
	t.Parallel()
	h := withWind(t, []string{"1"}, []string{"2"})
	for _, c := range harmfulEdits {
		h.wantNoEffect("EditSource", about(c.object, replacing(c.old, c.with)), "TABL ZWIND has 2 rows", c.want, "force=true")
	}
	h.call("EditSource", about("DOMA ZWIND_KIND", replacing("char(4)", "char(3)"), forced)).wantText("activated")
}

func TestAnEditThatKeepsAllValuesNeedsNoForce(t *testing.T) {
	t.Parallel()
	h := withWind(t, []string{"1"})
	h.dev.ResetStats()
	for _, c := range []struct{ object, old, with string }{
		{"TABL ZWIND", "abap.char(20)", "zwind_place"},
		{"TABL ZWIND", "dec(5,1)", "dec( 7, 2 )"},
		{"TABL ZWIND", "  include zwind_more;", "  note : abap.char(30);\n  gust : abap.int4;"},
		{"DTEL ZWIND_PLACE", "char(20)", "char(25)"},
		{"DOMA ZWIND_KIND", "char(4)", "char(5)"},
		{"PROG ZLIST", "one", "1"},
	} {
		h.call("EditSource", about(c.object, replacing(c.old, c.with))).wantText("activated")
	}
	if log := requestLog(h.dev); strings.Contains(log, "datapreview") || strings.Contains(log, "usageReferences") {
		t.Errorf("harmless edits looked for rows or users:\n%s", log)
	}
	h.call("EditSource", about("TABL ZWIND_MORE", replacing("char(30)", "char(3)"))).wantText("activated")
}

func TestRowsThatCannotBeCountedAreAssumed(t *testing.T) {
	t.Parallel()
	h := withWind(t)
	shorten := about("TABL ZWIND", replacing("char(20)", "char(2)"))
	h.second(func(s *config.System) { s.AllowData = false }).wantNoEffect("EditSource", shorten, "may have rows", "allow_data")
	h.second(func(s *config.System) { s.DenyTables = []string{"ZWI*"} }).wantNoEffect("EditSource", shorten, "may have rows", "deny_tables")
	blind := h.dev.Inject(sim.Fault{Match: sim.On("POST", "usageReferences"), Status: 403})
	h.wantNoEffect("EditSource", about("DOMA ZWIND_KIND", replacing("char(4)", "char(3)")), "unknown whether", "force=true")
	h.wantNoEffect("DeleteObject", about("PROG ZLIST"), "unknown whether anything uses it", "force=true")
	blind.Release()
	h.call("EditSource", shorten).wantText("activated")

	h.add(object("TABL", "ZMINE", "define table zmine {\n  key client : mandt not null;\n  note : abap.char(9);\n}\n"))
	h.wantNoEffect("DeleteObject", about("TABL ZMINE"), "0 rows in this client", "other clients")
}

func TestEveryWayToActivateSparesRows(t *testing.T) {
	t.Parallel()
	h := withWind(t, []string{"1"})
	shorter := strings.Replace(windTable, "char(20)", "char(2)", 1)
	hash := h.call("GetSource", about("TABL ZWIND")).givenHash()
	h.wantNoEffect("WriteSource", about("TABL ZWIND", args{"source": shorter, "hash": hash}), "has 1 row")
	h.wantNoEffect("WriteSource", about("TABL ZWIND", args{"source": shorter}), "needs the hash", "has 1 row")

	h.call("EditSource", about("TABL ZWIND", replacing("char(20)", "char(40)"))).wantText("activated")
	h.wantNoEffect("UndoChange", args{"id": h.lastChange()}, "has 1 row", "from abap.char(40) to abap.char(20)")
	h.undo(h.lastChange(), forced).wantText("activated")

	h.call("EditSource", about("TABL ZWIND", replacing("char(20)", "char(2)"), args{"activate": false})).wantText("not activated")
	h.wantNoEffect("Activate", about("TABL ZWIND"), "has 1 row", "force=true")
	h.wantNoEffect("ActivatePackage", args{"name": "$TMP"}, "has 1 row")
	h.wantNoEffect("EditSource", about("TABL ZWIND", replacing("dec(5,1)", "dec(6,1)")), "changes field PLACE")
	h.call("Activate", about("TABL ZWIND", forced)).wantText("activated")
}

func TestDeletionOfWhatHasRowsOrUsersNeedsForce(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	request := args{"transport": "DEVK900005"}
	h.wantNoEffect("DeleteObject", about("TABL ZSALES_CUSTOMER", request), "has 7 rows", "it is used by", "force=true")
	h.wantNoEffect("DeleteObject", about("CLAS ZCL_SALES_PRICING", request), "it is used by", "CLAS ZCL_SALES_ORDER")
	h.add(object("PROG", "ZCALLER", "REPORT zcaller.\nCALL FUNCTION 'Z_SALES_ORDER_TOTAL'.\n"))
	h.wantNoEffect("DeleteObject", about("FUGR ZSALES_API", request), "PROG ZCALLER")
	h.call("DeleteObject", about("TABL ZSALES_CUSTOMER", request, forced)).wantText("deleted")

	h.call("CloneObject", about("CLAS ZCL_PRICE", args{"new_name": "ZCL_COPY", "package": "$TMP"})).wantText("activated")
	h.add(object("PROG", "ZUSER", "REPORT zuser.\nDATA price TYPE REF TO zcl_copy.\n"))
	h.wantNoEffect("UndoChange", args{"id": h.lastChange()}, "used by 1 object (PROG ZUSER)")
}

func TestAnAppendHoldsDataOfItsTable(t *testing.T) {
	t.Parallel()
	h := withWind(t, []string{"1"})
	h.add(object("TABL", "ZWIND_APPEND", "extend type zwind with zwind_append {\n  zzgust : abap.int4;\n}\n"))
	h.wantNoEffect("DeleteObject", about("TABL ZWIND_APPEND"), "TABL ZWIND has 1 row", "loses field ZZGUST")
}

func TestAnImportThatCanDestroyRowsNeedsForce(t *testing.T) {
	t.Parallel()
	h := withKitesImported(t)
	h.editFile("repo/src/ddic/zkite.tabl.xml", "<LENG>000020", "<LENG>000002")
	h.wantNoEffect("GitImport", kiteLink(), "TABL ZKITE", "from abap.char(20) to abap.char(2)", "force=true")
	h.call("GitImport", kiteLink(forced)).wantText()
	h.call("GetSource", about("TABL ZKITE", args{"version": "active"})).wantText("abap.char(2)")

	const domain = "repo/src/ddic/zkite_kind.doma.xml"
	h.editFile(domain, "<DATATYPE>CHAR", "<DATATYPE>NUMC")
	h.wantNoEffect("ImportFromFile", args{"path": domain}, "TABL ZKITE", "changes field KIND")
	h.call("ImportFromFile", args{"path": domain, "force": true}).wantText("activated")
}
