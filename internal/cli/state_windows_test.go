package cli_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStateLeavesTheRoamingFolderAndTheSystemsStay(t *testing.T) {
	for _, named := range []bool{false, true} {
		systems := isolate(t)
		roaming, local := filepath.Dir(systems), t.TempDir()
		t.Setenv("LocalAppData", local)
		if named { // as in a client configuration from the admin page
			t.Setenv("SAP_MCP_STATE", roaming)
		}
		write(t, systems, unused("ROAMING"))
		write(t, filepath.Join(roaming, "audit.log"), "an earlier call\n")

		wantText(t, run(t, "", "call", "ListSystems").out, "ROAMING")
		log, _ := os.ReadFile(filepath.Join(local, "sap-mcp", "audit.log"))
		wantText(t, string(log), "an earlier call", "ListSystems")
		if left, _ := os.ReadDir(roaming); len(left) != 1 {
			t.Errorf("left in the roaming folder: %v", left)
		}
	}
}
