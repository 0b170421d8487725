package icf_test

import (
	"context"
	"maps"
	"net/http"
	"testing"
	"time"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/recordings"
	"sap-mcp/internal/sim"
)

var passingFaults = map[string]sim.Fault{
	"cut before": {Cut: sim.CutBefore},
	"cut after":  {Cut: sim.CutAfter},
	"429":        {Status: 429, Header: http.Header{"Retry-After": {"0"}}},
	"502":        {Status: 502, Header: http.Header{"Retry-After": {"Tue, 01 Jan 1980 00:00:01 GMT"}}},
	"503":        {Status: 503},
}

func TestAReadIsRepeatedOnce(t *testing.T) {
	t.Parallel()
	each(t, passingFaults, func(t *testing.T, fault sim.Fault) {
		each(t, map[string]icf.Request{"GET": read, "POST": query}, func(t *testing.T, req icf.Request) {
			system := start(t, sim.Options{})
			client := system.loggedOn(t)
			once := fault
			once.Times = 1
			system.Inject(once)
			do(t, client, req)
			equal(t, "requests", system.Stats().Requests, 2)

			lasting := system.Inject(fault)
			equal(t, "failed", try(t, client, req) != nil, true)
			equal(t, "times sent", lasting.Hits(), 2)
		})
	})
}

func TestAChangeIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	faults := map[string]sim.Fault{
		"500":      {Status: 500},
		"504":      {Status: 504},
		"web page": {Status: 200, Header: html(), Body: "<title>Done</title>"},
	}
	maps.Copy(faults, passingFaults)
	each(t, faults, func(t *testing.T, fault sim.Fault) {
		system := start(t, sim.Options{})
		client := system.loggedOn(t)
		fault.Match = sim.On("", printerPath)
		injected, sent := system.Inject(fault), 0
		for _, method := range []string{"GET", "POST", "PUT", "DELETE"} {
			open := client.NewSession()
			do(t, open, read)
			for _, s := range []sender{client, client.NewSession(), open} {
				do(t, client, read) // net/http itself repeats on a connection that was used before
				sent++
				equal(t, "failed", try(t, s, icf.Request{Method: method, Path: printerPath, Changes: true}) != nil, true)
				equal(t, method+" requests", injected.Hits(), sent)
			}
		}
		must(t, client.Close(t.Context()))
		system.expectOpen(t, 0, 0)
	})
}

func TestSentTellsALostChangeFromALostLogon(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{printerPath: true, coreDiscoveryPath: false} {
		system := start(t, sim.Options{})
		system.Inject(sim.Fault{Match: sim.On("", path), Cut: sim.CutBefore})
		e := as[*icf.NetworkError](t, try(t, connect(t, system.url), change))
		equal(t, "fault", e.Fault, icf.ConnectionCut)
		equal(t, "sent after a cut of "+path, e.Sent, want)
	}
}

func TestALongRetryAfterIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	busy := system.Inject(sim.Fault{Status: 503, Header: http.Header{"Retry-After": {"3600"}}})
	says(t, try(t, connect(t, system.url), read), "overloaded")
	equal(t, "times sent", busy.Hits(), 1)
}

func TestTimeoutAndCancellationAreFinal(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := system.loggedOn(t)
	hanging := system.Inject(sim.Fault{Match: sim.On("POST", ""), Hang: true})

	ctx, cancel := context.WithCancel(t.Context())
	outcome := begin(ctx, client, query)
	<-hanging.Reached()
	cancel()
	err := <-outcome
	is(t, err, context.Canceled)
	equal(t, "fault", as[*icf.NetworkError](t, err).Fault, icf.Cancelled)

	hasty := query
	hasty.Timeout = 20 * time.Millisecond
	err = try(t, client, hasty)
	equal(t, "fault", as[*icf.NetworkError](t, err).Fault, icf.TimedOut)
	says(t, err, "20ms", "`timeout`")
	equal(t, "sent at most once each", hanging.Hits() <= 2, true)
}

func TestARefusedAcceptIsReplacedAndRemembered(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	must(t, system.AddObject(sim.Object{Type: "PROG", Name: "ZA", Package: "$TMP"}))
	must(t, system.AddObject(sim.Object{Type: "PROG", Name: "ZB", Package: "$TMP"}))
	client := system.loggedOn(t)
	for _, name := range []string{"za", "zb"} {
		do(t, client, icf.Request{Path: "/sap/bc/adt/programs/programs/" +
			name, Accept: "application/vnd.sap.adt.programs.programs.v99+xml"})
	}
	equal(t, "requests", system.Stats().Requests, 3)
	equal(t, "first status", system.Requests()[0].Status, 406)
}

func TestTheAcceptedTypeComesFromSAPsAnswer(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		string(recordings.Read(t, "data-preview/wrong-accept-406.xml")): "application/vnd.sap.adt.datapreview.table.v1+xml",
		"Nicht akzeptabel": "*/*",
	} {
		system := start(t, sim.Options{})
		client := system.loggedOn(t)
		system.Inject(sim.Fault{Status: 406, Body: body})
		err := try(t, client, icf.Request{Path: graphPath, Accept: "application/xml"})
		equal(t, "status", as[*icf.SAPError](t, err).Status, 406)
		equal(t, "requests", system.Stats().Requests, 2)
		equal(t, "Accept", system.Requests()[1].Header.Get("Accept"), want)
	}
}

func TestARefusedContentTypeIsReplacedAndRemembered(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := system.loggedOn(t)
	check := icf.Request{
		Method: "POST", Path: "/sap/bc/adt/checkruns", Query: map[string][]string{"reporters": {"abapCheckRun"}},
		ContentType: "application/xml", Body: []byte(`<chkrun:checkObjectList xmlns:chkrun="http://www.sap.com/adt/checkrun"/>`),
	}
	do(t, client, check)
	do(t, client, check)
	requests := system.Requests()
	equal(t, "requests", len(requests), 3)
	equal(t, "first status", requests[0].Status, 415)
	equal(t, "Content-Type", requests[2].Header.Get("Content-Type"), "application/*")
	equal(t, "body", requests[1].Body, string(check.Body))
}

func TestARememberedTypeIsDroppedWhenSAPWantsTheOriginal(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := system.loggedOn(t)
	req := icf.Request{Path: graphPath, Accept: "application/xml"}
	system.Inject(sim.Fault{Times: 1, Status: 406, Body: "Accepted content types: application/vnd.other+xml"})
	system.Inject(sim.Fault{Nth: 2, Status: 200})
	for range 3 {
		do(t, client, req)
	}
	equal(t, "requests", system.Stats().Requests, 2+2+1)
}
