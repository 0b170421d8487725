package tools

import (
	_ "embed"
	"slices"
	"strings"

	"sap-mcp/internal/toolkit"
)

//go:embed conventions.md
var conventions string

// Reference is the text of docs/tools.md.
func Reference() string {
	var r report
	r.add("# Tools\n\n<!-- Generated from the catalogue: go generate ./internal/tools -->\n")
	r.add("| Mode | Tools |\n|---|---|")
	for _, mode := range toolkit.Modes {
		offered := slices.DeleteFunc(Catalogue(), func(t tool) bool { return !mode.Has(t) })
		r.add("| `%s` | %d |", mode, len(offered))
	}
	r.add("\n%s", toolkit.WithLabels(conventions))
	for _, g := range toolkit.Groups {
		members := slices.DeleteFunc(Catalogue(), func(t tool) bool { return t.Group != g.Group })
		if len(members) > 0 {
			r.add("## %s\n", join(": ", prefixed("Group ", string(g.Group)), g.Title))
		}
		for _, tool := range members {
			r.addTool(tool)
		}
	}
	return r.String()
}

var effectWords = map[toolkit.Effect]string{
	toolkit.ReadsOnly: "Read-only", toolkit.Adds: "Changes, without overwriting", toolkit.Overwrites: "Can overwrite or remove",
}

func (r *report) addTool(tool tool) {
	r.add("### %s\n", tool.Name)
	r.add("%s\n", join(" ", tool.Description, tool.Details))
	r.add("%s. Modes: %s.\n", effectWords[tool.Effect], strings.Join(tool.Modes(), ", "))
	if len(tool.Arguments()) == 0 {
		return
	}
	r.add("| Argument | Type | At most | Meaning |\n|---|---|---|---|")
	for _, a := range tool.Arguments() {
		r.add("| `%s` | %s | %s | %s |", a.Name, join(", ", a.Type, when(a.Required, "required")), a.Limit, a.Meaning)
	}
	r.add("")
}
