package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/toolkit"
)

func TestRevisionsWorkAsVersions(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		const pricing, discountCap = "CLAS ZCL_SALES_PRICING", "val2 = c_max_discount"
		h.call("GetRevisions", about(pricing)).wantText("00000 | active | ", "DEVK900003 | Cap discounts and add rebates\n00001 | ", "DEVK900001")
		h.call("GetSource", about(pricing, args{"version": "1"})).wantText("CLASS zcl_sales_pricing").without(discountCap, "hash:")
		h.call("GetSource", about(pricing, args{"version": "00001", "include": "testclasses"})).wantText("FOR TESTING")
		h.call("CompareSource", about(pricing, args{"version": "00001"})).wantText("(00001)", "(00000)", discountCap, "only the main source")
		h.call("GetSource", about(pricing, args{"version": "7"})).wantError("no version 00007", "GetRevisions")
		h.call("GetRevisions", about("CLAS ZCL_SALES_REBATE", args{"include": "testclasses"})).wantError("no testclasses include")
		h.call("GetRevisions", about("PROG ZABSENT")).wantError("does not exist")
		for _, name := range []string{"TABL ZSALES_ORDER", "FUNC Z_SALES_ORDER_TOTAL", "INTF ZIF_SALES_PRICING", "CLAS /ACME/CL_SALES_TAX_CALCULATION"} {
			h.call("CompareSource", about(name, args{"version": "0", "other_version": "active"})).wantText("No differences")
		}
	})
}

func TestComparePackagesFindsThePlantedDifferences(t *testing.T) {
	onEachRelease(t, setup{WithQAS: true}, func(t *testing.T, h *harness) {
		r := h.call("ComparePackages", args{"system": "DEV", "name": "zsales", "other_system": "QAS"}).
			wantText(" equal, 2 different, 1 only on DEV, 1 only on QAS, 0 failed")
		const want = "CLAS ZCL_SALES_ORDER | different | testclasses +1 -0\nCLAS ZCL_SALES_PRICING | different | main +1 -0\n" +
			"CLAS ZCL_SALES_REBATE | only on DEV\nPROG ZSALES_FIX_CURRENCY | only on QAS\n"
		if !strings.HasPrefix(r.text(), want) {
			t.Errorf("ComparePackages answered:\n%s", r.text())
		}
		h.call("ComparePackages", args{"system": "DEV", "name": "ZSALES", "other_system": "QAS", "include_subpackages": false}).wantText("1 different, 0 only")
		h.call("ComparePackages", args{"system": "DEV", "name": "ZSALES", "other_system": "dev"}).wantError("other_system is DEV too")
		h.call("ComparePackages", args{"system": "DEV", "name": "ZABSENT", "other_system": "QAS"}).wantError("neither on DEV nor on QAS")
	})
}

func TestComparePackagesAccountsForEveryObject(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true, WithQAS: true, Tools: toolkit.Options{MaxOutput: 1000}})
	add := func(system *sim.System, pkg string, names ...string) {
		for _, name := range names {
			must(t, system.AddObject(sim.Object{Type: "PROG", Name: name, Package: pkg, Sources: map[string]string{"main": "REPORT z."}}))
		}
	}
	add(h.dev, "ZP", "ZA", "ZB", "ZC", "ZD", "ZE", "ZF", "ZG")
	add(h.qas, "ZOTHER", "ZA")
	h.add(sim.Object{Type: "TRAN", Name: "ZT", Package: "ZP"})
	h.qas.Inject(sim.Fault{Status: 403, Match: func(_, path string) bool { return strings.Contains(path, "/zg/") }})

	arguments := args{"system": "DEV", "name": "ZP", "other_system": "QAS"}
	h.call("ComparePackages", arguments).
		wantText("DEVC ZP | only on DEV", "TRAN ZT | only on DEV", "PROG ZA | equal | in another package on QAS", "4 objects left", `cursor="PROG:ZD:0"`)
	arguments["cursor"] = "PROG:ZD:0"
	h.call("ComparePackages", arguments).wantText("PROG ZD | only on DEV", "Could not read PROG ZG: QAS", "3 only on DEV", "1 failed").without("ZC", "TRAN")
}

