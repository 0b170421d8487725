package icf_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/sim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	graphPath   = "/sap/bc/adt/compatibility/graph"
	printerPath = "/sap/bc/adt/abapsource/prettyprinter"

	wrongPassword = "Mistyped-7"
	crowd         = 50
)

// One request of each kind that the client treats differently.
var (
	read   = icf.Request{Path: graphPath}
	query  = icf.Request{Method: http.MethodPost, Path: printerPath, ContentType: "text/plain", Body: []byte("REPORT z.")}
	change = icf.Request{Method: http.MethodPost, Path: printerPath, ContentType: "text/plain", Body: []byte("REPORT z."), Changes: true}

	kinds = map[string]icf.Request{"read": read, "query": query, "change": change}
)

// distinctRead does not merge with a read of another number.
func distinctRead(n int) icf.Request {
	return icf.Request{Path: graphPath, Query: url.Values{"n": {strconv.Itoa(n)}}}
}

// sap is a simulated system on a loopback port.
type sap struct {
	*sim.System
	url string
}

func start(t *testing.T, options sim.Options) sap {
	t.Helper()
	return startBehind(t, options, func(system http.Handler) http.Handler { return system })
}

// startBehind puts a gateway in front of the system.
func startBehind(t *testing.T, options sim.Options, gateway func(http.Handler) http.Handler) sap {
	t.Helper()
	system := sim.New(options)
	url := serve(t, gateway(system).ServeHTTP)
	t.Cleanup(func() { must(t, system.Close()) })
	return sap{system, url}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := newServer(t, handler)
	server.Start()
	return server.URL
}

func newServer(t *testing.T, handler http.Handler) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	return server
}

type setting func(*icf.Options)

func withWrongPassword(o *icf.Options) { passwordOf(o).Password = wrongPassword }

func passwordOf(o *icf.Options) *icf.Password { return o.Authenticator.(*icf.Password) }

func withRefusals(dir string) setting {
	return func(o *icf.Options) { passwordOf(o).Refusals = icf.RefusalsIn(dir) }
}

func connect(t *testing.T, url string, settings ...setting) *icf.Client {
	t.Helper()
	options := icf.Options{
		Endpoint:      config.Endpoint{URL: url, Client: "100", Language: "EN", VerifySSL: true},
		Authenticator: &icf.Password{User: "DEVELOPER", Password: sim.DefaultPassword},
	}
	for _, apply := range settings {
		apply(&options)
	}
	client, err := icf.New(options)
	must(t, err)
	t.Cleanup(func() { _ = client.Close(context.Background()) })
	return client
}

// loggedOn returns a client that has a session and a token, with the counts at zero.
func (s sap) loggedOn(t *testing.T, settings ...setting) *icf.Client {
	t.Helper()
	client := connect(t, s.url, settings...)
	do(t, client, query)
	s.ResetStats()
	return client
}

// sent returns the requests that arrived for a path.
func (s sap) sent(path string) []sim.Request {
	var found []sim.Request
	for _, r := range s.Requests() {
		if r.Path == path {
			found = append(found, r)
		}
	}
	return found
}

func (s sap) expectOpen(t *testing.T, sessions, contexts int) {
	t.Helper()
	stats := s.Stats()
	equal(t, "open security sessions", stats.OpenSessions, sessions)
	equal(t, "open contexts", stats.OpenContexts, contexts)
}

// withoutSessionCookie is the gateway for a system that keeps no security
// session for its clients, and so wants the password with every request.
func withoutSessionCookie(system http.Handler) http.Handler {
	var mu sync.Mutex
	var session string
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		if _, password, _ := r.BasicAuth(); password == sim.DefaultPassword && session != "" {
			r.Header.Add("Cookie", session)
		}
		mu.Unlock()
		reply := httptest.NewRecorder()
		system.ServeHTTP(reply, r)
		for name, values := range reply.Header() {
			for _, value := range values {
				if !strings.HasPrefix(value, "SAP_SESSIONID_") {
					w.Header().Add(name, value)
					continue
				}
				mu.Lock()
				session, _, _ = strings.Cut(value, ";")
				mu.Unlock()
			}
		}
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}

// sender is a Client or a Session.
type sender interface {
	Do(context.Context, icf.Request) (*icf.Response, error)
}

func do(t *testing.T, s sender, req icf.Request) *icf.Response {
	t.Helper()
	resp, err := s.Do(t.Context(), req)
	must(t, err)
	return resp
}

func try(t *testing.T, s sender, req icf.Request) error {
	t.Helper()
	_, err := s.Do(t.Context(), req)
	return err
}

// begin sends a request in the background.
func begin(ctx context.Context, s sender, req icf.Request) <-chan error {
	outcome := make(chan error, 1)
	go func() {
		_, err := s.Do(ctx, req)
		outcome <- err
	}()
	return outcome
}

// rush makes a crowd of calls at once: reads, queries and changes, some in sessions.
func rush(t *testing.T, client *icf.Client) []error {
	t.Helper()
	errs := make([]error, crowd)
	var calls sync.WaitGroup
	for i := range errs {
		calls.Go(func() {
			req := []icf.Request{read, query, change}[i%3]
			if i%4 != 0 {
				errs[i] = try(t, client, req)
				return
			}
			session := client.NewSession()
			errs[i] = errors.Join(try(t, session, req), session.Close(t.Context()))
		})
	}
	calls.Wait()
	return errs
}

// each runs a parallel subtest for every case.
func each[C any](t *testing.T, cases map[string]C, test func(*testing.T, C)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func html() http.Header { return http.Header{"Content-Type": {"text/html; charset=utf-8"}} }

func as[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got %T (%v), want %T", err, err, typed)
	}
	return typed
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func says(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func omits(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || strings.Contains(err.Error(), part) {
			t.Errorf("want an error without %q, got %q", part, err)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
