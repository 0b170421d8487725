package config

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestAKeychainThatNeverAnswersIsGivenUp(t *testing.T) {
	outside := keychainTurn
	t.Cleanup(func() { keychainTurn = outside })
	synctest.Test(t, func(t *testing.T) {
		keychainTurn = make(chan struct{}, 1) // time passes only while channels of the bubble block
		unlocked, calls := make(chan struct{}), make(chan struct{}, 3)
		locked := func() (string, error) {
			calls <- struct{}{}
			<-unlocked
			return "hunter2", nil
		}
		for range 2 {
			if _, err := askKeychain(t.Context(), locked); !errors.Is(err, ErrNoKeychain) {
				t.Errorf("got %v", err)
			}
		}
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := askKeychain(gone, locked); !errors.Is(err, context.Canceled) || len(calls) != 1 {
			t.Errorf("got %v after %d calls, want one call alone to be waiting", err, len(calls))
		}

		close(unlocked)
		if got, err := askKeychain(t.Context(), locked); err != nil || got != "hunter2" {
			t.Errorf("once unlocked: %v", err)
		}
	})
}
