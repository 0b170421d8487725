package server

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
)

func init() {
	if _, err := exec.LookPath("lsof"); err == nil {
		lookups["lsof"] = lsofListsSocket
	}
}

// acceptFrom connects a socket that the caller made, and returns the server's end.
func acceptFrom(t *testing.T, descriptor int, address func(port int) syscall.Sockaddr) net.Conn {
	t.Helper()
	t.Cleanup(func() { _ = syscall.Close(descriptor) })
	listener, err := Bind(t.Context(), "127.0.0.1", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if err := syscall.Connect(descriptor, address(listener.Addr().(*net.TCPAddr).Port)); err != nil {
		t.Fatal(err)
	}
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = accepted.Close() })
	return accepted
}

// Java and .NET reach an IPv4 address through a socket of IPv6.
func TestAMappedAddressIsOwn(t *testing.T) {
	descriptor, err := syscall.Socket(syscall.AF_INET6, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Skip(err)
	}
	accepted := acceptFrom(t, descriptor, func(port int) syscall.Sockaddr {
		return &syscall.SockaddrInet6{Port: port, Addr: [16]byte(net.IPv4(127, 0, 0, 1))}
	})
	wantOwn(t, "mapped", clientOf(accepted), true)
}

func TestASocketOfAnotherAccountIsNotOwn(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make a socket for another account")
	}
	const nobody = 65534
	runtime.LockOSThread() // a socket belongs to its thread's account for files
	_ = syscall.Setfsuid(nobody)
	descriptor, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	_ = syscall.Setfsuid(0)
	runtime.UnlockOSThread()
	if err != nil {
		t.Fatal(err)
	}
	accepted := acceptFrom(t, descriptor, func(port int) syscall.Sockaddr {
		return &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}
	})
	if own, err := isOwnSocket(t.Context(), clientOf(accepted)); own || err != nil {
		t.Errorf("got %t, %v", own, err)
	}
}
