package tools_test

import (
	"net/http"
	"testing"

	"sap-mcp/internal/sim"
)

func TestDefinitionIsResolved(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		find := func(symbol, include string, line int) result {
			return h.call("FindDefinition", args{"object_type": "CLAS", "name": pricing, "symbol": symbol, "include": include, "line": line})
		}
		find("UNIT_COST", "", 0).wantLines("private method UNIT_COST",
			"  importing IV_NET TYPE ZIF_SALES_PRICING=>TY_AMOUNT", "  importing IV_QUANTITY TYPE I",
			"  returning RV_COST TYPE ZIF_SALES_PRICING=>TY_AMOUNT", "Defined in CLAS ZCL_SALES_PRICING line 24",
			"(resolved at CLAS ZCL_SALES_PRICING line 24)")
		find("unit_cost", "", 66).wantText("method UNIT_COST", "Defined in CLAS ZCL_SALES_PRICING line 24", "line 66)")
		find("zif_sales_pricing", "", 0).wantText("INTF ZIF_SALES_PRICING", "PRICE_ITEM")
		find("net_for", "testclasses", 0).wantText("NET_FOR", "resolved at CLAS ZCL_SALES_PRICING testclasses line")
		find("lv_percent", "", 2).wantError("is not on line 2", "it is on 52, 56")
		find("endmethod", "", 0).wantError("could not resolve", "keyword")
		h.call("FindDefinition", args{"object_type": "CLAS", "name": "ZCL_SALES_ORDER", "symbol": "zcl_sales_pricing=>for_customer"}).
			wantText("public static method FOR_CUSTOMER")
	})
}

func TestSymbolIsFoundInTheDraftOutsideCommentsAndLiterals(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	must(t, h.dev.SetDraft("PROG", "ZPG_DEMO", "", "REPORT zpg_demo.\n* t001 remark\nWRITE 't001'. \" t001\nDATA t001_copy TYPE i.\nDATA größe TYPE t001.\n", ""))
	h.call("FindDefinition", args{"object_type": "PROG", "name": "ZPG_DEMO", "symbol": "t001"}).wantText("TABL T001", "line 5)")
	h.call("FindDefinition", args{"object_type": "PROG", "name": "ZPG_DEMO", "symbol": "remark"}).wantError("outside comments and literals")
}

func TestReferencesListDirectUsesWithTheirLines(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("FindReferences", args{"object_type": "CLAS", "name": pricing}).wantLines(
			"CLAS ZCL_SALES_PRICING is used directly in 2 places",
			"CLAS ZCL_SALES_ORDER method LOAD | ZSALES",
			"  line 60: DATA(lo_pricing) = zcl_sales_pricing=>for_customer( ls_header-customer_id ).",
			"CLAS ZCL_SALES_RUN_FREIGHT method IF_OO_ADT_CLASSRUN~MAIN | ZSALES",
			"  line 14: DATA(lo_pricing) = zcl_sales_pricing=>for_customer( '0000000001' ).")
		h.call("FindReferences", args{"object_type": "CLAS", "name": pricing, "max_results": 1}).
			wantText("in 2 places", "method LOAD", "1 more. Go on with cursor=1-").without("RUN_FREIGHT")
		h.call("FindReferences", args{"object_type": "PROG", "name": "ZTAX_SCRATCH"}).wantText("in 0 places", "dynamic calls", "GrepPackages")
		h.call("FindReferences", args{"object_type": "CLAS", "name": "ZCL_NONE"}).wantError("CLAS ZCL_NONE does not exist")
	})
}

func TestReferencesOfASymbol(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("FindReferences", args{"object_type": "CLAS", "name": pricing, "symbol": "unit_cost"}).
			wantText("UNIT_COST of CLAS ZCL_SALES_PRICING is used directly in 1 place", "method ZIF_SALES_PRICING~PRICE_ITEM", "= unit_cost( ")
		h.call("FindReferences", args{"object_type": "CLAS", "name": pricing, "line": 24}).
			wantText("CLAS ZCL_SALES_PRICING is used directly in 2 places", "line was ignored")
	})
}

func TestReferencesWithoutTheirLinesSaySo(t *testing.T) {
	t.Parallel()
	h := start(t, setup{})
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/usageSnippets"), Status: http.StatusInternalServerError})
	h.call("FindReferences", args{"object_type": "CLAS", "name": pricing}).wantText("in 2 places", "method LOAD", "lines of the uses could not be read")
}

func TestUsersOfTheSameNameKeepTheirOwnLines(t *testing.T) {
	t.Parallel()
	start(t, setup{}).call("FindReferences", args{"object_type": "TABL", "name": "ZSALES_ORDER"}).wantText(
		"\nBDEF ZI_SALES_ORDER | ZSALES_SERVICE\n  line 4: persistent table zsales_order\n  line 11: mapping for zsales_order\nCLAS ",
		"\nDDLS ZI_SALES_ORDER | ZSALES_SERVICE\n  line 5: as select from zsales_order\nDDLS ZI_SALES_REVENUE ")
}
