package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/demo"
)

func TestIndexSparesTheFirstSearchItsReading(t *testing.T) {
	userFile := isolate(t)
	system, err := demo.DEV(sim.Options{Password: "hunter2"})
	if err != nil {
		t.Fatal(err)
	}
	defer system.Close()
	sap := httptest.NewServer(system)
	defer sap.Close()
	logon := `{"url": "` + sap.URL + `", "username": "DEVELOPER", "password": "hunter2", "allow_data": true`
	write(t, userFile, `{"systems": {"DEV": `+logon+`}, "OFF": `+logon+`, "cache": false}}}`)

	got := run(t, "", "index", "dev", "zsales*")
	if got.code != 0 || !strings.HasPrefix(got.err, "[1/") {
		t.Errorf("%+v", got)
	}
	wantText(t, got.out, "Objects read or confirmed: ")
	system.ResetStats()
	wantText(t, output(t, "call", "GrepPackages", "system=DEV", "packages=ZSALES", "pattern=check_authority"), "LZSALES_APIF01")
	for _, request := range system.Requests() {
		byETag := request.Status == http.StatusNotModified // as function groups are confirmed
		if strings.Contains(request.Path, "/oo/interfaces/") || strings.Contains(request.Path, "/functions/") && !byETag {
			t.Errorf("the search read %s", request.Path)
		}
	}
	wantText(t, run(t, "", "index", "OFF", "ZSALES").err, `"cache": false`)
	wantText(t, run(t, "", "index", "DEV", "ZNONE").err, "ZNONE does not exist")
}
