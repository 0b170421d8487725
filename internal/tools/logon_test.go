package tools_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/zalando/go-keyring"
	"software.sslmate.com/src/go-pkcs12"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

// signOn is a harness whose user ANNA reaches DEV over TLS, with no password and no username.
type signOn struct {
	*harness
	// become replaces the certificate or the cookies with those of a user.
	become func(user string)
}

// eachSignOn runs a test with a PEM file, a PKCS#12 file and a cookie file.
func eachSignOn(t *testing.T, s setup, test func(*testing.T, signOn)) {
	t.Helper()
	for _, file := range []string{"anna.pem", "anna.pfx", "cookies.txt"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			test(t, startSignOn(t, s, filepath.Join(t.TempDir(), file)))
		})
	}
}

func startSignOn(t *testing.T, s setup, path string) signOn {
	t.Helper()
	h := startDebugging(t, s)
	authority, err := sim.NewAuthority()
	must(t, err)
	server := httptest.NewUnstartedServer(h.dev)
	server.TLS, err = authority.ServerTLS()
	must(t, err)
	server.StartTLS()
	t.Cleanup(server.Close)

	system := &h.systems[0]
	system.URL, system.CABundle, system.AllowWrite = server.URL, path+".ca", true
	system.Username, system.Password, system.ClientCert = "", "", path
	must(t, os.WriteFile(system.CABundle, authority.Root().PEM(), 0o600))
	switch filepath.Ext(path) {
	case ".txt":
		system.ClientCert, system.CookieFile = "", path
	case ".pfx":
		system.Password = "hunter2"
	}

	become := func(user string) {
		h.dev.SetPassword(user, "never sent")
		certificate, err := authority.Issue(user)
		must(t, err)
		content := append(certificate.PEM(), certificate.KeyPEM()...)
		switch filepath.Ext(path) {
		case ".txt":
			_, ticket := h.dev.BrowserLogon(user)
			h.dev.ExpireSessions() // the browser's, which the harness would take for a leak
			content = []byte(ticket.String())
		case ".pfx":
			content, err = pkcs12.Modern2023.Encode(certificate.Key, certificate.Leaf, nil, "hunter2")
			must(t, err)
		}
		must(t, os.WriteFile(path, content, 0o600))
	}
	become("ANNA")
	return signOn{h.restart(), become}
}

func named(user string) func(*config.System) { return func(s *config.System) { s.Username = user } }

func TestWithoutAUsernameEverythingGoesByTheNameThatSAPTells(t *testing.T) {
	t.Parallel()
	eachSignOn(t, setup{}, func(t *testing.T, h signOn) {
		h.call("GetConnectionInfo", nil).wantText("user: ANNA", "logged on")
		if requests := h.dev.Stats().Requests; requests != 1 {
			t.Errorf("learning the name took %d requests", requests)
		}
		h.call("ListTransports", nil).wantText("for user ANNA")
		h.call("CreateTransport", args{"description": "Of Anna", "package": "ZSALES"}).wantText()
		h.call("ListTransports", nil).wantText("Of Anna")

		// A colleague's draft would be shown under the colleague's name.
		h.add(object("PROG", "ZLIST", listSource))
		h.draftBy("ANNA", "PROG ZLIST", "REPORT zlist.\nSKIP.")
		h.call("EditSource", about("PROG ZLIST", replacing("SKIP.", "ULINE."))).wantText("made in another editor")

		h.stopInPricingLoop()
		h.call("DebuggerDetach", nil).wantText()
		for _, line := range h.auditLines() {
			if line.User != "ANNA" {
				t.Errorf("%s is audited for user %q", line.Tool, line.User)
			}
		}
	})
}

func TestAReleaseThatTellsNoNameNeedsAUsername(t *testing.T) {
	t.Parallel()
	eachSignOn(t, setup{Sim: sim.Options{Release: sim.Release750}}, func(_ *testing.T, h signOn) {
		h.call("ListTransports", nil).wantError("system DEV", "does not tell the user's name", `set "username"`)
		h.restart(named("anna")).call("ListTransports", nil).wantText("for user ANNA")
	})
}

func TestTheLogonOfAnotherUserIsRefused(t *testing.T) {
	t.Parallel()
	eachSignOn(t, setup{}, func(_ *testing.T, h signOn) {
		h.second(named("bert")).wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.", "package": "$TMP"}),
			"is that of user ANNA, but the system works as BERT")

		h.call("GetSystemInfo", nil).wantText()
		h.become("BERT")
		h.dev.Inject(sim.Fault{Times: 1, Expire: true, Status: http.StatusUnauthorized})
		h.call("ListTransports", nil).wantError("is that of user BERT, but the system works as ANNA")
		h.become("ANNA")
		h.call("ListTransports", nil).wantText("for user ANNA")
	})
}

func TestWhatSAPAnswersToTheQuestionForTheName(t *testing.T) {
	t.Parallel()
	h := startSignOn(t, setup{}, filepath.Join(t.TempDir(), "anna.pem"))
	for _, c := range []struct {
		status                  int
		body, unnamed, withName string // the errors; empty for success
	}{
		{status: http.StatusForbidden, unnamed: `set "username"`},
		{status: http.StatusOK, body: "{}", unnamed: `set "username"`},
		{status: http.StatusServiceUnavailable, unnamed: "503", withName: "503"},
		{status: http.StatusOK, body: `{"systemID": "DEV", "userName": "ANNA", "client": "200"}`, unnamed: "client 200, not 100", withName: "client 200"},
	} {
		fault := h.dev.Inject(sim.Fault{Match: sim.On("", "systeminformation"), Status: c.status, Body: c.body})
		h.second().call("ListTransports", nil).wantError(c.unnamed)
		h.second(named("ANNA")).call("ListTransports", nil).want(c.withName != "", []string{cmp.Or(c.withName, "ANNA")})
		fault.Release()
	}
}

func TestPasswordInTheKeychainIsReadAtEachLogon(t *testing.T) {
	keyring.MockInit()
	h := start(t, setup{System: func(s *config.System) { s.Password, s.PasswordKeychain = "", true }})
	store := func(password config.Secret) { must(t, h.systems[0].StoreInKeychain(t.Context(), password)) }
	h.call("ListTransports", nil).wantError("the keychain holds no password")

	store("hunter2")
	for range 2 {
		h.call("ListTransports", nil).wantError("SAP refused the logon").without("hunter2")
	}
	store(sim.DefaultPassword)
	h.call("ListTransports", nil).wantText()

	h.dev.SetPassword("DEVELOPER", "changed")
	store("changed")
	h.dev.ExpireSessions()
	h.call("ListTransports", nil).wantText()
	if failed := h.dev.Stats().FailedLogons; failed != 1 {
		t.Errorf("%d failed logons, want that of the wrong password alone", failed)
	}
}
