package admin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sap-mcp/internal/admin"
)

func TestUndoIsLoggedFirstAndAKilledOneShowsAsUnfinished(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.call("WriteSource", fields{"object_type": "PROG", "name": "ZTAX_SCRATCH", "source": "REPORT ztax_scratch.", "force": true},
		"activated")
	s.api("POST /api/changes/1/undo", nil).want(200)
	wantUndo := func(outcome string) {
		t.Helper()
		if got := get[admin.CallList](s, "/api/calls").Calls; len(got) != 2 || got[0].Tool != "Admin page" || got[0].Outcome != outcome {
			t.Errorf("want the write and an undo that is %s: %+v", outcome, got)
		}
	}
	wantUndo("ok")

	path := filepath.Join(s.state, "audit.log")
	log, err := os.ReadFile(path)
	must(t, err)
	lastLine := strings.LastIndex(string(log), `{"v":1`)
	must(t, os.WriteFile(path, log[:lastLine], 0o600))
	wantUndo("unfinished")
}
