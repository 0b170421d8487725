package toolkit

import (
	"strings"
	"testing"
)

func toolsOfEachKind() []Tool {
	place := func(name string, mode Mode, group Group) Tool {
		tool := madeUp(name, echo)
		tool.Mode, tool.Group = mode, group
		return tool
	}
	return []Tool{
		place("Core", Focused, Core), place("CoreExpert", Expert, Core), place("Debug", Focused, Debugger),
		place("History", Everyday, History), place("TransportExpert", Everyday|Expert, Transports),
	}
}

func TestModesAndGroupsChooseTheTools(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ mode, enabled, disabled, want string }{
		{"", "", "", "Core Debug History TransportExpert"},
		{"focused", "", "", "Core Debug"},
		{" Expert ", "", "", "Core CoreExpert Debug TransportExpert"},
		{"full", "", "", "Core CoreExpert Debug History TransportExpert"},
		{"focused", "h, c", "", "Core Debug History TransportExpert"},
		{"full", "", "D;C H", "Core CoreExpert"},
		{"focused", "H", "H", "Core Debug"},
	} {
		f := serveTools(t, Options{Mode: c.mode, EnabledGroups: c.enabled, DisabledGroups: c.disabled}, toolsOfEachKind()...)
		var listed []string
		for tool, err := range f.client.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			listed = append(listed, tool.Name)
		}
		if got := strings.Join(listed, " "); got != c.want {
			t.Errorf("%q lists %s", c, got)
		}
	}
}

func TestHiddenToolSaysHowToSwitchItOn(t *testing.T) {
	t.Parallel()
	f := serveTools(t, Options{Mode: "focused", DisabledGroups: "D"}, toolsOfEachKind()...)
	for tool, want := range map[string]string{
		"CoreExpert": "error: CoreExpert is off in mode focused; the user can start sap-mcp with SAP_MCP_MODE=expert",
		"History": "error: History is off in mode focused; " +
			"the user can start sap-mcp with SAP_MCP_ENABLED_GROUPS=H or SAP_MCP_MODE=everyday",
		"Debug":   "error: Debug is off; the user can take D out of SAP_MCP_DISABLED_GROUPS",
		"Unheard": "protocol error: ",
	} {
		f.wantStart(tool, `{"name":"a"}`, want)
	}
}

func TestBadOptionsStopTheServer(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]Options{
		`unknown mode "all"; use one of focused, everyday, expert, full`: {Mode: "all"},
		`unknown tool group "Z"`:                   {EnabledGroups: "C,Z"},
		"D (debugger and running code)":            {DisabledGroups: "debugger"},
		"SAP_MCP_MAX_OUTPUT must be at least 1000": {MaxOutput: 10},
	} {
		if _, err := NewServer(options, "", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
