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
