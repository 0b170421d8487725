package tools_test

import (
	"testing"

	"sap-mcp/internal/sim"
)

func TestSearchFindsByNameTypeAndPackage(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		described := func(text string) string { // 7.50 tells no descriptions
			if h.dev.Options().Release == sim.Release750 {
				return ""
			}
			return " | " + text
		}
		h.call("SearchObject", args{"query": "zcl_sales_re*"}).wantLines("CLAS ZCL_SALES_REBATE | ZSALES_PRICING" + described("Year-end rebate"))
		h.call("SearchObject", args{"query": "z*total", "object_type": "func"}).
			wantLines("FUNC Z_SALES_ORDER_TOTAL in group ZSALES_API | ZSALES" + described("Net total of an order"))
		h.call("SearchObject", args{"query": "zsales_item*", "object_type": "PROG"}).wantText("PROG ZSALES_ITEM_LIST |").without("INCL", "TABL")
		h.call("SearchObject", args{"query": "zsales_item*", "object_type": "INCL"}).wantText("INCL ZSALES_ITEM_LIST_F01").without("PROG", "TABL")
		h.call("SearchObject", args{"query": "zcl*", "package": "zsales_pricing"}).wantText(pricing, "ZCL_SALES_REBATE").without("ZCL_SALES_ORDER")
		h.call("SearchObject", args{"query": "zcl_sales"}).wantText(`No object matches "zcl_sales"`, "Add *")
		h.call("SearchObject", args{"query": "z*&maxResults=1#%"}).wantText(`No object matches "z*&maxResults=1#%"`)
	})
}

func TestCutSearchSaysSo(t *testing.T) {
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("SearchObject", args{"query": "zcl_sales_r*", "max_results": 2}).wantText("Cut after 2 objects", "max_results").without("RUN_QUOTE")
		h.call("SearchObject", args{"query": "zcl_sales_r*", "max_results": 3}).wantText("RUN_QUOTE").without("Cut")
	})
}
