package adt

import (
	"regexp"

	"sap-mcp/internal/object"
)

// RunnerArguments is the program whose comment lines carry the arguments of a report run.
const RunnerArguments = "ZMCP_RUNNER_ARGS"

var selectionValue = regexp.MustCompile(`(?m)^(\*@MCP (?:LOW|HIGH)) .*$`)

// ReadableText is a text of the object as this package reads it back. Selection values
// are masked, so that those of a run under way, or of one that was killed, reach
// no result, journal, cache or export.
func ReadableText(o object.Object, text string) string {
	if o.Name != RunnerArguments {
		return text
	}
	return selectionValue.ReplaceAllString(text, "$1 ?")
}

// HoldsSelectionValues reports whether a text of that program has values, masked or not.
func HoldsSelectionValues(text string) bool { return selectionValue.MatchString(text) }
