package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Logon is a way of logging on.
type Logon string

// The ways of logging on. A system has exactly one.
const (
	ByPassword    Logon = "password"
	ByCertificate Logon = "certificate"
	ByCookies     Logon = "cookies"
)

// Logon says how the system logs on.
func (a Account) Logon() Logon {
	switch {
	case a.ClientCert != "":
		return ByCertificate
	case a.CookieFile != "":
		return ByCookies
	default:
		return ByPassword
	}
}

// ResolvePassword returns the user's password or, with a certificate, the one
// that opens its file. Only a logon by password must have one. It is looked up
// on use, so that a missing one fails this system and no other.
func (s System) ResolvePassword(ctx context.Context) (Secret, error) {
	switch {
	case s.PasswordKeychain:
		return s.keychainPassword(ctx)
	case s.PasswordEnv != "":
		password := os.Getenv(s.PasswordEnv)
		if password == "" {
			return "", fmt.Errorf("system %s takes its password from the environment variable %s, which is not set: "+
				"set it and start sap-mcp again", s.Name, s.PasswordEnv)
		}
		return Secret(password), nil
	case s.Password == "" && s.Logon() == ByPassword:
		return "", fmt.Errorf(`system %s has no password: `+
			`give it "username" and one of "password", "password_env" and "password_keychain", `+
			`or else "client_cert" or "cookie_file"`, s.Name)
	default:
		return s.Password, nil
	}
}

func (s System) keychainPassword(ctx context.Context) (Secret, error) {
	password, err := readKeychain(ctx, s.KeychainEntry())
	switch {
	case errors.Is(err, ErrNotInKeychain):
		return "", fmt.Errorf("system %s: %w for this URL, client and user: enter it on the admin page (sap-mcp open)", s.Name, err)
	case err != nil:
		return "", fmt.Errorf("system %s: %w", s.Name, err)
	}
	return password, nil
}

// passwordFields names the fields that give the system a password.
func (a Account) passwordFields() []string {
	var names []string
	if a.Password != "" {
		names = append(names, "password")
	}
	if a.PasswordEnv != "" {
		names = append(names, "password_env")
	}
	if a.PasswordKeychain {
		names = append(names, "password_keychain")
	}
	return names
}

func (s System) checkLogon() error {
	passwords := s.passwordFields()
	switch {
	case s.URL == "":
		return errors.New(`field "url" is missing: give it as "https://host:port"`)
	case len(passwords) > 1:
		return bothSet(passwords[0], passwords[1])
	case s.CookieFile != "" && s.ClientCert != "":
		return bothSet("client_cert", "cookie_file")
	case s.CookieFile != "" && len(passwords) > 0:
		return bothSet(passwords[0], "cookie_file")
	case s.ClientKey != "" && s.ClientCert == "":
		return errors.New(`field "client_cert" is missing: give the certificate that "client_key" belongs to`)
	case s.ClientCert != "" && !strings.HasPrefix(s.URL, "https:"):
		return errors.New(`field "client_cert" needs HTTPS: set "url" to https:// with the system's HTTPS port`)
	case s.Logon() == ByPassword && s.Username == "" && len(passwords) > 0:
		return errors.New(`field "username" is missing: give the SAP user that the password belongs to`)
	}
	return nil
}

func bothSet(a, b string) error { return fmt.Errorf("both %q and %q are set: keep one", a, b) }
