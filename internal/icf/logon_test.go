package icf_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/sim"
)

func expectRefused(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		equal(t, "reason", as[*icf.LogonError](t, err).Reason, icf.PasswordRefused)
		says(t, err, "DEVELOPER", "nothing more is sent")
		omits(t, err, wrongPassword, sim.DefaultPassword)
	}
}

func TestACrowdLogsOnOnce(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{SID: "ZZD"})
	client := connect(t, system.url)
	equal(t, "state before", client.State(), icf.State{})
	equal(t, "requests before", system.Stats().Requests, 0)

	must(t, errors.Join(rush(t, client)...))
	equal(t, "logons", system.Stats().Logons, 1)
	equal(t, "state", client.State(), icf.State{Logon: icf.LoggedOn, SID: "ZZD"})
	system.expectOpen(t, 1, 0)
}

func TestAFirstReadBringsLogonAndToken(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url)
	do(t, client, read)
	do(t, client, change)
	equal(t, "requests", system.Stats().Requests, 2)
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url, withWrongPassword)
	expectRefused(t, rush(t, client)...)
	expectRefused(t, rush(t, client)...)
	equal(t, "latched", as[*icf.LogonError](t, try(t, client, read)).Latched, true)
	equal(t, "state", client.State().Logon, icf.Refused)
	must(t, client.Close(t.Context()))
	equal(t, "requests", system.Stats().Requests, 1)
	equal(t, "failed logons", system.Stats().FailedLogons, 1)
}

func TestAPasswordChangedInSAPIsTriedOnce(t *testing.T) {
	t.Parallel()
	each(t, expiries, func(t *testing.T, options sim.Options) {
		system := start(t, options)
		client := system.loggedOn(t)
		system.SetPassword("DEVELOPER", "Changed-2")
		system.ExpireSessions()
		expectRefused(t, rush(t, client)...)
		equal(t, "failed logons", system.Stats().FailedLogons, 1)
	})
}

func TestASystemWithoutSessionCookieGetsThePasswordEachTime(t *testing.T) {
	t.Parallel()
	system := startBehind(t, sim.Options{}, withoutSessionCookie)
	client := system.loggedOn(t)
	must(t, errors.Join(rush(t, client)...))

	system.SetPassword("DEVELOPER", "Changed-2")
	system.ExpireSessions()
	expectRefused(t, rush(t, client)...)
	equal(t, "failed logons", system.Stats().FailedLogons, 1)
}

func TestARefusalCountsEvenIfItsCallerGaveUp(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url, withWrongPassword)
	slow := system.Inject(sim.Fault{Hang: true})
	ctx, cancel := context.WithCancel(t.Context())
	first := begin(ctx, client, read)
	<-slow.Reached()
	cancel()
	is(t, <-first, context.Canceled)
	slow.Release()
	expectRefused(t, try(t, client, read))
	equal(t, "requests", system.Stats().Requests, 1)
}

func TestARefusalOutlastsARestart(t *testing.T) {
	t.Parallel()
	system, dir := start(t, sim.Options{}), filepath.Join(t.TempDir(), "state")
	first := connect(t, system.url, withWrongPassword, withRefusals(dir))
	expectRefused(t, try(t, first, read))

	restarted := connect(t, system.url, withWrongPassword, withRefusals(dir), func(o *icf.Options) {
		passwordOf(o).User, o.Language = "developer", "DE"
	})
	equal(t, "state", restarted.State().Logon, icf.Refused)
	for _, err := range rush(t, restarted) {
		equal(t, "latched", as[*icf.LogonError](t, err).Latched, true)
	}
	equal(t, "requests", system.Stats().Requests, 1)

	files, err := os.ReadDir(dir)
	must(t, err)
	equal(t, "files", len(files), 1)
	content, err := os.ReadFile(filepath.Join(dir, files[0].Name()))
	must(t, err)
	omits(t, errors.New(files[0].Name()+string(content)), wrongPassword, "DEVELOPER")

	do(t, connect(t, system.url, withRefusals(dir)), read) // other credentials

	system.SetPassword("DEVELOPER", wrongPassword)
	restarted.AllowLogon()
	do(t, restarted, read)
	do(t, first, read) // every process follows
}

func TestAllowLogonBuysOneTry(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := connect(t, system.url, withWrongPassword)
	expectRefused(t, try(t, client, read))
	client.AllowLogon()
	expectRefused(t, rush(t, client)...)
	equal(t, "failed logons", system.Stats().FailedLogons, 2)
}

func TestARefusalThatCannotBeSavedStillHolds(t *testing.T) {
	t.Parallel()
	system, file := start(t, sim.Options{}), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	client := connect(t, system.url, withWrongPassword, withRefusals(file))
	says(t, try(t, client, read), "A restart would try again")
	expectRefused(t, rush(t, client)...)
	equal(t, "failed logons", system.Stats().FailedLogons, 1)
}

func TestARedirectedLogonIsNeitherFollowedNorRepeated(t *testing.T) {
	t.Parallel()
	system, provider := start(t, sim.Options{}), start(t, sim.Options{})
	system.Inject(sim.Fault{Status: http.StatusFound, Header: http.Header{"Location": {provider.url + "/sso?ticket=private"}}})
	for _, err := range rush(t, connect(t, system.url)) {
		equal(t, "reason", as[*icf.LogonError](t, err).Reason, icf.Redirected)
		says(t, err, provider.url)
		omits(t, err, "private")
	}
	equal(t, "requests", system.Stats().Requests, 1)
	equal(t, "requests to the provider", provider.Stats().Requests, 0)
}

func TestSecureCookiesOverHTTPAskForTheHTTPSPort(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{SecureCookies: true})
	client := connect(t, system.url)
	for _, err := range rush(t, client) {
		is(t, err, icf.ErrSecureCookies)
	}
	must(t, client.Close(t.Context()))
	equal(t, "logons", system.Stats().Logons, 1)
	equal(t, "changes sent", len(system.sent(printerPath)), 0)
	system.expectOpen(t, 0, 0)
}
