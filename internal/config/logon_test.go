package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sap-mcp/internal/config"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRefusal expects an error with every part, and without the tests' secret.
func wantRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got  %v\nwant %s, and no secret", err, part)
		}
	}
}

func TestLogonFields(t *testing.T) {
	if s := load(t, save(t, dev(`"username": "A", "password_keychain": true`)))[0]; !s.PasswordKeychain || s.Logon() != config.ByPassword {
		t.Errorf("got %+v", s)
	}

	path := save(t, dev(`"client_cert": "certs/anna.pem", "client_key": " \"anna.key\" ", "password_keychain": false`))
	dir := filepath.Dir(path)
	if s := load(t, path)[0]; s.Logon() != config.ByCertificate || s.ClientCert != filepath.Join(dir, "certs", "anna.pem") ||
		s.ClientKey != filepath.Join(dir, "anna.key") {
		t.Errorf("got %+v", s)
	}

	cookies := filepath.Join(dir, "Jörg's cookies.txt")
	if s := load(t, save(t, dev(`"cookie_file": "`+filepath.ToSlash(cookies)+`"`)))[0]; s.Logon() != config.ByCookies ||
		filepath.Clean(s.CookieFile) != cookies {
		t.Errorf("got %+v", s)
	}
}

func TestLogonFieldsThatDoNotGoTogether(t *testing.T) {
	for content, want := range map[string]string{
		dev(`"username": "A", "password": "hunter2", "password_keychain": true`):  `both "password" and "password_keychain"`,
		dev(`"username": "A", "password_env": "A", "password_keychain": true`):    `both "password_env" and "password_keychain"`,
		dev(`"password_keychain": true`):                                          `field "username" is missing`,
		dev(`"password_keychain": "hunter2"`):                                     "expected true or false",
		dev(`"cookie_file": "c", "password": "hunter2"`):                          `both "password" and "cookie_file"`,
		dev(`"cookie_file": "c", "client_cert": "a"`):                             `both "client_cert" and "cookie_file"`,
		dev(`"client_key": "k"`):                                                  `field "client_cert" is missing`,
		dev(`"cookie_file": "MYSAPSSO2=hunter2"`):                                 "not its content",
		dev(`"cookie_file": "SAP_SESSIONID_DEV_100=hunter2"`):                     "not its content",
		dev(`"client_cert": "a", "client_key": "-----BEGIN KEY-----hunter2"`):     "not its content",
		`{"systems": {"DEV": {"url": "http://dev.example", "client_cert": "a"}}}`: "needs HTTPS",
	} {
		_, err := config.Load(save(t, content))
		wantRefusal(t, err, want)
	}
}
