package config_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"sap-mcp/internal/config"
)

func TestSecretStaysHidden(t *testing.T) {
	s := config.System{Account: config.Account{Password: "hunter2"}}
	var out strings.Builder
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb+" "+verb+"\n", s, s.Password)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "system", s, "password", s.Password)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "system", s, "password", s.Password)
	if err := json.NewEncoder(&out).Encode(s); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, "hunter2") || !strings.Contains(line, "***") {
			t.Errorf("not masked: %s", line)
		}
	}
}

func TestResolvePassword(t *testing.T) {
	t.Setenv("TEST_PASSWORD", "from the variable")
	for want, s := range map[string]config.System{
		"written":           {Account: config.Account{Password: "written"}},
		"from the variable": {Account: config.Account{PasswordEnv: "TEST_PASSWORD"}},
	} {
		if got, err := s.ResolvePassword(t.Context()); err != nil || got.Reveal() != want {
			t.Errorf("got %q, %v; want %q", got.Reveal(), err, want)
		}
	}
	for want, s := range map[string]config.System{
		"TEST_UNSET, which is not set": {Name: "DEV", Account: config.Account{PasswordEnv: "TEST_UNSET"}},
		"system DEV has no password":   {Name: "DEV"},
	} {
		if _, err := s.ResolvePassword(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
