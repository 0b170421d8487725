package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sap-mcp/internal/cli"
)

// TestMain makes a copy of this binary that is named sap-mcp.exe the real
// program, except that it stops as soon as it serves.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "sap-mcp.exe" {
		os.Exit(m.Run())
	}
	current, _ := os.Getwd()
	fmt.Printf("Started in %s.\n", current)
	ctx, stop := context.WithCancel(context.Background())
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: stopWhenServing(stop), Err: os.Stderr}))
}

type stopWhenServing context.CancelFunc

func (stop stopWhenServing) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("Stop with Ctrl+C")) {
		defer stop()
	}
	return os.Stdout.Write(p)
}

const ownSystems = `{"systems": {"OWN": {"url": "https://127.0.0.1:1", "username": "ANNA", "password": "x"}}}`

// laptop has the extracted archive, a project that is the current folder, and the user's folder.
type laptop struct {
	*testing.T
	extracted, project, appData string
}

func newLaptop(t *testing.T) laptop {
	home := filepath.Join(t.TempDir(), "Jürgen 李 (R&D)!")
	l := laptop{t, filepath.Join(home, "sap-mcp"), filepath.Join(home, "project"), filepath.Join(home, "AppData")}
	check(t, os.CopyFS(l.extracted, os.DirFS("windows")))
	check(t, os.Mkdir(l.project, 0o700))
	self, err := os.Executable()
	check(t, err)
	write(t, filepath.Join(l.extracted, "sap-mcp.exe"), read(t, os.DirFS(filepath.Dir(self)), filepath.Base(self)))
	write(t, filepath.Join(l.extracted, "systems.example.json"), read(t, os.DirFS(".."), "systems.example.json"))
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "SAP_MCP_") {
			t.Setenv(name, "")
			check(t, os.Unsetenv(name))
		}
	}
	t.Setenv("APPDATA", l.appData)
	t.Setenv("LOCALAPPDATA", filepath.Join(home, "Local"))
	return l
}

// run starts a script by its full path, and returns what it printed.
func (l laptop) run(wantCode int, script, arguments string) string {
	l.Helper()
	cmd := exec.CommandContext(l.Context(), "cmd.exe")
	cmd.Dir = l.project
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: fmt.Sprintf(`cmd.exe /s /c ""%s" %s"`, filepath.Join(l.extracted, script), arguments)}
	out, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != wantCode {
		l.Fatalf("%s %s exited with %d (%v), want %d:\n%s", script, arguments, code, err, wantCode, out)
	}
	return string(out)
}

func TestScriptsKeepTheSystemsFile(t *testing.T) {
	l := newLaptop(t)
	folder := os.DirFS(l.extracted)
	wantText(t, l.run(0, "install.bat", ""), "Created")
	if read(t, folder, "systems.json") != read(t, folder, "systems.example.json") {
		t.Error("systems.json is not the example")
	}
	write(t, filepath.Join(l.extracted, "systems.json"), ownSystems)
	wantText(t, l.run(0, "install.bat", ""), "Keeping")
	wantText(t, l.run(0, "run.bat", "0"), "OWN")
}

func TestScriptsServeFromAFreshArchive(t *testing.T) {
	l := newLaptop(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	check(t, listener.Close())
	wantText(t, l.run(0, "run.bat", port+" expert"),
		"Created", "127.0.0.1:"+port+"/mcp", filepath.Join(l.extracted, "systems.json"), "PRD", "Started in "+l.project+".")
}

func TestScriptsDoNotHideTheUsersSystems(t *testing.T) {
	l := newLaptop(t)
	write(t, filepath.Join(l.appData, "sap-mcp", "systems.json"), ownSystems)
	wantText(t, l.run(0, "install.bat", ""), "Keeping")
	wantText(t, l.run(0, "run.bat", "0"), "OWN")

	named := filepath.Join(l.project, "named.json")
	write(t, named, ownSystems)
	t.Setenv("APPDATA", t.TempDir())
	t.Setenv("SAP_MCP_SYSTEMS", named)
	wantText(t, l.run(0, "run.bat", "0"), named)

	if _, err := os.Stat(filepath.Join(l.extracted, "systems.json")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a second systems file was created (%v)", err)
	}
}

func TestScriptsNameWhatIsWrong(t *testing.T) {
	l := newLaptop(t)
	wantText(t, l.run(2, "run.bat", "expert"), "--port", "expert")
	wantText(t, l.run(1, "run.bat", "0 master"), "master", "focused")
	wantText(t, l.run(2, "run.bat", "0 full more"), "Usage: run.bat [port] [mode]")

	// A double click inside the zip extracts the script alone.
	for _, name := range []string{"sap-mcp.exe", "systems.example.json", "systems.json"} {
		check(t, os.Remove(filepath.Join(l.extracted, name)))
	}
	wantText(t, l.run(1, "run.bat", ""), "Extract the whole archive")
	wantText(t, l.run(1, "install.bat", ""), "Extract the whole archive")
}
