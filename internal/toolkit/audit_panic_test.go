package toolkit

import (
	"context"
	"testing"

	"sap-mcp/internal/landscape"
)

func TestPanicIsAuditedAsFailure(t *testing.T) {
	t.Parallel()
	var systems *landscape.Landscape
	f := serveTools(t, Options{}, madeUp("Break", func(_ context.Context, c *Call, _ echoArgs) (string, error) {
		systems = c.Landscape
		panic("broken")
	}))
	f.wantStart("Break", `{"name":"za"}`, "error: internal error in sap-mcp: broken")
	lines, err := systems.Audit().Recent(2)
	if err != nil || len(lines) != 1 || lines[0].Object != "ZA" || lines[0].Outcome != "failed" {
		t.Errorf("got %+v, %v", lines, err)
	}
}
