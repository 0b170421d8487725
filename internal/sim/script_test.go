package sim_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/demo"
)

// logOnToDemo returns a client of the demo's DEV.
func logOnToDemo(t *testing.T, options sim.Options) *client {
	t.Helper()
	system, err := demo.DEV(options)
	must(t, err)
	server := httptest.NewServer(system)
	t.Cleanup(func() {
		must(t, system.Close())
		server.Close()
	})
	return (&client{t: t, system: system, server: server, password: sim.DefaultPassword}).another()
}

// another logs on to the same system again.
func (c *client) another() *client {
	other := *c
	other.http = &http.Client{Transport: c.server.Client().Transport}
	other.forgetCookies()
	other.token = other.get("compatibility/graph", "X-CSRF-Token", "fetch").header.Get("X-CSRF-Token")
	return &other
}

func objectSets(uri string) string {
	return `<adtcore:objectSets xmlns:adtcore="http://www.sap.com/adt/core"><objectSet kind="inclusive"><adtcore:objectReferences>` +
		`<adtcore:objectReference adtcore:uri="` + uri + `"/></adtcore:objectReferences></objectSet></adtcore:objectSets>`
}

func (c *client) runTests(uri, risk, coverage string) response {
	return c.post("abapunit/testruns", "application/xml", `<aunit:runConfiguration xmlns:aunit="http://www.sap.com/adt/aunit">`+
		`<external><coverage active="`+coverage+`"/></external><options><testRiskLevels `+risk+`="true"/><testDurations short="true"/></options>`+
		objectSets(uri)+`</aunit:runConfiguration>`)
}

func TestClassRunSaysWhatItCannotRun(t *testing.T) {
	c := logOnToDemo(t, sim.Options{})
	c.expect(c.post("oo/classrun/zcl_absent", "", ""), http.StatusOK, "Object ZCL_ABSENT of type CLAS does not exist.")
	c.expect(c.post("oo/classrun/zcl_sales_order", "", ""), http.StatusOK, "Error: Class does not implement")

	source, _ := c.system.Source("CLAS", "ZCL_SALES_RUN_QUOTE", "", sim.Active)
	must(t, c.system.SetDraft("CLAS", "ZCL_SALES_RUN_QUOTE", "", strings.Replace(source, "1001", "1002", 1), ""))
	c.expect(c.post("oo/classrun/zcl_sales_run_quote", "", ""), http.StatusOK, "Order 1001: 3819.76 EUR")
	must(t, c.system.AddObject(sim.Object{Type: "CLAS", Name: "ZCL_COPY", Sources: map[string]string{
		"main": strings.ReplaceAll(source, "zcl_sales_run_quote", "zcl_copy"),
	}}))
	c.expect(c.post("oo/classrun/zcl_copy", "", ""), http.StatusUnprocessableEntity, "does not interpret ABAP", "ZCL_COPY")
}

func TestARunThatFailsWritesItsDump(t *testing.T) {
	c := logOnToDemo(t, sim.Options{})
	dumps := func() int { return strings.Count(c.get("runtime/dumps").body, "<atom:entry") }
	before := dumps()
	c.expect(c.post("oo/classrun/zcl_sales_run_freight", "", ""), http.StatusInternalServerError, `<span id="msgText">Division by zero`, "Server time:")
	equal(t, "new dumps", dumps()-before, 1)
}

func TestUnitTestsFollowRiskLevelsAndMeasureCoverage(t *testing.T) {
	c := logOnToDemo(t, sim.Options{OnlyHarmlessTests: true})
	c.expect(c.runTests(pricingURI, "dangerous", "false"), http.StatusOK, "noTestClasses")

	_, rest, _ := strings.Cut(c.runTests(pricingURI, "harmless", "true").body, `<coverage adtcore:uri="`)
	measurement, _, _ := strings.Cut(rest, `"`)
	c.expect(c.get(measurement), http.StatusMethodNotAllowed)
	// Of six procedures, the tests leave out FOR_CUSTOMER with its three statements.
	c.expect(c.post(measurement, "application/xml", `<cov:query xmlns:cov="http://www.sap.com/adt/cov">`+objectSets(pricingURI)+`</cov:query>`),
		http.StatusOK, `type="procedure" total="6" executed="5"`, `type="statement" total="23" executed="20"`)

	must(t, c.system.AddObject(sim.Object{Type: "PROG", Name: "ZRISKY", Sources: map[string]string{
		"main": "REPORT zrisky. CLASS ltc DEFINITION FOR TESTING RISK LEVEL DANGEROUS. PRIVATE SECTION. METHODS a FOR TESTING. ENDCLASS.",
	}}))
	c.expect(c.runTests("/sap/bc/adt/programs/programs/zrisky", "dangerous", "false"), http.StatusOK, "exceeds upper limit", "!<testMethod")
}
