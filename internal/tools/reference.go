package tools

import (
	"cmp"
	_ "embed"
	"slices"
)

//go:embed conventions.md
var conventions string

// Reference is the text of docs/tools.md.
func Reference() string {
	var r report
	r.add("# Tools\n\n<!-- Generated from the catalogue: go generate ./internal/tools -->\n")
	r.add("| Mode | Tools |\n|---|---|")
	for mode := range Full + 1 {
		offered := slices.DeleteFunc(Catalogue(), func(t Tool) bool { return !selection{mode: mode}.offers(t) })
		r.add("| `%s` | %d |", mode, len(offered))
	}
	r.add("\n%s", conventions)
	for _, g := range groups {
		members := slices.DeleteFunc(Catalogue(), func(t Tool) bool { return t.Group != g.group })
		if len(members) > 0 {
			r.add("## %s\n", join(": ", prefixed("Group ", string(g.group)), g.title))
		}
		for _, tool := range members {
			r.addTool(tool)
		}
	}
	return r.String()
}

var effectWords = map[Effect]string{ReadsOnly: "Read-only", Adds: "Changes, without overwriting", Overwrites: "Can overwrite or remove"}

func (r *report) addTool(tool Tool) {
	r.add("### %s\n", tool.Name)
	r.add("%s\n", join(" ", tool.Description, tool.Details))
	r.add("%s. From mode `%s`.\n", effectWords[tool.Effect], tool.Mode)
	if len(tool.arguments) == 0 {
		return
	}
	r.add("| Argument | Type | At most | Meaning |\n|---|---|---|---|")
	for _, a := range tool.arguments {
		kind := join(", ", schemaOf(a.field.Type).Type, when(a.required, "required"))
		r.add("| `%s` | %s | %s | %s |", a.name, kind, a.statedLimit(), cmp.Or(a.doc, a.help))
	}
	r.add("")
}
