package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"testing"
)

// lookups are the ways to tell a socket's account that can run here.
var lookups = map[string]func(context.Context, socket) (bool, error){"native": isOwnSocket}

// connection returns both ends of a new connection.
func connection(t *testing.T, listenOn, dial string) (client, accepted net.Conn) {
	t.Helper()
	listener, err := Bind(t.Context(), listenOn, 0)
	if err != nil {
		t.Skip(err) // no IPv6
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if client, err = new(net.Dialer).DialContext(t.Context(), "tcp", net.JoinHostPort(dial, port)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	if accepted, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = accepted.Close() })
	return client, accepted
}

func wantOwn(t *testing.T, what string, s socket, want bool) {
	t.Helper()
	for name, isOwn := range lookups {
		if got, err := isOwn(t.Context(), s); got != want || err != nil {
			t.Errorf("%s, %s: got %t, %v", name, what, got, err)
		}
	}
}

func TestOnlyAnOpenSocketOfThisAccountIsOwn(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "::1"} {
		t.Run(host, func(t *testing.T) {
			client, accepted := connection(t, host, host)
			own := clientOf(accepted)
			wantOwn(t, "open", own, true)
			wantOwn(t, "another address", socket{netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), own.local.Port()), own.remote}, false)
			wantOwn(t, "another server", socket{own.local, netip.AddrPortFrom(own.remote.Addr(), 1)}, false)
			_ = client.Close()
			_ = accepted.Close()
			wantOwn(t, "closed", own, false)
		})
	}
}

func TestAConnectionIsLookedUpOnce(t *testing.T) {
	client, accepted := connection(t, "127.0.0.1", "127.0.0.1")
	ctx := guard{Options: Options{Logger: slog.New(slog.DiscardHandler)}}.withAccount(t.Context(), accepted)
	first := fromOwnAccount(ctx)
	_ = client.Close() // a second look would not find it
	if !first || !fromOwnAccount(ctx) {
		t.Error("the connection does not count as this account's")
	}
}

func TestAnAccountThatCannotBeToldNeedsTheToken(t *testing.T) {
	for _, c := range []struct {
		options    Options
		sent, want string
	}{
		{Options{GuestToken: "guest"}, "Bearer guest", "404"},
		{Options{GuestToken: "guest"}, "", GuestTokenFile},
		{Options{GuestToken: "guest"}, "Bearer other", GuestTokenFile},
		{Options{GuestToken: "guest", Token: "set"}, "Bearer guest", "the value of SAP_MCP_TOKEN"},
		{Options{}, "Bearer ", "with SAP_MCP_TOKEN set"},
	} {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", c.sent)
		guard{Options: c.options}.requireToken(http.NotFoundHandler()).ServeHTTP(reply, request)
		if !strings.Contains(reply.Body.String(), c.want) {
			t.Errorf("%q: got %d %s, want %s", c.sent, reply.Code, reply.Body, c.want)
		}
	}
}
