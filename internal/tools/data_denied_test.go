package tools_test

import (
	"fmt"
	"net/http"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

func (h *harness) addView(name, body string) {
	h.t.Helper()
	h.add(object("DDLS", name, fmt.Sprintf("define view entity %s as %s\n", name, body)))
}

func (h *harness) query(text string) result { return h.call("RunQuery", args{"query": text}) }

func TestDenyTablesAddsToTheSecretTables(t *testing.T) {
	t.Parallel()
	h := start(t, setup{System: func(s *config.System) { s.DenyTables = []string{"T001"} }})
	h.query("SELECT * FROM t001").wantError("deny_tables")
	h.query("SELECT bname FROM usr02").wantError("USR02", "allow_tables")

	h = h.second(func(s *config.System) { s.DenyTables, s.AllowTables = []string{"T001"}, []string{"USR02", "T001"} })
	h.query("SELECT bname FROM usr02").wantText("BNAME")
	h.query("SELECT * FROM rfcdes").wantError("allow_tables")
	h.query("SELECT * FROM t001").wantError("deny_tables")
}

func TestViewOverADeniedTableIsDenied(t *testing.T) {
	denied := setup{System: func(s *config.System) { s.DenyTables = []string{"ZSALES_CUSTOMER", "ZVHIDDEN"} }}
	onEachRelease(t, denied, func(t *testing.T, h *harness) {
		const toUser = "select from t001 association [0..1] to usr02 as _User on _User.bname = t001.bukrs "
		h.addView("ZUSERS", "select from usr02 { key bname }")
		h.addView("ZMIDDLE", "projection on ZUSERS { key bname }")
		h.addView("ZTOP", "select from t001 /* from */ inner join ( zmiddle as m inner join t000 on m.bname = t000.mtext ) on m.bname = bukrs { key bukrs }")
		h.addView("ZUNION", "select from t001 { key bukrs } union select from usr02 { key bname as bukrs }")
		h.addView("ZEXPOSES", toUser+"{ key bukrs, _User }")
		h.addView("ZFOLLOWS", toUser+"{ key bukrs, _User[ bname = 'A' ].bname }")
		h.addView("ZRENAMES", "select from zexposes { key bukrs, _User as _Other }")
		h.addView("ZINHERITS", "select from zrenames { key bukrs, _Other.bname }")
		h.addView("ZPATH", "select from zexposes._User as u { key bname }")
		h.addView("ZEXTENDED", toUser+"{ key bukrs }")
		h.add(object("DDLS", "ZEXTENSION", "extend view entity zextended with { _User.bname }\n"))
		h.add(object("DDLS", "ZSOURCE", "@AbapCatalog.sqlViewName: 'ZVHIDDEN'\ndefine view zentity as select from t001 { key bukrs }\n"))
		h.add(object("TABL", "DD26S", "define table dd26s {\n  key viewname : abap.char(30);\n  key as4local : abap.char(1);\n  key tabname : abap.char(30);\n}\n"))
		must(t, h.dev.AddRows("DD26S", []string{"VIEWNAME", "AS4LOCAL", "TABNAME"}, [][]string{{"ZCLASSIC", "A", "T000"}, {"ZCLASSIC", "A", "USR02"}}))

		for from, reads := range map[string]string{
			"ztop": "ZTOP, ZMIDDLE, ZUSERS", "zunion": "USR02", "zfollows": "USR02", "zinherits": "USR02", "zpath": "USR02", "zextended": "USR02",
			"zclassic": "USR02", `zexposes\_user AS u`: "USR02", "t001 WHERE bukrs IN ( SELECT bname FROM zusers )": "USR02",
			"( t001 AS t JOIN zusers AS u ON u~bname = t~bukrs )": "USR02",
			"zi_sales_revenue": "ZSALES_CUSTOMER", "zvsalesrevenue": "ZSALES_CUSTOMER", "zentity": "ZVHIDDEN",
		} {
			h.query("SELECT * FROM "+from).wantError("refused on DEV", "the query reads", reads)
		}
		h.call("GetTableContents", args{"table": "ZUSERS"}).wantError("USR02")
		h.wantAuditOutcome("refused")
		h.query("SELECT bukrs FROM zexposes").wantText("3 rows")
		h.query("SELECT trkorr FROM e070").wantText("TRKORR")
	})
}

func TestQueryIsRefusedIfItIsUnknownWhatItReads(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.add(object("DDLS", "ZFUNCTION", "define table function zfunction returns { a : abap.int4; } implemented by method zcl_x=>get;\n"))
	h.addView("ZABOVE", "select from zfunction { key a }")
	h.query("SELECT * FROM zabove").wantError("what ZFUNCTION reads", "table function", "allow_tables")
	h.query("SELECT * FROM !zabove").wantError("cannot find")

	h.dev.Inject(sim.Fault{Match: sim.On(http.MethodGet, "/ddl/sources/"), Status: http.StatusForbidden})
	h.query("SELECT * FROM zi_sales_order").wantError("what ZI_SALES_ORDER reads", "403")
	h.second(func(s *config.System) { s.AllowTables = []string{"ZI_SALES_ORDER"} }).query("SELECT * FROM zi_sales_order").wantText("24 rows")
}

func TestTableCostsOneLookUpAndCannotTurnIntoAViewUnseen(t *testing.T) {
	t.Parallel()
	h := start(t, setup{System: func(s *config.System) { s.AllowWrite = true }})
	h.addNotes()
	h.query("SELECT * FROM znote").wantText("0 rows")
	h.dev.ResetStats()
	h.query("SELECT * FROM znote").wantText("0 rows")
	if sent := h.dev.Stats().Requests; sent != 2 {
		t.Errorf("the query took %d requests", sent)
	}
	h.call("DeleteObject", about("TABL ZNOTE")).wantText()
	h.addView("ZNOTE", "select from usr02 { key bname }")
	h.query("SELECT * FROM znote").wantError("USR02").without("BNAME")
}
