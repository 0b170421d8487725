package config_test

import (
	"crypto/x509"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/text/encoding/unicode"
	"software.sslmate.com/src/go-pkcs12"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

// issuer makes the content of certificate files.
type issuer struct {
	*sim.Authority
	t *testing.T
}

func newIssuer(t *testing.T) issuer {
	t.Helper()
	authority, err := sim.NewAuthority()
	succeed(t, err)
	return issuer{authority, t}
}

func (i issuer) issue(user string, life time.Duration) sim.Certificate {
	certificate, err := i.IssueUntil(user, time.Now().Add(life))
	succeed(i.t, err)
	return certificate
}

func (i issuer) pfx(encoder *pkcs12.Encoder, password string, owner sim.Certificate, certificates ...*x509.Certificate) string {
	file, err := encoder.Encode(owner.Key, certificates[0], certificates[1:], password)
	succeed(i.t, err)
	return string(file)
}

type certificateFiles struct{ cert, key, password string }

func (f certificateFiles) system(t *testing.T) config.System {
	t.Helper()
	system := config.System{Name: "DEV", Account: config.Account{ClientCert: save(t, f.cert), Password: config.Secret(f.password)}}
	if f.key != "" {
		system.ClientKey = save(t, f.key)
	}
	return system
}

func bothInOne(c sim.Certificate) string { return string(c.KeyPEM()) + string(c.PEM()) }

func wantCertificateOf(t *testing.T, user string, certificate *config.Certificate) {
	t.Helper()
	loaded, err := certificate.Load(t.Context())
	succeed(t, err)
	first, err := x509.ParseCertificate(loaded.Certificate[0])
	succeed(t, err)
	if first.Subject.CommonName != user {
		t.Errorf("got the certificate of %s, want %s", first.Subject.CommonName, user)
	}
}

func TestCertificateFilesAsPeopleGetThem(t *testing.T) {
	ca := newIssuer(t)
	anna, root := ca.issue("ANNA", time.Hour), ca.Root()
	for name, files := range map[string]certificateFiles{
		"PEM and key":  {cert: string(anna.PEM()), key: string(anna.KeyPEM())},
		"PEM with key": {cert: bothInOne(anna)},
		"PEM chain from a PFX": {cert: "Bag Attributes\n    friendlyName: Jörg\n" + bothInOne(anna) +
			"subject=CN = CA\n" + string(root.PEM())},
		"PEM from Notepad":      {cert: "\uFEFF" + strings.ReplaceAll(bothInOne(anna), "\n", "\r\n")},
		"PEM from PowerShell":   {cert: encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), bothInOne(anna))},
		"PKCS#12 with AES":      {cert: ca.pfx(pkcs12.Modern2023, "süß€", anna, anna.Leaf), password: "süß€"},
		"PKCS#12 with 3DES":     {cert: ca.pfx(pkcs12.LegacyDES, "hunter2", anna, anna.Leaf, root.Leaf), password: "hunter2"},
		"PKCS#12, issuer first": {cert: ca.pfx(pkcs12.Modern2023, "hunter2", anna, root.Leaf, anna.Leaf), password: "hunter2"},
		"PKCS#12, no password":  {cert: ca.pfx(pkcs12.Passwordless, "", anna, anna.Leaf)},
	} {
		t.Run(name, func(t *testing.T) { wantCertificateOf(t, "ANNA", files.system(t).Certificate()) })
	}
}

func TestUnusableCertificateFiles(t *testing.T) {
	ca := newIssuer(t)
	anna, bert := ca.issue("ANNA", time.Hour), ca.issue("BERT", time.Hour)
	pfx := ca.pfx(pkcs12.Modern2023, "hunter2", anna, anna.Leaf)
	encrypted := strings.ReplaceAll(string(anna.KeyPEM()), "PRIVATE", "ENCRYPTED PRIVATE")
	for want, files := range map[string]certificateFiles{
		"neither PEM nor a PKCS#12":         {cert: "hunter2"},
		"neither PEM nor":                   {cert: pfx[:len(pfx)/2], password: "hunter2"},
		"binary (DER) certificate":          {cert: string(anna.Leaf.Raw)},
		"it holds no private key":           {cert: string(anna.PEM())},
		`"client_key" holds no private key`: {cert: string(anna.PEM()), key: string(anna.PEM())},
		"it holds no certificate":           {cert: string(anna.KeyPEM()), key: string(anna.PEM())},
		"does not match":                    {cert: string(anna.PEM()), key: string(bert.KeyPEM())},
		"its key is encrypted":              {cert: string(anna.PEM()), key: encrypted, password: "hunter2"},
		`remove "password"`:                 {cert: bothInOne(anna), password: "hunter2"},
		"the file has a password":           {cert: pfx},
		"the password does not open":        {cert: pfx, password: "hunter2!"},
		`remove "client_key"`:               {cert: pfx, key: string(anna.KeyPEM()), password: "hunter2"},
		"belongs to its key":                {cert: ca.pfx(pkcs12.Passwordless, "", anna, bert.Leaf)},
		"it expired on":                     {cert: bothInOne(ca.issue("ANNA", -time.Hour))},
		"it is not valid before":            {cert: bothInOne(ca.issue("ANNA", 365*24*time.Hour))},
	} {
		system := files.system(t)
		_, err := system.Certificate().Load(t.Context())
		wantRefusal(t, err, want, system.ClientCert)
	}
}

func TestCertificateFollowsItsFile(t *testing.T) {
	ca := newIssuer(t)
	system := certificateFiles{cert: bothInOne(ca.issue("ANNA", time.Hour))}.system(t)
	certificate := system.Certificate()
	wantCertificateOf(t, "ANNA", certificate)

	succeed(t, os.Remove(system.ClientCert))
	_, err := certificate.Load(t.Context())
	wantRefusal(t, err, `cannot read "client_cert"`, system.ClientCert)

	succeed(t, os.WriteFile(system.ClientCert, []byte(bothInOne(ca.issue("BERT", time.Hour))), 0o600))
	wantCertificateOf(t, "BERT", certificate)
}

func TestKeychainOpensACertificateOnce(t *testing.T) {
	keyring.MockInit()
	ca := newIssuer(t)
	anna := ca.issue("ANNA", time.Hour)
	system := certificateFiles{cert: ca.pfx(pkcs12.Modern2023, "hunter2", anna, anna.Leaf)}.system(t)
	system.PasswordKeychain = true
	certificate := system.Certificate()

	succeed(t, system.StoreInKeychain(t.Context(), "hunter2"))
	wantCertificateOf(t, "ANNA", certificate)
	succeed(t, system.DeleteFromKeychain(t.Context()))
	wantCertificateOf(t, "ANNA", certificate)
}
