package config_test

import (
	"errors"
	"testing"

	"github.com/zalando/go-keyring"

	"sap-mcp/internal/config"
)

func inKeychain() config.System {
	return config.System{
		Name: "DEV", Endpoint: config.Endpoint{URL: "https://dev.example:44300", Client: "100"},
		Account: config.Account{Username: "ANNA", PasswordKeychain: true},
	}
}

func TestKeychainKeepsAPasswordUntilItIsDeleted(t *testing.T) {
	keyring.MockInit()
	system := inKeychain()
	succeed(t, config.CheckKeychain(t.Context()))
	_, err := system.ResolvePassword(t.Context())
	wantRefusal(t, err, "system DEV", "holds no password", "admin page")

	for _, password := range []config.Secret{"first", " süß€\""} {
		succeed(t, system.StoreInKeychain(t.Context(), password))
		if got, err := system.ResolvePassword(t.Context()); err != nil || got != password {
			t.Errorf("got %q, %v", got.Reveal(), err)
		}
	}
	wantRefusal(t, system.StoreInKeychain(t.Context(), ""), "empty password")

	for range 2 {
		succeed(t, system.DeleteFromKeychain(t.Context()))
	}
	if _, err := system.ResolvePassword(t.Context()); !errors.Is(err, config.ErrNotInKeychain) {
		t.Errorf("after deleting: %v", err)
	}
}

func TestKeychainEntryIsBoundToURLClientAndUser(t *testing.T) {
	keyring.MockInit()
	succeed(t, inKeychain().StoreInKeychain(t.Context(), "hunter2"))
	for name, c := range map[string]struct {
		change func(*config.System)
		found  bool
	}{
		"name":        {func(s *config.System) { s.Name = "OTHER" }, true},
		"letter case": {func(s *config.System) { s.URL, s.Username = "https://DEV.example:44300", "anna" }, true},
		"host":        {func(s *config.System) { s.URL = "https://qas.example:44300" }, false},
		"port":        {func(s *config.System) { s.URL = "https://dev.example:44301" }, false},
		"scheme":      {func(s *config.System) { s.URL = "http://dev.example:44300" }, false},
		"client":      {func(s *config.System) { s.Client = "200" }, false},
		"user":        {func(s *config.System) { s.Username = "BERT" }, false},
		"certificate": {func(s *config.System) { s.ClientCert = "anna.pfx" }, false},
	} {
		system := inKeychain()
		c.change(&system)
		if _, err := system.ResolvePassword(t.Context()); (err == nil) != c.found {
			t.Errorf("with another %s: %v", name, err)
		}
	}
}

func TestWithoutAKeychainEachUseSaysSo(t *testing.T) {
	keyring.MockInitWithError(errors.New("no session bus"))
	t.Cleanup(keyring.MockInit)
	system := inKeychain()
	_, resolving := system.ResolvePassword(t.Context())
	for _, err := range []error{
		config.CheckKeychain(t.Context()), system.StoreInKeychain(t.Context(), "hunter2"),
		system.DeleteFromKeychain(t.Context()), resolving,
	} {
		wantRefusal(t, err, "no session bus", `"password_env"`)
		if !errors.Is(err, config.ErrNoKeychain) {
			t.Errorf("%v is no ErrNoKeychain", err)
		}
	}
}

func TestAPasswordTooLongForTheKeychainIsNoMissingKeychain(t *testing.T) {
	keyring.MockInitWithError(keyring.ErrSetDataTooBig)
	t.Cleanup(keyring.MockInit)
	err := inKeychain().StoreInKeychain(t.Context(), "hunter2")
	wantRefusal(t, err, "too long")
	if errors.Is(err, config.ErrNoKeychain) {
		t.Errorf("got %v", err)
	}
}
