package server_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/server"
)

var revisions = []string{"2025-03-26", "2025-11-25", "2026-07-28"}

// fixture is an MCP server with two tools: "size" counts the bytes of its
// text, and "wait" runs until it is cancelled.
type fixture struct {
	tools              *mcp.Server
	started, cancelled chan struct{}
}

type sizeInput struct {
	Text string `json:"text"`
}

func newFixture() fixture {
	f := fixture{mcp.NewServer(&mcp.Implementation{Name: "test"}, nil), make(chan struct{}), make(chan struct{})}
	mcp.AddTool(f.tools, &mcp.Tool{Name: "size"},
		func(_ context.Context, _ *mcp.CallToolRequest, in sizeInput) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strconv.Itoa(len(in.Text))}}}, nil, nil
		})
	mcp.AddTool(f.tools, &mcp.Tool{Name: "wait"},
		func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			close(f.started)
			<-ctx.Done()
			close(f.cancelled)
			return nil, nil, ctx.Err()
		})
	return f
}

type running struct {
	fixture
	url  string
	stop func()
}

// start serves on loopback until stop is called or the test ends.
func start(t *testing.T, opts server.Options) running {
	t.Helper()
	opts.Host = "127.0.0.1"
	ctx, cancel := context.WithCancel(t.Context())
	s, err := server.Listen(ctx, opts)
	if err != nil {
		t.Fatal(err)
	}
	f := newFixture()
	done := make(chan error)
	go func() { done <- s.Serve(ctx, f.tools, http.NotFoundHandler()) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return running{f, s.URL(), stop}
}

func (r running) port(t *testing.T) int {
	t.Helper()
	u, err := url.Parse(r.url)
	if err != nil {
		t.Fatal(err)
	}
	port, _ := strconv.Atoi(u.Port())
	return port
}

// direct keeps no connection, so that none outlives a server.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func connect(t *testing.T, transport mcp.Transport, revision string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("negotiated %s, want %s", got, revision)
	}
	return session
}

func (r running) transport() *mcp.StreamableClientTransport {
	return &mcp.StreamableClientTransport{Endpoint: r.url, HTTPClient: direct}
}

func wantSize(t *testing.T, session *mcp.ClientSession, size int) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "size", Arguments: sizeInput{strings.Repeat("x", size)}})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; got != strconv.Itoa(size) {
		t.Fatalf("got %s, want %d", got, size)
	}
}

func eachRevision(t *testing.T, test func(t *testing.T, revision string)) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) { test(t, revision) })
	}
}

func TestCallAndCancel(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		r := start(t, server.Options{})
		session := connect(t, r.transport(), revision)
		wantSize(t, session, 3)

		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			<-r.started
			cancel()
		}()
		if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		<-r.cancelled
	})
}

func TestClientOutlivesARestart(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		first := start(t, server.Options{})
		session := connect(t, first.transport(), revision)
		wantSize(t, session, 1)
		first.stop()
		second := start(t, server.Options{Port: first.port(t)})
		wantSize(t, session, 2)
		second.stop()
	})
}

func TestShutdownCancelsCallsAndLetsThemAnswer(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		r := start(t, server.Options{Logger: slog.New(slog.NewTextHandler(failOnWrite{t}, nil))})
		session := connect(t, r.transport(), revision)
		go func() {
			<-r.started
			r.stop()
		}()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "wait"})
		if err != nil || !result.IsError {
			t.Errorf("got %+v, %v; want the tool's own error", result, err)
		}
	})
}

func TestEndedSessionIsGone(t *testing.T) {
	r := start(t, server.Options{})
	session := connect(t, r.transport(), "2025-11-25")
	id := session.ID()
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	if status, _ := send(t, direct, post(t, r.url, strings.NewReader(ping), "Mcp-Session-Id", id)); status != http.StatusNotFound {
		t.Errorf("got %d, want 404", status)
	}
}

func TestBusyPortNamesItsHolder(t *testing.T) {
	holder, err := server.Bind(t.Context(), "127.0.0.1", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer holder.Close()
	port := holder.Addr().(*net.TCPAddr).Port

	_, err = server.Listen(t.Context(), server.Options{Host: "127.0.0.1", Port: port})
	want := fmt.Sprintf("port %d is in use by PID %d (server.test", port, os.Getpid())
	if _, ok := errors.AsType[*server.PortBusyError](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUnsafeOptionsAreRefused(t *testing.T) {
	for _, c := range []struct {
		opts server.Options
		want string
	}{
		{server.Options{Host: "0.0.0.0"}, "needs a token"},
		{server.Options{Host: ""}, "needs a token"},
		{server.Options{Host: "0.0.0.0", Token: "t"}, "needs TLS"},
		{server.Options{Host: "127.0.0.1", BehindProxy: true}, "needs a token"},
		{server.Options{Host: "127.0.0.1", AllowedHosts: []string{"mcp.example"}}, "needs a token"},
		{server.Options{Host: "127.0.0.1", Token: "t "}, "without spaces"},
		{server.Options{Host: "127.0.0.1", TLSCert: "cert.pem"}, "needs both"},
		{server.Options{Host: "127.0.0.1", TLSCert: "none.pem", TLSKey: "none.pem"}, "cannot load"},
		{server.Options{Host: "127.0.0.1", Port: 70000}, "not a port"},
	} {
		if _, err := server.Listen(t.Context(), c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.opts, err, c.want)
		}
	}
}

// failOnWrite is the log of a server that has nothing to warn of.
type failOnWrite struct{ t *testing.T }

func (w failOnWrite) Write(p []byte) (int, error) {
	w.t.Errorf("logged %s", p)
	return len(p), nil
}
