package landscape_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/landscape"
	"sap-mcp/internal/sim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// sap is a simulated system on a loopback port.
type sap struct {
	*sim.System
	url       string
	loggedOff chan struct{} // closed after the first log-off
}

func start(t *testing.T) sap {
	t.Helper()
	s := sap{System: sim.New(sim.Options{}), loggedOff: make(chan struct{})}
	signal := sync.OnceFunc(func() { close(s.loggedOff) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(w, r)
		if strings.HasSuffix(r.URL.Path, "/logoff") {
			signal()
		}
	}))
	t.Cleanup(func() {
		must(t, s.Close())
		server.Close()
	})
	s.url = server.URL
	return s
}

// entry is the system's part of a systems file, with further fields if given.
func (s sap) entry(name string, fields ...string) string {
	return s.entryWith(name, sim.DefaultPassword, fields...)
}

func (s sap) entryWith(name, password string, fields ...string) string {
	logon := fmt.Sprintf(`"url": %q, "username": "DEVELOPER", "password": %q`, s.url, password)
	return fmt.Sprintf("%q: {%s}", name, strings.Join(append(fields, logon), ", "))
}

func file(entries ...string) string { return `{"systems": {` + strings.Join(entries, ",\n") + "}}" }

// site is a landscape with its systems file.
type site struct {
	*landscape.Landscape
	path  string
	log   bytes.Buffer
	saves int
}

// open starts without a file if content is empty.
func open(t *testing.T, content string) *site {
	t.Helper()
	s := &site{path: filepath.Join(t.TempDir(), config.FileName)}
	if content != "" {
		s.save(t, content)
	}
	var err error
	s.Landscape, err = landscape.Open(s.path, landscape.Options{StateDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&s.log, nil))})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close(context.Background())) })
	return s
}

// save writes the file a second after the last time, as a person would.
func (s *site) save(t *testing.T, content string) {
	t.Helper()
	must(t, os.WriteFile(s.path, []byte(content), 0o600))
	s.saves++
	at := time.Date(2026, 1, 1, 0, 0, s.saves, 0, time.UTC)
	must(t, os.Chtimes(s.path, at, at))
}

func (s *site) names() string {
	var names []string
	for _, system := range s.Configured() {
		names = append(names, system.Name)
	}
	return strings.Join(names, " ")
}

// call uses a system for one request.
func (s *site) call(t *testing.T, name string) error {
	t.Helper()
	system, release, err := s.Use(landscape.LocalUser, name)
	if err != nil {
		return err
	}
	defer release()
	return ping(t, system)
}

func ping(t *testing.T, system *landscape.System) error {
	t.Helper()
	conn, err := system.Connect(t.Context())
	if err == nil {
		_, err = conn.HTTP.Do(t.Context(), icf.Request{Path: "/sap/bc/adt/core/discovery"})
	}
	return err
}

func TestNamesMatchInAnyCase(t *testing.T) {
	t.Parallel()
	system := start(t)
	s := open(t, file(system.entry("QAS"), system.entry("Dev")))
	const padded = " qas\n"
	for asked, want := range map[string]string{"Dev": "Dev", "DEV": "Dev", padded: "QAS"} {
		found, release, err := s.Use(landscape.LocalUser, asked)
		must(t, err)
		equal(t, asked, found.Config.Name, want)
		release()
	}
	says(t, s.call(t, "DE"), `unknown system "DE"; pass one of Dev, QAS`)
	says(t, s.call(t, ""), "several systems are configured; pass system as one of Dev, QAS")
	equal(t, "requests", system.Stats().Requests, 0)

	s.save(t, file(system.entry("Dev")))
	must(t, s.call(t, ""))
	says(t, s.call(t, "QAS"), "unknown system")
}

func TestAFixedLandscapeNeedsNoFile(t *testing.T) {
	t.Parallel()
	s := &site{Landscape: landscape.Fixed([]config.System{config.Defaults("DEV")}, landscape.Options{})}
	equal(t, "systems", s.names(), "DEV")
	must(t, s.Problem())
	must(t, s.Close(t.Context()))
}

func TestASystemThatCannotConnectFailsAloneAndUntilMended(t *testing.T) {
	t.Setenv("LANDSCAPE_TEST_PASSWORD", "")
	system := start(t)
	s := open(t, file(system.entry("DEV"),
		fmt.Sprintf(`"QAS": {"url": %q, "username": "DEVELOPER", "password_env": "LANDSCAPE_TEST_PASSWORD"}`, system.url)))
	says(t, s.call(t, "QAS"), "LANDSCAPE_TEST_PASSWORD")
	must(t, s.call(t, "DEV"))
	t.Setenv("LANDSCAPE_TEST_PASSWORD", sim.DefaultPassword)
	must(t, s.call(t, "QAS"))
}

func TestCloseWaitsForCallsAndLogsOffEverywhere(t *testing.T) {
	t.Parallel()
	busy, idle := start(t), start(t)
	s := open(t, file(busy.entry("DEV"), idle.entry("QAS")))
	must(t, s.call(t, "QAS"))
	system, release, err := s.Use(landscape.LocalUser, "DEV")
	must(t, err)

	closed := make(chan error)
	go func() { closed <- s.Close(t.Context()) }()
	<-idle.loggedOff
	says(t, s.call(t, "DEV"), "shutting down")
	pinged := ping(t, system)
	release()
	must(t, errors.Join(pinged, <-closed))
	equal(t, "open sessions", busy.Stats().OpenSessions+idle.Stats().OpenSessions, 0)
}

func TestCloseLogsOffWhenACallOutstaysIt(t *testing.T) {
	t.Parallel()
	dev := start(t)
	s := open(t, file(dev.entry("DEV")))
	system, release, err := s.Use(landscape.LocalUser, "DEV")
	must(t, err)
	defer release()
	must(t, ping(t, system))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, s.Close(ctx))
	equal(t, "open sessions", dev.Stats().OpenSessions, 0)
}

func says(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error %q lacks %q", err, part)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
