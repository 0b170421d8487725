package server

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/panics"
)

// shutdownGrace is how long cancelled calls get to back out and answer.
const shutdownGrace = 10 * time.Second

// cancelCallsWith cancels every running call when stop ends. The SDK detaches
// a call from its connection, and would wait for it without end.
func cancelCallsWith(stop context.Context, tools *mcp.Server) {
	tools.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			ctx, cancel := endingWith(ctx, stop)
			defer cancel()
			return next(ctx, method, req)
		}
	})
}

// endingWith returns a child of ctx that also ends when stop does.
func endingWith(ctx, stop context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	unhook := context.AfterFunc(stop, cancel)
	return ctx, func() {
		unhook()
		cancel()
	}
}

// closeSessions waits for the sessions and their calls to end, as long as ctx lasts.
func closeSessions(ctx context.Context, tools *mcp.Server) {
	panics.Wait(ctx, func() {
		for session := range tools.Sessions() {
			_ = session.Close()
		}
	})
}
