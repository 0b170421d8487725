package tools_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

func objectNamed(objectType, name string, more ...args) args {
	all := args{"object_type": objectType, "name": name}
	for _, extra := range more {
		maps.Copy(all, extra)
	}
	return all
}

func xmlAnswer(method, path, body string) sim.Fault {
	return sim.Fault{Match: sim.On(method, path), Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/xml"}}, Body: body}
}

func TestATCListsFindingsByPriorityWithPositions(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		before := h.dev.Fingerprint()
		h.call("RunATCCheck", objectNamed("PROG", "zsales_item_list")).wantLines(
			"PROG ZSALES_ITEM_LIST, variant ZSTANDARD: 3 findings in 1 checked object; 1 of priority 2, 2 of priority 3",
			"By check: 1 P2 Database access in loops; 2 P3 Selected columns",
			"P2 INCL ZSALES_ITEM_LIST_F01 line 10 | SELECT inside a loop | Database access in loops LOOP",
			"P3 INCL ZSALES_ITEM_LIST_F01 line 4 | SELECT * reads every column | Selected columns STAR",
			"P3 PROG ZSALES_ITEM_LIST line 8 | SELECT * reads every column | Selected columns STAR")
		h.call("RunATCCheck", objectNamed("INCL", "ZSALES_ITEM_LIST_F01")).wantText("with all of PROG ZSALES_ITEM_LIST", "3 findings")
		h.call("RunATCCheck", objectNamed("INCL", "ZSALES_ITEM_LIST_F01", args{"parent": "ZPG_DEMO"})).wantError("does not use")
		h.call("RunATCCheck", objectNamed("FUNC", "Z_SALES_ORDER_TOTAL")).wantText("with all of FUGR ZSALES_API", "0 findings in 1 checked object")
		h.call("RunATCCheck", objectNamed("CLAS", "/ACME/CL_SALES_TAX_CALCULATION")).wantText("0 findings in 1 checked object").without("Not checked")
		// The worst finding lies in a subpackage, behind milder ones.
		h.call("RunATCCheck", objectNamed("DEVC", "ZSALES", args{"max_results": 1})).wantText("5 findings", "P2 INCL", "4 more: cursor=").without("\nP3 ")
		if h.dev.Fingerprint() != before {
			h.t.Error("a check changed the system")
		}
	})
}

var atcCursor = regexp.MustCompile(`cursor=((\w+):\d+)`)

func TestATCPagesAndFiltersOneRun(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	rows := func(r result) []string {
		return regexp.MustCompile(`(?m)^P\d .*`).FindAllString(r.wantText().text(), -1)
	}
	all := rows(h.call("RunATCCheck", objectNamed("DEVC", "ZSALES")))
	page := h.call("RunATCCheck", objectNamed("DEVC", "ZSALES", args{"max_results": 2}))
	paged, run := rows(page), atcCursor.FindStringSubmatch(page.text())[2]
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/atc/"), Status: http.StatusForbidden})
	for atcCursor.MatchString(page.text()) {
		page = h.call("RunATCCheck", args{"cursor": atcCursor.FindStringSubmatch(page.text())[1], "max_results": 2})
		paged = append(paged, rows(page)...)
	}
	if len(all) != 5 || !slices.Equal(paged, all) {
		t.Errorf("the pages have %q, the whole has %q", paged, all)
	}
	h.call("RunATCCheck", args{"cursor": run, "priority": 2}).wantText("5 findings", "\nP2 ").without("P3 ", "more")
	h.call("RunATCCheck", args{"cursor": run, "priority": 1}).wantText("None of them", "Selected columns").without("\nP")
	h.call("RunATCCheck", args{"cursor": run, "check": "star"}).wantText("\nP3 ").without("P2 ")
	h.call("RunATCCheck", args{"cursor": run, "check": "columns", "explain": true}).
		wantText("Documentation of Selected columns STAR:\nSelected columns\nThe simulator reports each SELECT *").without("loop")
	h.dev.Inject(sim.Fault{Match: sim.On("GET", "/documentation/"), Status: http.StatusForbidden})
	h.call("RunATCCheck", args{"cursor": run, "explain": true}).wantText("\nP2 ", "No documentation of Database access in loops")
	h.call("RunATCCheck", args{"cursor": strings.Repeat("0", 32)}).wantError("no longer has the run")
	h.call("RunATCCheck", args{"cursor": "../runs"}).wantError("is not a cursor")
}

