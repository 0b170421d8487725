package tools_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/toolkit"
)

// addNotes creates the table ZNOTE with one row for each text, numbered from 0001.
func (h *harness) addNotes(texts ...string) {
	h.t.Helper()
	h.add(object("TABL", "ZNOTE", "define table znote {\n  key id : abap.numc(4) not null;\n  text : abap.char(255);\n}\n"))
	rows := make([][]string, len(texts))
	for i, text := range texts {
		rows[i] = []string{fmt.Sprintf("%04d", i+1), text}
	}
	must(h.t, h.dev.AddRows("ZNOTE", []string{"ID", "TEXT"}, rows))
}

func TestRowsComeAsTextWithLeadingZeros(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("RunQuery", args{"query": "select order_id, posnr, price from zsales_item where order_id = '0000001001' and posnr < '000030' order by posnr"}).
			wantLines("ORDER_ID\tPOSNR\tPRICE", "0000001001\t000010\t420.00", "0000001001\t000020\t149.00", "2 rows")
		h.call("GetTableContents", args{
			"table": "zsales_customer", "columns": []string{"customer_id", "name"}, "order_by": "customer_id descending",
			"where": "name = 'O''Leary Interiors Ltd' OR name LIKE '%& Söhne%'",
		}).wantLines("CUSTOMER_ID\tNAME", "0000000004\tO'Leary Interiors Ltd", "0000000003\tKranich & Söhne KG", "2 rows")
		h.call("GetTableContents", args{"table": "ZI_SALES_REVENUE", "where": "customerid = '0000000001'"}).wantText("\t9749.05\n1 row")
		h.call("GetTableContents", args{"table": "T001", "columns": []string{"bukrs"}, "where": "bukrs = 'none'"}).wantLines("BUKRS", "0 rows")
		h.call("RunQuery", args{"query": "SELECT COUNT(*) AS orders \" all of them\r\nFROM zsales_order."}).wantLines("ORDERS", "24", "1 row")
	})
}

func TestQueryOnOneLongLineRuns(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		cities := strings.Repeat("'No such city', ", 60) + "'Wien'"
		h.call("RunQuery", args{"query": "SELECT name FROM zsales_customer WHERE city IN ( " + cities + " )"}).wantLines("NAME", "Atelier Weißdorn", "1 row")
	})
}

func TestValuesCannotBreakTheTable(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true})
	texts := []string{"a\tb", "two\nlines", `say "hi"`, "", "<b>&amp;</b>", "  indented", "last"}
	h.addNotes(texts...)
	table, counted := strings.CutSuffix(h.call("GetTableContents", args{"table": "ZNOTE", "order_by": "id"}).wantText().text(), "7 rows")
	reader := csv.NewReader(strings.NewReader(table))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	must(t, err)
	if !counted || !slices.EqualFunc(rows[1:], texts, func(row []string, text string) bool { return row[1] == text }) {
		t.Errorf("the rows read as %q, want the texts %q", rows, texts)
	}
}

func TestRowLimitsAreSaid(t *testing.T) {
	onEachRelease(t, setup{Empty: true}, func(_ *testing.T, h *harness) {
		h.addNotes(make([]string, 101)...)
		query := func(tail string, maxRows int) result {
			return h.call("RunQuery", args{"query": "SELECT id FROM znote ORDER BY id " + tail, "max_rows": maxRows})
		}
		query("", 0).wantText("0100\n100 of 101 rows; raise max_rows")
		query("", 2).wantText("0002\n2 of 101 rows")
		query("", 101).wantText("0101\n101 rows")
		query("UP TO 3 ROWS", 0).wantText("0003\n3 ")
		query("UP TO 3 ROWS", 50).wantText("0003\n3 ")
		query("UP TO 50 ROWS", 3).wantText("0003\n3 of ")
		query("UP TO 101 ROWS", 0).wantText("0101\n101 rows")
		query("", 10_001).wantError("max_rows", "limit of 10000")
		query("UP TO 10001 ROWS", 0).wantError("limit of 10000")
	})
}

