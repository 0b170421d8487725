package doctor_test

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sap-mcp/internal/doctor"
	"sap-mcp/internal/sim"
)

func (p *patient) file(content []byte) string {
	path := filepath.Join(p.t.TempDir(), "file")
	must(p.t, os.WriteFile(path, content, 0o600))
	return path
}

// trustNewAuthority moves the system to HTTPS and drops user name and password.
func (p *patient) trustNewAuthority(asks tls.ClientAuthType) *sim.Authority {
	authority, err := sim.NewAuthority()
	must(p.t, err)
	server := unstarted(p.t, p)
	server.TLS, err = authority.ServerTLS()
	must(p.t, err)
	server.TLS.ClientAuth = asks
	server.StartTLS()
	p.settings.URL, p.settings.CABundle = server.URL, p.file(authority.Root().PEM())
	p.settings.Username, p.settings.Password = "", ""
	return authority
}

func (p *patient) present(authority *sim.Authority, user string) {
	certificate, err := authority.Issue(user)
	must(p.t, err)
	p.settings.ClientCert = p.file(slices.Concat(certificate.PEM(), certificate.KeyPEM()))
}

func TestLogonByCertificate(t *testing.T) {
	t.Parallel()
	p := newWritePatient(t, sim.Options{})
	authority := p.trustNewAuthority(tls.VerifyClientCertIfGiven)
	p.present(authority, "DEVELOPER")
	p.check().failsOnly().want("TLS", doctor.OK).want("logon", doctor.OK, "certificate").want("client",
		doctor.OK, "as user DEVELOPER").want("debug", doctor.OK)

	p.settings.Username = "Müller"
	p.check().endsAt("logon", "is that of user DEVELOPER")
	p.present(authority, "STRANGER")
	p.check().endsAt("logon", "refused the certificate", "CERTRULE")

	p.trustNewAuthority(tls.VerifyClientCertIfGiven)
	p.check().endsAt("TLS", "rejected the client certificate", "STRUST")
	p.present(p.trustNewAuthority(tls.NoClientCert), "DEVELOPER")
	p.check().endsAt("logon", "never asked", "verify_client")
}

func TestLogonByCookies(t *testing.T) {
	t.Parallel()
	p := newWritePatient(t, sim.Options{})
	p.trustNewAuthority(tls.NoClientCert)
	_, ticket := p.BrowserLogon("DEVELOPER")
	p.ExpireSessions()
	p.settings.CookieFile = p.file([]byte(ticket.String()))
	p.check().failsOnly().want("logon", doctor.OK, "cookies").want("debug", doctor.OK)

	p.ExpireTickets()
	p.check().endsAt("logon", "refused the cookies", p.settings.URL+"/sap/bc/adt/discovery?sap-client=100", "`cookie_file`")
}