func TestATCNeverCallsUncheckedCodeClean(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.call("RunATCCheck", objectNamed("PROG", "ZTAX_SCRATCH")).wantError("was not checked", "NO_OBJS").without("0 findings")
	h.call("RunATCCheck", objectNamed("PROG", "ZNONE")).wantError("does not exist")
	h.call("RunATCCheck", objectNamed("DEVC", "ZNONE")).wantError("does not exist")

	h.add(sim.Object{Type: "TRAN", Name: "ZVA01", Package: "ZSALES_PRICING"})
	h.call("RunATCCheck", objectNamed("DEVC", "ZSALES_PRICING")).wantText("0 findings", "Not checked, as SAP does not list them: TRAN ZVA01")

	must(t, h.dev.SetDraft("PROG", "ZSALES_ITEM_LIST", "", "REPORT zsales_item_list.\n", "COLLEAGUE"))
	h.call("RunATCCheck", objectNamed("PROG", "ZSALES_ITEM_LIST")).wantText("3 findings", "there is a draft of PROG ZSALES_ITEM_LIST")

	// A run that is still going leaves the worklist empty.
	unfinished := h.dev.Inject(xmlAnswer("POST", "/atc/runs", "<worklistRun/>"))
	h.call("RunATCCheck", objectNamed("CLAS", "ZCL_SALES_ORDER")).wantError("was not checked")
	unfinished.Release()

	h.dev.Inject(xmlAnswer("GET", "/atc/worklists/", `<worklist objectSetIsComplete="true"><objects>
		<object xmlns:c="http://www.sap.com/adt/core" c:type="CLAS" c:name="ZCL_SALES_ORDER"><findings>
		<finding location="/sap/bc/adt/vit/atc/runs/1#start=7,0" priority="1" messageTitle="Elsewhere"/></findings></object></objects></worklist>`))
	h.call("RunATCCheck", objectNamed("CLAS", "ZCL_SALES_ORDER")).wantText("INCOMPLETE", "the run counted 2 findings", "P1 CLAS ZCL_SALES_ORDER | Elsewhere")
}

func TestATCSaysWhenSAPCutsTheFindings(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true})
	h.add(sim.Object{Type: "PROG", Name: "ZMANY", Package: "ZP", Sources: map[string]string{"main": strings.Repeat("BREAK-POINT.\n", 5001)}})
	h.call("RunATCCheck", objectNamed("PROG", "ZMANY")).wantText("5000 findings", "INCOMPLETE", "counted 5001", "4980 more: cursor=")
}

func TestATCRunsOnlyAVariantThatExists(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	with := func(variant string) result {
		return h.call("RunATCCheck", objectNamed("PROG", "ZSALES_ITEM_LIST", args{"variant": variant}))
	}
	with("performance_db").wantText("variant PERFORMANCE_DB: 3 findings")
	with("default").wantText("variant DEFAULT: 0 findings")
	with("PERFORMANCE&x=1").wantError("no check variant", "DEFAULT, PERFORMANCE_DB, ZSTANDARD")
	with("z*").wantLines("Nothing was checked. Variants that match: ZSTANDARD")
	h.call("RunATCCheck", args{"variant": "*"}).wantText("DEFAULT, PERFORMANCE_DB, ZSTANDARD")
	h.dev.Inject(sim.Fault{Match: sim.On("GET", "/atc/variants"), Status: http.StatusForbidden})
	with("ZTYPO").wantText("ZTYPO could not be confirmed")
}

