package cli_test

import (
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/demo"
)

func TestCallReadsFromASimulatedFolder(t *testing.T) {
	userFile := isolate(t)
	const source = "REPORT zhello.\nWRITE 'a@b=ü'.\n"
	write(t, "repo/zhello.prog.abap", source)
	banner, _ := background(t, "sim", "--port=0", "--dir=repo", "--package=ZHELLO", "--release=7.50")
	write(t, userFile, regexp.MustCompile(`\{.*\}`).FindString(banner))

	write(t, "name.txt", "\uFEFFzhello")
	wantText(t, output(t, "call", "getprogram", "name=@name.txt"), source+"hash: ")
	wantText(t, output(t, "call", "GrepPackages", "packages=ZHELLO", "pattern=@@b=ü{1,2}", "max_results=10"), "WRITE 'a@b=ü'.")
}

func TestCallShowsProgressApartFromTheResult(t *testing.T) {
	userFile := isolate(t)
	banner, _ := background(t, "sim", "--port=0", "--latency=5ms")
	write(t, userFile, regexp.MustCompile(`\{.*\}`).FindString(banner))
	t.Setenv("SAP_MCP_WORKSPACE", t.TempDir())

	for _, call := range [][]string{{"GitExport"}, {"GitImport", "dry_run=true"}} {
		got := run(t, "", append([]string{"call", "--progress"}, append(call, "package=ZSALES", "directory=sales")...)...)
		if got.code != 0 || !regexp.MustCompile(`^\[\d+/\d+\] (reading|comparing) `).MatchString(got.err) ||
			strings.Contains(got.out, "[") {
			t.Errorf("%s: %+v", call[0], got)
		}
	}
}

func TestCommandsLogOff(t *testing.T) {
	userFile := isolate(t)
	system, err := demo.DEV(sim.Options{Password: "hunter2"})
	if err != nil {
		t.Fatal(err)
	}
	defer system.Close()
	sap := httptest.NewServer(system)
	defer sap.Close()
	write(t, userFile, `{"systems": {"DEV": {"url": "`+sap.URL+`", "username": "DEVELOPER", "password": "hunter2"}}}`)

	for name, command := range map[string]func(){
		"call":  func() { output(t, "call", "GetSystemInfo") },
		"stdio": func() { run(t, strings.Replace(listSystems, "ListSystems", "GetSystemInfo", 1), "stdio") },
		"serve": func() {
			banner, stop := background(t, "--port=0")
			callAt(t, banner, "GetSystemInfo", map[string]string{})
			stop()
		},
	} {
		system.ResetStats()
		command()
		if stats := system.Stats(); stats.Logons != 1 || stats.OpenSessions != 0 {
			t.Errorf("%s: want one logon and no session left, got %+v", name, stats)
		}
	}
}
