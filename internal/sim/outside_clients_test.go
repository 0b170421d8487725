package sim_test

import (
	"net/http"
	"path"
	"testing"

	"sap-mcp/internal/sim"
)

// These tests cover what other ADT clients send and sap-mcp does not.

func media(name string) string { return "application/vnd.sap.adt." + name + "+xml" }

func TestEmptyElementsCloseThemselves(t *testing.T) {
	c := logOn(t, sim.Options{})
	c.expect(c.get("oo/classes/zcl_missing"), http.StatusNotFound, `<namespace id="com.sap.adt"/><type id="ExceptionResourceNotFound"/>`)
}

func TestUsageScope(t *testing.T) {
	c := logOn(t, sim.Options{})
	const address = "repository/informationsystem/usageReferences/scope?uri="
	const body = `<u:usageScopeRequest xmlns:u="http://www.sap.com/adt/ris/usageReferences"><u:affectedObjects/></u:usageScopeRequest>`
	request := media("repository.usagereferences.scope.request.v1")
	c.expect(c.post(address+classURI, request, body), http.StatusOK, "usageScopeResult", `displayName="ZCL_PROBE (Class)" globalType="CLAS/OC"`)
	c.expect(c.post(address+classURI+"_missing", request, body), http.StatusNotFound)
	c.expect(c.post(address+classURI, request, "<other/>"), http.StatusBadRequest)
	c.expect(c.post(address+classURI, "application/xml", body), http.StatusUnsupportedMediaType)
}

func (c *client) deleteUnlocked(uri, request string) response {
	c.t.Helper()
	return c.post("deletion/delete", media("deletion.request.v1"),
		`<d:deletionRequest xmlns:d="http://www.sap.com/adt/deletion" xmlns:a="http://www.sap.com/adt/core">`+
			`<d:object a:uri="`+uri+`"><d:transportNumber>`+request+`</d:transportNumber></d:object></d:deletionRequest>`)
}

func TestDeletionWithoutALock(t *testing.T) {
	c := logOn(t, sim.Options{})
	request := c.system.AddRequest(sim.TransportRequest{}).Number
	release := c.system.LockAs("", "PROG", "ZREPORT")
	c.expect(c.deleteUnlocked(reportURI, request), http.StatusOK, `isDeleted="false"`, `del:type="E"`, "currently editing")
	release()
	c.expect(c.deleteUnlocked(reportURI, "DEVK999999"), http.StatusOK, `isDeleted="false"`, "DEVK999999 does not exist")
	c.expect(c.deleteUnlocked("/sap/bc/adt/packages/zpkg", request), http.StatusOK, `isDeleted="false"`, "still contains objects")
	c.expect(c.deleteUnlocked("/nowhere", request), http.StatusOK, `isDeleted="false"`, "!adtcore:name")
	equal(t, "exists after the refusals", c.system.Exists("PROG", "ZREPORT"), true)

	c.expect(c.deleteUnlocked(reportURI, request), http.StatusOK, `isDeleted="true"`, `adtcore:name="ZREPORT"`)
	equal(t, "exists", c.system.Exists("PROG", "ZREPORT"), false)
	c.expect(c.get("cts/transportrequests/"+request), http.StatusOK, `tm:name="ZREPORT"`)

	old := logOn(t, sim.Options{Release: sim.Release750})
	old.expect(old.deleteUnlocked(reportURI, ""), http.StatusNotFound)
}

func TestNewRequestAsPlainText(t *testing.T) {
	c := logOn(t, sim.Options{})
	body := func(target string) string {
		return `<tm:root xmlns:tm="http://www.sap.com/cts/adt/tm" tm:useraction="newrequest">` +
			`<tm:request tm:desc="Probe" tm:type="K" tm:target="` + target + `"/></tm:root>`
	}
	c.expect(c.post("cts/transportrequests", "text/plain", body("LOCAL")), http.StatusCreated, `tm:number="DEVK900001"`)
	c.expect(c.post("cts/transportrequests", "text/plain", body("XYZ")), http.StatusBadRequest, "does not exist")
	c.expect(c.post("cts/transportrequests", "text/html", body("LOCAL")), http.StatusUnsupportedMediaType)
}

func TestPreauditHasItsOwnMediaType(t *testing.T) {
	c := logOn(t, sim.Options{})
	must(t, c.system.SetDraft("CLAS", "ZCL_PROBE", "main", probeSource+"\n", ""))
	must(t, c.system.SetDraft("CLAS", "ZCL_PROBE", "macros", "* none\n", ""))
	r := c.post("activation?method=activate&preauditRequested=true", "application/xml",
		`<a:objectReferences xmlns:a="http://www.sap.com/adt/core"><a:objectReference a:uri="`+classURI+`"/></a:objectReferences>`,
		"Accept", "application/xml")
	c.expect(r, http.StatusOK, "ioc:inactiveObjects")
	equal(t, "type", r.header.Get("Content-Type"), media("inactivectsobjects.v1")+"; charset=utf-8")
}

func TestPreviewByNameNeedsATypeOnlyForABody(t *testing.T) {
	c := logOn(t, sim.Options{})
	const address = "datapreview/ddic?rowNumber=5&ddicEntityName=ZTAB"
	c.expect(c.post(address, "", ""), http.StatusOK, ">one<")
	c.expect(c.post(address, "", "SELECT * FROM ztab"), http.StatusUnsupportedMediaType)
	c.expect(c.post("datapreview/freestyle", "", ""), http.StatusUnsupportedMediaType)
}

func TestAsynchronousUnitRun(t *testing.T) {
	c := logOn(t, sim.Options{})
	must(t, c.system.SetActive("CLAS", "ZCL_PROBE", "testclasses", `CLASS ltc_probe DEFINITION FOR TESTING RISK LEVEL HARMLESS.
  PRIVATE SECTION.
    METHODS passes FOR TESTING.
ENDCLASS.
CLASS ltc_probe IMPLEMENTATION.
  METHOD passes.
  ENDMETHOD.
ENDCLASS.
`, ""))
	must(t, c.system.AddScript(sim.Script{
		Type: "CLAS", Name: "ZCL_PROBE", Include: "testclasses", Routines: map[string]sim.Routine{"LTC_PROBE=>PASSES": func(*sim.Frame) {}},
	}))
	const class = `<o:object type="CLAS" name="ZCL_PROBE"/>`
	for _, run := range []struct{ risk, objects, want string }{
		{"harmless", class, `adtcore:name="PASSES"`},
		{"harmless", `<o:property key="package" value="ZPKG"/>`, `adtcore:name="PASSES"`},
		{"critical", class, "noTestClasses"},
	} {
		started := c.post("abapunit/runs", media("api.abapunit.run.v2"),
			`<u:run xmlns:u="http://www.sap.com/adt/api/aunit" xmlns:o="http://www.sap.com/api/osl">`+
				`<u:options><u:riskLevel `+run.risk+`="true"/><u:duration short="true"/></u:options>`+
				`<o:objectSet>`+run.objects+`</o:objectSet></u:run>`)
		c.expect(started, http.StatusCreated)
		status := started.header.Get("Location")
		results := "/sap/bc/adt/abapunit/results/" + path.Base(status)
		c.expect(c.get(status), http.StatusOK, `status="FINISHED"`, `href="`+results+`"`)
		c.expect(c.get(results), http.StatusOK, run.want)
	}
	c.expect(c.get("abapunit/results/0"), http.StatusNotFound)
}
