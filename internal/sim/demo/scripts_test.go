package demo

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

// post logs on and sends one request.
func post(t *testing.T, system *sim.System, path, contentType, body string) *httptest.ResponseRecorder {
	t.Helper()
	options := system.Options()
	logon := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/sap/bc/adt/core/discovery", nil)
	logon.SetBasicAuth(options.User, options.Password)
	logon.Header.Set("Accept", "*/*")
	logon.Header.Set("X-Csrf-Token", "fetch")
	session := httptest.NewRecorder()
	system.ServeHTTP(session, logon)

	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/sap/bc/adt/"+path, strings.NewReader(body))
	request.Header = http.Header{
		"Accept": {"*/*"}, "Content-Type": {contentType}, "X-Csrf-Token": session.Header().Values("X-Csrf-Token"),
	}
	for _, cookie := range session.Result().Cookies() {
		request.AddCookie(cookie)
	}
	reply := httptest.NewRecorder()
	system.ServeHTTP(reply, request)
	return reply
}

func expectRun(t *testing.T, system *sim.System, class string, status int, text string) {
	t.Helper()
	if reply := post(t, system, "oo/classrun/"+class, "", ""); reply.Code != status || !strings.Contains(reply.Body.String(), text) {
		t.Errorf("%s: got %d %s, want %d and %q", class, reply.Code, reply.Body, status, text)
	}
}

func runTests(t *testing.T, system *sim.System, uri string) string {
	t.Helper()
	return post(t, system, "abapunit/testruns", "application/xml", `<runConfiguration><options><testRiskLevels harmless="true"/>`+
		`<testDurations short="true"/></options><objectSets><objectSet><objectReferences><objectReference uri="/sap/bc/adt/`+uri+
		`"/></objectReferences></objectSet></objectSets></runConfiguration>`).Body.String()
}

// editPricing changes the active text of one source of ZCL_SALES_PRICING.
func editPricing(t *testing.T, system *sim.System, include, old, replacement string) {
	t.Helper()
	sources := map[string]string{}
	for _, name := range []string{"main", "definitions", "implementations", "testclasses"} {
		sources[name], _ = system.Source("CLAS", "ZCL_SALES_PRICING", name, sim.Active)
	}
	sources[include] = strings.Replace(sources[include], old, replacement, 1)
	if err := system.AddObject(sim.Object{Type: "CLAS", Name: "ZCL_SALES_PRICING", Package: "ZSALES_PRICING", Sources: sources}); err != nil {
		t.Fatal(err)
	}
}

func TestTheDumpHasOneFixThatRuns(t *testing.T) {
	dev := start(t, DEV, sim.Options{})
	expectRun(t, dev, "zcl_sales_run_freight", http.StatusInternalServerError, "Division by zero")
	const division = "rv_cost = iv_net / iv_quantity."
	editPricing(t, dev, "main", division, "\" freight alone\n    if IV_QUANTITY <> 0.\n      "+division+"\n    endif.")
	expectRun(t, dev, "zcl_sales_run_freight", http.StatusOK, "REDELIVERY: 18.50 EUR\n")
	expectRun(t, dev, "zcl_sales_run_quote", http.StatusOK, "Order 1001: 3819.76 EUR\n")

	editPricing(t, dev, "main", "VALUE 15", "VALUE 20")
	expectRun(t, dev, "zcl_sales_run_freight", http.StatusUnprocessableEntity, "with this change: the division in UNIT_COST")
}

func TestOneTestFailsUntilItIsFixed(t *testing.T) {
	for _, system := range []*sim.System{start(t, DEV, sim.Options{}), start(t, QAS, sim.Options{})} {
		result := runTests(t, system, "packages/zsales")
		if strings.Count(result, "<testMethod ") != 6 || strings.Count(result, "<alert ") != 1 || !strings.Contains(result, "Expected [900] Actual [950.00]") {
			t.Errorf("before the fix: %s", result)
		}
		editPricing(t, system, "implementations", "> 100", ">= 100")
		result = runTests(t, system, "packages/zsales")
		if strings.Count(result, "<testMethod ") != 6 || strings.Contains(result, "<alert") {
			t.Errorf("after the fix: %s", result)
		}
	}
}

func TestScriptsComputeTheAmountsThatTheOrdersHold(t *testing.T) {
	dev := start(t, DEV, sim.Options{})
	amounts := strings.Split(firstColumn(t, dev, "SELECT net_amount FROM zsales_order ORDER BY order_id"), "|")
	for i, id := range strings.Split(firstColumn(t, dev, "SELECT order_id FROM zsales_order ORDER BY order_id"), "|") {
		if got, err := dev.CallFunction("", "Z_SALES_ORDER_TOTAL", id); err != nil || got["EV_TOTAL"]+" " != amounts[i] {
			t.Errorf("order %s: got %v, %v; want %s", id, got, err, amounts[i])
		}
	}
}

func TestAnOrderIsCancelledOnce(t *testing.T) {
	dev := start(t, DEV, sim.Options{})
	if _, err := dev.CallFunction("", "Z_SALES_ORDER_CANCEL", "1001"); err != nil {
		t.Fatal(err)
	}
	if _, err := dev.CallFunction("", "Z_SALES_ORDER_CANCEL", "1001"); err == nil || err.Error() != "REFUSED: Only an open order can be cancelled" {
		t.Errorf("the second time: %v", err)
	}
}
