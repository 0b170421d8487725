package sim_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"sap-mcp/internal/sim"
)

// importPrograms creates, locks, saves and activates programs on one request, and then reads the request.
func importPrograms(c *client, request string, count int) {
	const stateful = "X-sap-adt-sessiontype"
	for i := range count {
		name := fmt.Sprintf("zimport_%d", i)
		uri := "/sap/bc/adt/programs/programs/" + name
		c.expect(c.post("programs/programs?corrNr="+request, "application/*",
			`<p:abapProgram xmlns:p="http://www.sap.com/adt/programs/programs" xmlns:a="http://www.sap.com/adt/core" a:name="`+name+`">`+
				`<a:packageRef a:name="ZPKG"/></p:abapProgram>`), http.StatusOK)
		locked := c.post(uri+"?_action=LOCK&accessMode=MODIFY", "", "", stateful, "stateful")
		c.expect(locked, http.StatusOK, request)
		handle := lockHandle.FindStringSubmatch(locked.body)[1]
		saved, err := c.try(http.MethodPut, uri+"/source/main?corrNr="+request+"&lockHandle="+handle, "REPORT "+name+".",
			"Content-Type", "text/plain", stateful, "stateful")
		must(c.t, err)
		c.expect(saved, http.StatusOK)
		c.post(uri+"?_action=UNLOCK&lockHandle="+handle, "", "", stateful, "stateful")
		c.expect(c.post("activation?method=activate", "application/xml",
			`<a:objectReferences xmlns:a="http://www.sap.com/adt/core"><a:objectReference a:uri="`+uri+`"/></a:objectReferences>`),
			http.StatusOK, `activationExecuted="true"`)
	}
	c.expect(c.get("cts/transportrequests/"+request), http.StatusOK, fmt.Sprintf(`tm:name="ZIMPORT_%d"`, count-1))
}

var lockHandle = regexp.MustCompile(`<LOCK_HANDLE>(\w+)`)

// BenchmarkImportOnARequest should report the same time per program for each size.
func BenchmarkImportOnARequest(b *testing.B) {
	for _, count := range []int{125, 500, 2000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				c := logOn(b, sim.Options{})
				importPrograms(c, c.system.AddRequest(sim.TransportRequest{}).Number, count)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/program")
		})
	}
}

func TestARequestListsEachObjectOnce(t *testing.T) {
	c := logOn(t, sim.Options{})
	number := c.system.AddRequest(sim.TransportRequest{}).Number
	importPrograms(c, number, 3)
	request, _ := c.system.TransportRequest(number)
	equal(t, "entries", len(request.Tasks[0].Entries), 3)
}
