package server

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// socketRow is a line of the kernel's tables of TCP sockets.
type socketRow struct {
	socket
	listening  bool
	uid, inode string
}

// isOwnSocket reports whether this process's account holds the socket.
func isOwnSocket(ctx context.Context, wanted socket) (own bool, err error) {
	found := false
	// The kernel writes a table in pieces, and can skip a row while other sockets close.
	for try := 0; try < 2 && !found && err == nil; try++ {
		err = scanSockets(ctx, func(row socketRow) (stop bool) {
			// A socket that was closed lingers without an inode, and may show as root's.
			found = row.socket == wanted && row.inode != "0"
			if found {
				own = row.uid == strconv.Itoa(os.Geteuid())
			}
			return found
		})
	}
	return own, err
}

// scanSockets visits the sockets of IPv4, then those of IPv6.
func scanSockets(ctx context.Context, visit func(socketRow) (stop bool)) error {
	stopped, err := scanTable(ctx, "/proc/net/tcp", visit)
	if stopped || err != nil {
		return err
	}
	if _, err = scanTable(ctx, "/proc/net/tcp6", visit); errors.Is(err, fs.ErrNotExist) {
		return nil // IPv6 is switched off
	}
	return err
}

func scanTable(ctx context.Context, path string, visit func(socketRow) (stop bool)) (stopped bool, err error) {
	const local, remote, state, uid, inode, listening = 1, 2, 3, 7, 9, "0A"
	table, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer table.Close()
	lines := bufio.NewScanner(table)
	for !stopped && ctx.Err() == nil && lines.Scan() {
		if row := strings.Fields(lines.Text()); len(row) > inode {
			ends := socketAt(procAddress(row[local]), procAddress(row[remote]))
			stopped = visit(socketRow{ends, row[state] == listening, row[uid], row[inode]})
		}
	}
	return stopped, errors.Join(lines.Err(), ctx.Err())
}

// procAddress reads "0100007F:223D", whose address is 32-bit words in the machine's byte order.
// Any other text, such as the table's heading, gives no valid address.
func procAddress(text string) netip.AddrPort {
	digits, portDigits, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(digits)
	for word := raw; len(word) >= 4; word = word[4:] {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(portDigits, 16, 16)
	return netip.AddrPortFrom(address, uint16(port))
}
