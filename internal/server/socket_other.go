//go:build !linux && !windows

package server

import "context"

// isOwnSocket reports whether this process's account holds the socket.
func isOwnSocket(ctx context.Context, wanted socket) (bool, error) {
	return lsofListsSocket(ctx, wanted)
}