func TestWideResultIsCutBetweenRows(t *testing.T) {
	t.Parallel()
	const limit = 2000
	h := start(t, setup{Empty: true, Tools: toolkit.Options{MaxOutput: limit}})
	text := strings.Repeat("x", 250)
	h.addNotes(slices.Repeat([]string{text}, 20)...)
	r := h.call("GetTableContents", args{"table": "ZNOTE"}).without("[CUT")
	r.wantText(fmt.Sprintf("%s\n%d of 20 rows, cut at the output limit", text, strings.Count(r.text(), text)))
	if size := len(r.text()); size > limit || size < limit/2 {
		t.Errorf("the result has %d characters", size)
	}
}

func TestHugeReplyIsRefused(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/datapreview/"), Status: http.StatusOK, Body: strings.Repeat(" ", 65<<20), Times: 1})
	h.call("GetTableContents", args{"table": "T001"}).wantError("64 MiB", "Ask for less")
	h.call("GetTableContents", args{"table": "T001"}).wantText("3 rows")
}

func TestRefusedQueryNeverReachesSAP(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true, WithQAS: true, System: func(s *config.System) {
		s.AllowData, s.DenyTables = s.Name == "DEV", append(s.DenyTables, "PA0*", "/ACME/*")
	}})
	h.call("RunQuery", args{"system": "QAS", "query": "SELECT * FROM t001"}).wantError("refused on QAS", "allow_data")
	h.call("GetTableContents", args{"system": "QAS", "table": "T001"}).wantError("refused on QAS", "allow_data")
	for _, c := range []struct{ query, want string }{
		{"select * from usr02", "USR02"},
		{"SELECT * FROM pa0008", "PA0*"},
		{"SELECT * FROM /acme/salary", "/ACME/*"},
		{"SELECT u~bname FROM t001 AS t JOIN usr02 AS u ON u~mandt = t~mandt", "allow_tables"},
		{"SELECT bukrs FROM t001 WHERE EXISTS ( SELECT * FROM usr02 )", "allow_tables"},
		{"SELECT bukrs FROM t001 UNION SELECT bname FROM \" remark\nusr02", "allow_tables"},
		{"SELECT * FROM ('USR02')", "dynamic"},
		{"DELETE FROM t001", "begins with SELECT"},
		{"SELECT * FROM t001. DELETE FROM t001", "one "},
		{"SELECT * FROM t001 LIMIT 1", "max_rows"},
	} {
		h.call("RunQuery", args{"system": "DEV", "query": c.query}).wantError(c.want)
	}
	h.call("GetTableContents", args{"system": "DEV", "table": "usr02"}).wantError("allow_tables")
	h.call("GetTableContents", args{"system": "DEV", "table": "T001", "where": "bukrs IN ( SELECT bname FROM usr02 )"}).wantError("allow_tables")
	if requests := h.dev.Stats().Requests + h.qas.Stats().Requests; requests > 0 {
		t.Errorf("SAP got %d requests", requests)
	}
}

func TestDeniedNameMayStandInALiteral(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true})
	h.addNotes("USR02. LIMIT 1")
	h.call("RunQuery", args{"query": "SELECT id FROM znote WHERE text = 'USR02. LIMIT 1'"}).wantLines("ID", "0001", "1 row")
}

func TestFailedQueryCarriesSAPsMessage(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("GetTableContents", args{"table": "ZNONE"}).wantError("cannot find 'ZNONE'", "SearchObject")
		h.call("GetTableContents", args{"table": "T001", "columns": []string{"nope"}}).wantError(`Unknown column name "NOPE"`)
	})
	start(t, setup{Sim: sim.Options{DataPreviewForbidden: true}}).call("GetTableContents", args{"table": "T001"}).wantError("not authorized")
}
