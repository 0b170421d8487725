package doctor_test

import (
	"net/http"
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/doctor"
	"sap-mcp/internal/landscape"
	"sap-mcp/internal/sim"
)

// toolCall is what an agent's call meets in another process with the same state folder.
func (p *patient) toolCall() error {
	systems := landscape.Fixed([]config.System{p.settings}, landscape.Options{StateDir: p.options.StateDir})
	defer systems.Close(p.t.Context())
	system, release, err := systems.Use(landscape.LocalUser, "")
	must(p.t, err)
	defer release()
	live, err := system.Connect(p.t.Context())
	if err == nil {
		_, err = live.SAP.SystemInfo(p.t.Context())
	}
	return err
}

func TestEachCheckTriesARefusedPasswordOnce(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sim.Options{})
	p.settings.Password, p.options.Write = "Mistyped-7", true
	for tries := 1; tries <= 2; tries++ {
		p.check().endsAt("logon", "user DEVELOPER in client 100", "locked user", "wrong client", "counts as one failed logon")
		if p.toolCall() == nil || p.Stats().Requests != tries {
			t.Fatalf("after %d checks SAP has seen %d requests", tries, p.Stats().Requests)
		}
	}
	p.SetPassword("DEVELOPER", "Mistyped-7")
	p.check().failsOnly()
	must(t, p.toolCall())
}

func TestARefusalHoldsForOthersUntilTheLogonSucceeds(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sim.Options{})
	p.settings.Password = "Mistyped-7"
	p.check().endsAt("logon")

	down := p.answer("", "", http.StatusServiceUnavailable, "text/plain", "")
	p.check().endsAt("ADT service", "overloaded or down")
	down.Release()
	if p.toolCall() == nil || p.Stats().FailedLogons != 1 {
		t.Errorf("failed logons: %d, want 1", p.Stats().FailedLogons)
	}
}

func TestAPasswordThatChangesDuringTheCheck(t *testing.T) {
	t.Parallel()
	for _, during := range []string{"prettyprinter", "system/components", "runtime/dumps"} {
		p := newPatient(t, sim.Options{})
		p.options.Write = true
		p.gateway = func(_ http.ResponseWriter, r *http.Request) bool {
			if strings.Contains(r.URL.Path, during) {
				p.SetPassword("DEVELOPER", "Changed-8")
				p.ExpireSessions()
			}
			return false
		}
		if r := p.check(); r.Passed() || !strings.Contains(r.String(), "SAP refused the logon") {
			r.fail("the refusal during %s is not reported", during)
		}
	}
}

func TestAWrongClient(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sim.Options{Client: "200"})
	p.check().endsAt("logon", "client 100", "`client`")

	p.gateway = func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "sap-client=100", "sap-client=200", 1)
		return false
	}
	p.options.Write = true
	p.check().endsAt("client", "client 200, not to 100", "Web Dispatcher")
}

func TestAnAliasAsUserName(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sim.Options{})
	p.answer("", "systeminformation", http.StatusOK, "application/json", `{"systemID":"DEV","userName":"Müller","client":"100"}`)
	p.check().failsOnly().want("client", doctor.Warning, "as Müller, not as DEVELOPER", "`username`")
}

func TestWhatAnswersInPlaceOfADT(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		status            int
		contentType, body string
		check             string
		words             []string
	}{
		"logon form": {200, "text/html", `<title>Müller</title><form name="logonForm"></form>`, "logon",
			[]string{"logon page (Müller)", "expired"}},
		"redirect":  {302, "text/html", "", "logon", []string{"redirected", "`cookie_file`"}},
		"portal":    {200, "text/html", "<title>Müller\x1b[2J</title>", "ADT service", []string{"web page (Müller [2J)", "portal"}},
		"other API": {200, "application/json", `{"a": "Müller"}`, "ADT service", []string{"cannot be understood", "`url`"}},
		"no route":  {404, "text/plain", "Müller", "ADT service", []string{"HTTP 404", "`url`", "SICF"}},
		"filter":    {403, "text/plain", "Müller", "ADT service", []string{"HTTP 403", "Web Dispatcher"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPatient(t, sim.Options{})
			p.answer("", "", c.status, c.contentType, c.body)
			if r := p.check().endsAt(c.check, c.words...); r.find("logon").Status == doctor.OK {
				r.fail("nothing has shown that the logon works")
			}
		})
	}
}

func TestSystemsThatAreSetUpWrongly(t *testing.T) {
	t.Parallel()
	newPatient(t, sim.Options{ServiceInactive: true}).check().
		endsAt("ADT service", "default_host/sap/bc/adt in SICF").want("logon", "")
	newPatient(t, sim.Options{SecureCookies: true}).check().
		endsAt("cookies", "Secure", "https://").want("logon", doctor.OK)
	newPatient(t, sim.Options{Unauthorized: []string{""}}).check().
		endsAt("ADT service", "may not use ADT", "S_ADT_RES").want("logon", doctor.OK)
}

func TestAnInactiveLogOffService(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sim.Options{})
	p.answer("", "logoff", http.StatusForbidden, "text/html", "<title>Service cannot be reached</title>")
	p.check().failsOnly().want("log-off", doctor.Warning, "SM05", "/sap/public/bc/icf/logoff activated in SICF")
}