func TestDiffTransportOnTheDemo(t *testing.T) {
	onEachRelease(t, setup{WithQAS: true}, func(_ *testing.T, h *harness) {
		h.call("DiffTransport", args{"system": "DEV", "transport": "devk900003"}).wantText(
			"CLAS ZCL_SALES_PRICING | changed | main +1 -0\nCLAS ZCL_SALES_REBATE | new", "--- CLAS ZCL_SALES_PRICING (00001 DEVK900001)", "+CLASS zcl_sales_rebate")
		h.call("DiffTransport", args{"system": "DEV", "transport": "DEVK900004", "other_system": "QAS"}).wantText(
			"CLAS ZCL_SALES_PRICING | different | main +1 -0\nCLAS ZCL_SALES_REBATE | only on DEV", "--- QAS CLAS ZCL_SALES_PRICING")
		h.call("DiffTransport", args{"system": "DEV", "transport": "DEVK900005"}).wantLines("DEVK900005 holds no objects.")
		h.call("DiffTransport", args{"system": "DEV", "transport": "DEVK999999"}).wantError("DEVK999999")
	})
}

func TestDiffTransportPicksTheVersionsOfItsRequest(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	const module = "FUNC Z_SALES_ORDER_TOTAL"
	entries := []sim.Task{{Entries: []sim.Entry{{Type: "FUGR", Name: "ZSALES_API"}, {Type: "TRAN", Name: "ZT"}, {Type: "PROG", Name: "ZGONE"}}}}
	edit := func(mark string) {
		h.call("EditSource", about(module, replacing("ENDFUNCTION.", "* "+mark+"\nENDFUNCTION."), args{"transport": "DEVK900005"})).wantText("activated")
	}
	first := h.dev.AddRequest(sim.TransportRequest{Status: sim.Released, Tasks: entries}).Number
	edit("one")
	h.dev.AddRequest(sim.TransportRequest{Status: sim.Released, Type: "T", Tasks: entries})
	edit("two")
	h.call("ReleaseTransport", args{"transport": "DEVK900005"}).wantText()
	must(t, h.dev.SetActive("FUNC", "Z_SALES_ORDER_TOTAL", "", "FUNCTION z_sales_order_total.\n* later\nENDFUNCTION.", ""))

	h.call("GetRevisions", about(module)).wantText("\n00003 | ", "transport of copies")
	h.call("DiffTransport", args{"transport": "DEVK900005"}).
		wantText("FUGR ZSALES_API | changed | Z_SALES_ORDER_TOTAL +2 -0\n", "(00001 "+first, "+* one\n+* two").without("later")
	h.call("DiffTransport", args{"transport": first}).wantText("PROG ZGONE | deleted", "Without source to compare: R3TR TRAN ZT").without("* one")
}

func TestDiffTransportShowsANewDictionaryObject(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	for _, label := range []string{"DOMA", "MSAG"} {
		h.call("WriteSource", about(label+" ZKITE", args{"source": kites[label].text, "package": "ZSALES", "transport": "DEVK900005"})).wantText("created")
	}
	h.call("DiffTransport", args{"transport": "DEVK900005"}).wantText("DOMA ZKITE | new", "+type: abap.char(2)", "MSAG ZKITE: SAP lists no version")

	h.call("ReleaseTransport", args{"transport": "DEVK900005"}).wantText()
	h.call("EditSource", about("DOMA ZKITE", replacing("Custom", "Other"), args{"transport": "DEVK900003"})).wantText("activated")
	h.call("DiffTransport", args{"transport": "DEVK900003"}).wantText("DOMA ZKITE: the format of earlier versions").without("abap.char(2)")
}