func TestATCChecksWhatARequestCarries(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.call("RunATCCheck", args{"transport": "devk900003"}).wantText("DEVK900003, variant ZSTANDARD: 0 findings in 2 checked objects")
	h.call("RunATCCheck", args{"transport": "DEVK900004"}).wantText("2 checked objects")
	h.call("RunATCCheck", args{"transport": "DEVK900005"}).wantError("holds no object")
	h.call("RunATCCheck", args{"transport": "DEVK999999"}).wantError("does not exist")
	h.call("RunATCCheck", args{}).wantError("either object_type and name, or transport")
	h.call("RunATCCheck", objectNamed("PROG", "ZPG_DEMO", args{"transport": "DEVK900003"})).wantError("either")

	h.dev.Inject(xmlAnswer("GET", "/transportrequests/DEVK900003", `<root xmlns="http://www.sap.com/cts/adt/tm"><request number="DEVK900003">
		<abap_object pgmid="LIMU" type="METH" name="ZCL_SALES_ORDER               LOAD"/>
		<abap_object pgmid="LIMU" type="CPUB" name="ZCL_SALES_ORDER"/>
		<abap_object pgmid="LIMU" type="REPS" name="ZSALES_ITEM_LIST_F01"/>
		<abap_object pgmid="LIMU" type="FUNC" name="Z_SALES_ORDER_TOTAL"/>
		<abap_object pgmid="R3TR" type="DEVC" name="ZSALES"/>
		<abap_object pgmid="R3TR" type="TABU" name="ZSALES_ORDER"/>
		<abap_object pgmid="R3TR" type="PROG" name="ZGONE"/>
		<abap_object pgmid="R3TR" type="ENHO" name="ZHOOK"/></request></root>`))
	h.call("RunATCCheck", args{"transport": "DEVK900003"}).
		wantText("5 findings in 3 checked objects", "Not checked: R3TR PROG ZGONE does not exist", "Not checked: R3TR ENHO ZHOOK").without("TABU")
}

func TestAPIReleaseStateNamesTheSuccessor(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.call("GetAPIReleaseState", objectNamed("FUNC", "Z_SALES_ORDER_TOTAL")).wantLines(
		"FUNC Z_SALES_ORDER_TOTAL", "C1 use system-internally | DEPRECATED | for cloud development | successor: CLAS ZCL_SALES_ORDER")
	h.call("GetAPIReleaseState", objectNamed("CLAS", "CL_ABAP_MATH")).wantText("| RELEASED | for cloud development")
	h.call("GetAPIReleaseState", objectNamed("CLAS", "/ACME/CL_SALES_TAX_CALCULATION")).wantLines(
		"CLAS /ACME/CL_SALES_TAX_CALCULATION", "C1 use system-internally | NOT_RELEASED")
	h.call("GetAPIReleaseState", objectNamed("CLAS", "ZNONE")).wantError("does not exist")
	h.dev.SetAPIState("TABL", "T001", sim.APIState{State: "DEPRECATED"})
	h.call("GetAPIReleaseState", objectNamed("TABL", "T001")).wantText("no successor is named")
	h.dev.Inject(sim.Fault{Match: sim.On("GET", "/apireleases/"), Status: http.StatusNotFound})
	h.call("GetAPIReleaseState", objectNamed("TABL", "T001")).wantError("SAP gives no release state")

	old := start(t, setup{Sim: sim.Options{Release: sim.Release750}})
	old.call("GetAPIReleaseState", objectNamed("CLAS", "CL_ABAP_MATH")).wantError("no resource for API release states")
}

func TestUnreadableQualityReplyIsAnError(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	for _, c := range []struct{ tool, method, path string }{
		{"RunATCCheck", "GET", "/atc/customizing"}, {"RunATCCheck", "POST", "/atc/worklists"}, {"RunATCCheck", "POST", "/atc/runs"},
		{"RunATCCheck", "GET", "/atc/worklists/"}, {"GetAPIReleaseState", "GET", "/apireleases/"},
	} {
		for _, body := range []string{"<other/>", "<a><b", ""} {
			injected := h.dev.Inject(xmlAnswer(c.method, c.path, body))
			h.call(c.tool, objectNamed("CLAS", "ZCL_SALES_ORDER")).wantError("cannot be understood")
			injected.Release()
		}
	}
}
