package server

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"time"
)

// lookupLimit bounds the search for a connection's account.
const lookupLimit = 10 * time.Second

// socket is one end of a TCP connection.
type socket struct{ local, remote netip.AddrPort }

// socketAt spells an IPv4 address one way, since only one end may see it mapped into IPv6.
func socketAt(local, remote netip.AddrPort) socket {
	plain := func(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }
	return socket{plain(local), plain(remote)}
}

// clientOf returns the other end of a connection that the server accepted.
func clientOf(conn net.Conn) socket {
	return socketAt(conn.RemoteAddr().(*net.TCPAddr).AddrPort(), conn.LocalAddr().(*net.TCPAddr).AddrPort())
}

type accountKey struct{}

// withAccount lets the requests of a connection share one look at who made it.
// The first that asks does the work, so that accepting never waits for it.
func (g guard) withAccount(ctx context.Context, conn net.Conn) context.Context {
	client := clientOf(conn)
	return context.WithValue(ctx, accountKey{}, sync.OnceValue(func() bool {
		ctx, cancel := context.WithTimeout(ctx, lookupLimit)
		defer cancel()
		own, err := isOwnSocket(ctx, client)
		if err != nil {
			g.Logger.Warn("cannot tell which account a client runs as, so it needs the token", "cause", err)
		}
		return own
	}))
}

// fromOwnAccount reports whether a request is known to come from the account that runs the server.
func fromOwnAccount(request context.Context) bool {
	own, ok := request.Value(accountKey{}).(func() bool)
	return ok && own()
}
