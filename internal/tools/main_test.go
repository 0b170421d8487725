package tools_test

import (
	"flag"
	"os"
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// Many tests wait for a timeout, so more of them than there are cores can run at once.
	// Not so with -short: under the race detector they would starve each other into those timeouts.
	flag.Parse()
	if !testing.Short() {
		_ = flag.Set("test.parallel", "6") // package testing defines it
		flag.Parse()                       // the command line still wins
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
