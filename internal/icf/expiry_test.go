package icf_test

import (
	"errors"
	"net/http"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/sim"
)

const (
	coreDiscoveryPath = "/sap/bc/adt/core/discovery"
	discoveryPath     = "/sap/bc/adt/discovery"
)

var expiries = map[string]sim.Options{
	"401":        {},
	"logon form": {LogonPageAfterExpiry: true},
	"old system": {Release: sim.Release750, NoCoreDiscovery: true, StaleTokenAs401: true},
}

func TestExpiryCostsACrowdOneLogon(t *testing.T) {
	t.Parallel()
	each(t, expiries, func(t *testing.T, options sim.Options) {
		system := start(t, options)
		client := system.loggedOn(t)
		for round := 1; round <= 2; round++ {
			system.ExpireSessions()
			must(t, errors.Join(rush(t, client)...))
			equal(t, "logons", system.Stats().Logons, round)
		}
		equal(t, "failed logons", system.Stats().FailedLogons, 0)
		must(t, client.Close(t.Context()))
		system.expectOpen(t, 0, 0)
	})
}

// deadSessions are the replies with which SAP turns a session away unheard.
var deadSessions = map[string]sim.Fault{
	"401":         {Status: 401},
	"redirect":    {Status: 302, Header: http.Header{"Location": {"/sap/public/logon"}}},
	"logon form":  {Status: 200, Header: html(), Body: `<form name="sap-system-login"></form>`},
	"logon error": {Status: 403, Header: html(), Body: `<title>Logon Error Message</title>`},
	"400 header":  {Status: 400, Header: http.Header{"X-Sap-Icm-Err-Id": {"ICMENOSESSION"}}},
	"400 text":    {Status: 400, Body: "Session no longer exists"},
}

func TestADeadSessionIsReplacedOnce(t *testing.T) {
	t.Parallel()
	each(t, deadSessions, func(t *testing.T, fault sim.Fault) {
		each(t, kinds, func(t *testing.T, req icf.Request) {
			system := start(t, sim.Options{})
			client := system.loggedOn(t)
			once := fault
			once.Expire, once.Times = true, 1
			system.Inject(once)
			do(t, client, req)
			equal(t, "times sent", len(system.sent(req.Path)), 2)
			equal(t, "logons", system.Stats().Logons, 1)
			system.expectOpen(t, 1, 0)
		})
	})
}

func TestAFreshSessionThatIsTurnedAwayEndsTheCall(t *testing.T) {
	t.Parallel()
	each(t, deadSessions, func(t *testing.T, fault sim.Fault) {
		system := start(t, sim.Options{})
		client := system.loggedOn(t)
		fault.Match = sim.On("POST", printerPath)
		always := system.Inject(fault)
		says(t, try(t, client, change), "session")
		equal(t, "times sent", always.Hits(), 2)
		system.expectOpen(t, 0, 0)
		do(t, client, read) // the password was not at fault
	})
}

// spoilToken hands the client a token that SAP will refuse.
func spoilToken(t *testing.T, system sap, client *icf.Client) {
	t.Helper()
	system.Inject(sim.Fault{Times: 1, Status: 200, Header: http.Header{"X-Csrf-Token": {"stale=="}}})
	do(t, client, read)
	system.ResetStats()
}

func TestAStaleTokenIsReplaced(t *testing.T) {
	t.Parallel()
	for logons, as401 := range []bool{false, true} {
		system := start(t, sim.Options{StaleTokenAs401: as401})
		client := system.loggedOn(t)
		spoilToken(t, system, client)
		must(t, errors.Join(rush(t, client)...))
		equal(t, "logons", system.Stats().Logons, logons)
		system.expectOpen(t, 1, 0)
	}
}

func TestOnlyARefusedTokenRepeatsA403(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]int{"Required": 2, "": 1} {
		system := start(t, sim.Options{})
		client := system.loggedOn(t)
		refusal := system.Inject(sim.Fault{Match: sim.On("POST", ""), Status: 403, Header: http.Header{"X-Csrf-Token": {header}}})
		equal(t, "status", as[*icf.SAPError](t, try(t, client, change)).Status, 403)
		equal(t, "times sent", refusal.Hits(), want)
		for _, r := range system.sent(printerPath) {
			equal(t, "length of the token", len(r.Header.Get("X-Csrf-Token")), 24)
		}
	}
}

func TestTheTokenComesFromDiscoveryIfNeedBe(t *testing.T) {
	t.Parallel()
	each(t, map[string]int{"missing": 404, "silent": 200}, func(t *testing.T, status int) {
		system := start(t, sim.Options{})
		core := system.Inject(sim.Fault{Match: sim.On("", coreDiscoveryPath), Status: status})
		client := connect(t, system.url)
		do(t, client, change)
		system.ExpireSessions()
		do(t, client, change)
		equal(t, "tries of core/discovery", core.Hits(), 1)
		equal(t, "tries of discovery", len(system.sent(discoveryPath)), 2)
	})
}

func TestWithoutATokenNoChangeIsSent(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url)
	silent := system.Inject(sim.Fault{Match: sim.On("GET", "discovery"), Status: 200})
	equal(t, "reason", as[*icf.LogonError](t, try(t, client, change)).Reason, icf.NoToken)
	silent.Release()

	system.Inject(sim.Fault{Match: sim.On("GET", "discovery"), Status: 403, Body: "No authorisation"})
	says(t, try(t, client, change), "No authorisation", "SU53")
	equal(t, "changes sent", len(system.sent(printerPath)), 0)
}

func TestCookiesGoBackUnchangedWithOneValueEach(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url)
	for _, cookies := range [][]string{
		{"SAP_SESSIONID_DEV_100=old; path=/sap", "sap-usercontext=sap-client=100", `route="a"`, "gone=1"},
		{"SAP_SESSIONID_DEV_100=new%3d; path=/", "gone=1; expires=Tue, 01-Jan-1980 00:00:01 GMT", "sap-contextid=stray"},
		nil,
	} {
		system.Inject(sim.Fault{Times: 1, Status: 404, Header: http.Header{"Set-Cookie": cookies}})
		equal(t, "status", as[*icf.SAPError](t, try(t, client, read)).Status, 404)
	}
	equal(t, "cookies", system.Requests()[2].Header.Get("Cookie"),
		`SAP_SESSIONID_DEV_100=new%3d; route="a"; sap-usercontext=sap-client=100`)
}
