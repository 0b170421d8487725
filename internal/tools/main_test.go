package tools_test

import (
	"flag"
	"os"
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// Many tests wait for a timeout, so more of them than there are cores can run at once. A flag on the command line still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	debug.SetGCPercent(300)
	os.Exit(m.Run())
}

// sweepStep is the distance between the requests at which a sweep puts its fault. With
// -short, as under the race detector, it takes a sample.
func sweepStep() int {
	if testing.Short() {
		return 5
	}
	return 1
}

// largeInput marks a test whose megabytes would take the race detector minutes, and show it nothing.
func largeInput(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("works on megabytes")
	}
}
