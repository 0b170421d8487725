package policy_test

import (
	"errors"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/policy"
)

func TestDebugNamesTheSettingThatForbidsIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		system  config.Rules
		setting string
	}{
		{config.Rules{Permissions: config.Permissions{AllowDebug: true}}, ""},
		{config.Rules{Permissions: config.Permissions{AllowWrite: true}}, "allow_debug"},
		{config.Rules{Permissions: config.Permissions{AllowDebug: true, Production: true}}, "production"},
	} {
		setting := ""
		if refusal, refused := errors.AsType[*policy.RefusalError](policy.Debug(c.system)); refused {
			setting = refusal.Setting
		}
		if setting != c.setting {
			t.Errorf("%+v is refused by %q, want %q", c.system, setting, c.setting)
		}
	}
}
