//go:build !windows

package server

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// lsofListsSocket looks for the socket among those of this account's processes. With -Fn,
// lsof prints each as "n127.0.0.1:50123->127.0.0.1:8765". It is built on Linux to be tested there.
func lsofListsSocket(ctx context.Context, wanted socket) (bool, error) {
	account, port := strconv.Itoa(os.Geteuid()), strconv.Itoa(int(wanted.local.Port()))
	out, err := exec.CommandContext(ctx, "lsof", "-nPw", "-a", "-u", account, "-iTCP:"+port, "-Fn").Output()
	for line := range strings.Lines(string(out)) {
		name, isName := strings.CutPrefix(strings.TrimSpace(line), "n")
		from, to, _ := strings.Cut(name, "->")
		local, _ := netip.ParseAddrPort(from) // what is no address matches none
		remote, _ := netip.ParseAddrPort(to)
		if isName && socketAt(local, remote) == wanted {
			return true, nil
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 { // it found nothing
		return false, nil
	}
	return false, err
}
