package server

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// rowLayout has the offsets in a row of a TCP table. The PID is followed by the time of binding.
type rowLayout struct {
	family, size, addressSize                 int
	local, localPort, remote, remotePort, pid int
}

// rowLayouts are MIB_TCPROW_OWNER_MODULE and MIB_TCP6ROW_OWNER_MODULE.
var rowLayouts = []rowLayout{
	{family: windows.AF_INET, size: 160, addressSize: 4, local: 4, localPort: 8, remote: 12, remotePort: 16, pid: 20},
	{family: windows.AF_INET6, size: 192, addressSize: 16, local: 0, localPort: 20, remote: 24, remotePort: 44, pid: 52},
}

func (l rowLayout) socket(row []byte) socket {
	end := func(address, port int) netip.AddrPort {
		ip, _ := netip.AddrFromSlice(row[address:][:l.addressSize])
		return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(row[port:]))
	}
	return socketAt(end(l.local, l.localPort), end(l.remote, l.remotePort))
}

// isOwnSocket reports whether this process's account holds the socket.
func isOwnSocket(ctx context.Context, wanted socket) (bool, error) {
	const firstRow = 8 // after the count and its padding
	for _, layout := range rowLayouts {
		table, err := tcpTable(ctx, layout.family)
		if err != nil {
			return false, err
		}
		for i := range int(binary.LittleEndian.Uint32(table)) {
			row := table[firstRow+i*layout.size:]
			pid, bound := binary.LittleEndian.Uint32(row[layout.pid:]), binary.LittleEndian.Uint64(row[layout.pid+4:])
			if pid != 0 && layout.socket(row) == wanted { // a closed socket lingers without a PID
				return isOwnProcess(pid, bound)
			}
		}
	}
	return false, nil
}

func tcpTable(ctx context.Context, family int) ([]byte, error) {
	const ownerModuleConnections = 7                                   // TCP_TABLE_OWNER_MODULE_CONNECTIONS
	for size := uint32(64 << 10); ctx.Err() == nil; size += size / 4 { // it may grow between two calls
		table := make([]byte, size)
		status, _, _ := getExtendedTCPTable.Call(
			uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, uintptr(family), ownerModuleConnections, 0)
		if status == 0 {
			return table, nil
		}
		if err := windows.Errno(status); err != windows.ERROR_INSUFFICIENT_BUFFER {
			return nil, fmt.Errorf("listing the TCP connections: %w", err)
		}
	}
	return nil, ctx.Err()
}

// isOwnProcess takes the time when the PID bound its socket, as a FILETIME, or 0 if that is not told.
func isOwnProcess(pid uint32, bound uint64) (bool, error) {
	user, started, err := describeProcess(pid)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) { // as it is to the processes of others
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("PID %d: %w", pid, err)
	}
	if bound != 0 && started > bound {
		return false, fmt.Errorf("the process that connected has ended, and another has its PID %d", pid)
	}
	self, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && user.User.Sid.Equals(self.User.Sid), err
}

func describeProcess(pid uint32) (user *windows.Tokenuser, started uint64, err error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return nil, 0, err
	}
	defer windows.Close(process)
	var creation, exit, kernelTime, userTime windows.Filetime
	if err := windows.GetProcessTimes(process, &creation, &exit, &kernelTime, &userTime); err != nil {
		return nil, 0, err
	}
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, 0, err
	}
	defer token.Close()
	user, err = token.GetTokenUser()
	return user, uint64(creation.HighDateTime)<<32 | uint64(creation.LowDateTime), err
}
