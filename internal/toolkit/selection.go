package toolkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Mode is the size of the tool list. Each mode holds the smaller ones.
type Mode int

// The modes, from the smallest.
const (
	Focused Mode = iota
	Expert
	Full
)

var modeNames = []string{"focused", "expert", "full"}

func (m Mode) String() string { return modeNames[m] }

// Group is the letter of a set of tools that can be switched on or off together.
type Group string

// The groups. Core tools are always on.
const (
	Core        Group = ""
	Transports  Group = "C"
	Debugger    Group = "D"
	Diagnostics Group = "P"
	History     Group = "H"
	Quality     Group = "Q"
	Texts       Group = "T"
	Git         Group = "G"
	Helpers     Group = "X"
)

type groupTitle struct {
	Group Group
	Title string
}

// Groups lists the groups of tools with their titles.
var Groups = []groupTitle{
	{Core, "Core"}, {Transports, "transport requests"}, {Debugger, "debugger and running code"},
	{Diagnostics, "runtime diagnostics"}, {History, "history and landscape"}, {Quality, "quality"},
	{Texts, "texts and languages"}, {Git, "abapGit"}, {Helpers, "helpers"},
}

// selection says which tools a server offers.
type selection struct {
	ActiveMode        Mode
	enabled, disabled []Group
}

func parseSelection(options Options) (selection, error) {
	mode := slices.Index(modeNames, strings.ToLower(cmp.Or(strings.TrimSpace(options.Mode), Focused.String())))
	if mode < 0 {
		return selection{}, fmt.Errorf("unknown mode %q; use one of %s", options.Mode, strings.Join(modeNames, ", "))
	}
	enabled, err := parseGroups(options.EnabledGroups)
	if err != nil {
		return selection{}, err
	}
	disabled, err := parseGroups(options.DisabledGroups)
	return selection{Mode(mode), enabled, disabled}, err
}

func parseGroups(list string) ([]Group, error) {
	var parsed []Group
	for letter := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		group := Group(strings.ToUpper(letter))
		if !slices.ContainsFunc(Groups, func(g groupTitle) bool { return g.Group == group }) {
			var known []string
			for _, g := range Groups[1:] {
				known = append(known, fmt.Sprintf("%s (%s)", g.Group, g.Title))
			}
			return nil, fmt.Errorf("unknown tool group %q; use letters such as C,D from: %s", letter, strings.Join(known, ", "))
		}
		parsed = append(parsed, group)
	}
	return parsed, nil
}

func (s selection) offers(tool Tool) bool {
	return !slices.Contains(s.disabled, tool.Group) && (tool.Mode <= s.ActiveMode || slices.Contains(s.enabled, tool.Group))
}

// howToEnable tells the user how to get a tool that is not offered.
func (s selection) howToEnable(tool Tool) string {
	switch {
	case slices.Contains(s.disabled, tool.Group):
		return fmt.Sprintf("%s is off; the user can take %s out of SAP_MCP_DISABLED_GROUPS", tool.Name, tool.Group)
	case tool.Group != Core:
		return fmt.Sprintf("%s is off in mode %s; the user can start sap-mcp with SAP_MCP_ENABLED_GROUPS=%s or SAP_MCP_MODE=%s",
			tool.Name, s.ActiveMode, tool.Group, tool.Mode)
	default:
		return fmt.Sprintf("%s is off in mode %s; the user can start sap-mcp with SAP_MCP_MODE=%s", tool.Name, s.ActiveMode, tool.Mode)
	}
}
