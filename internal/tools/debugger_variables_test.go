package tools_test

import (
	"slices"
	"strings"
	"testing"
)

func TestVariablesOpenByOneLevel(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	h.variables().wantText("frame 1: CLAS ZCL_SALES_ORDER line 72", "ME = {O:", "  MT_ITEMS = table of 3 rows",
		"Parameters:\n  RT_PRICES = table of 0 rows", "Locals:\n  LS_ITEM = structure (ZSALES_ITEM)")

	h.dev.ResetStats()
	h.variables("mt_items", "ls_item", "mo_pricing", "sy-subrc", "mt_items[2]-price", "me->ms_header-currency", "<none>&").wantText(
		`  [3] CLIENT="100" ORDER_ID="0000001001" POSNR="000030" MATERIAL="CABLE-TRAY" QUANTITY=120 PRICE=12.50`,
		`  MATERIAL = "DESK-OAK"`, "  MV_CUSTOMER_DISCOUNT = 3.0", "SY-SUBRC = 0", "MT_ITEMS[2]-PRICE = 149.00",
		`ME->MS_HEADER-CURRENCY = "EUR"`, "Note: not known at CLAS ZCL_SALES_ORDER line 72 (method PRICE_ITEMS): <NONE>&")
	if requests := h.dev.Stats().Requests; requests > 3 {
		t.Errorf("it took %d requests: %v", requests, h.debuggerMethods())
	}
	h.variables("mt_items[4]").wantError("not known", "MT_ITEMS[4]")
	h.variables("ls_price", "ls_price").wantText("NET = 0.00")
	h.variables(slices.Repeat([]string{"a"}, 51)...).wantError("at most 50")
}

func TestVariablesFollowTheFrame(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{})
	h.stopInPricingLoop()
	in := func(frame int, name string) result {
		return h.call("DebuggerGetVariables", args{"frame": frame, "names": name})
	}
	in(3, "lo_order").wantText("frame 3", "MS_HEADER = structure")
	in(3, "lx_error").wantText("LX_ERROR = {O:INITIAL} (ZCX_SALES_ERROR)")
	in(3, "ls_item").wantError("not known at CLAS ZCL_SALES_RUN_QUOTE line 15")
	in(1, "ls_item").wantText("DESK-OAK")
	in(2, "lt_prices").wantText("table of 0 rows")
	h.step("into").wantText()
	in(2, "ls_item").wantText("DESK-OAK")
	in(99, "ls_item").wantError("no frame 99")
}

func TestVariablesComeInPages(t *testing.T) {
	t.Parallel()
	h := startDebugging(t, setup{Empty: true})
	h.addWaitingClass()
	h.listenAt(inWaitingClass(8))
	h.call("RunClass", waitingClass).wantText("stopped at")
	page := func(offset, rows int, names ...string) result {
		return h.call("DebuggerGetVariables", args{"names": names, "offset": offset, "max_rows": rows})
	}
	h.variables("lt_numbers").wantText("1-20 of 1200, go on with offset=20", "  [20] -19").without("[21]")
	page(1198, 500, "lt_numbers").wantLines("LT_NUMBERS = table of 1200 rows (TY_NUMBERS); 1199-1200 of 1200", "  [1199] -1198", "  [1200] -1199")
	page(1200, 1, "lt_numbers").wantText("offset 1200 is past")
	page(0, 500, "lt_numbers", "lt_numbers[]").wantText("LT_NUMBERS[] = table", "[500] -499")
	page(0, 501).wantError("limit of 500")
	page(0, 1).wantText("Locals: 1 of 2, go on with offset=1", "LV_TEXT").without("LT_NUMBERS")
	page(1, 1).wantText("Locals: 2 of 2", "LT_NUMBERS").without("LV_TEXT")

	h.variables().wantText(`LV_TEXT = "two\nlines <&> ää`, "name it for all 314 characters")
	h.variables("lv_text").wantText(strings.Repeat("ä", 200)).without("name it")
	h.step("terminate").wantText()
}
