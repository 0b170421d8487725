// Package panics keeps a panic on any goroutine from ending the process, with
// locks held and code stopped in SAP. Every goroutine and timer starts through it.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Catch runs work and turns its panic into an error. The log gets the stack.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in sap-mcp: %v", cause)
		}
	}()
	return work()
}

// Logged wraps work for a timer or a WaitGroup, where nobody waits for an error.
func Logged(work func()) func() {
	return func() {
		_ = Catch(func() error { // has logged it
			work()
			return nil
		})
	}
}

// Go starts work on a goroutine. Whoever waits for it must be told in a defer,
// or be given the error of Catch.
func Go(work func()) { go Logged(work)() }
