package server

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const errAddressInUse = syscall.EADDRINUSE

// portHolder finds the process with a descriptor for the listening socket.
// Only root sees those of other users.
func portHolder(ctx context.Context, port int) (pid int, program string) {
	sockets := listeningSockets(ctx, port)
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if ctx.Err() != nil {
			break
		}
		if target, _ := os.Readlink(descriptor); sockets[target] {
			process := filepath.Dir(filepath.Dir(descriptor))
			pid, _ = strconv.Atoi(filepath.Base(process))
			name, _ := os.ReadFile(filepath.Join(process, "comm"))
			return pid, strings.TrimSpace(string(name))
		}
	}
	return 0, ""
}

// listeningSockets names the sockets as the links in /proc/PID/fd do.
func listeningSockets(ctx context.Context, port int) map[string]bool {
	sockets := map[string]bool{}
	_ = scanSockets(ctx, func(row socketRow) (stop bool) { // without the tables, the holder stays unnamed
		if row.listening && int(row.local.Port()) == port {
			sockets["socket:["+row.inode+"]"] = true
		}
		return false
	})
	return sockets
}
