package tools

import (
	"context"

	"sap-mcp/internal/change"
)

// reportSet words what became of a set of changes.
func reportSet(_ context.Context, _ *call, result change.Result, err error, _ bool) (string, error) {
	var r report
	for _, s := range result.Steps {
		for _, source := range s.Rewritten() {
			r.add("%s\n%s", source.Part, change.ShortDiff(source.Before, source.After))
		}
	}
	return r.String(), err
}
