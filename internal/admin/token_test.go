package admin

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestProcessesAgreeOnOneToken(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "new")
	tokens := make([]Token, 8)
	var loading sync.WaitGroup
	for i := range tokens {
		loading.Go(func() {
			var err error
			if tokens[i], err = LoadToken(t.Context(), state); err != nil {
				t.Error(err)
			}
		})
	}
	loading.Wait()
	for _, token := range tokens {
		if token.Secret != tokens[0].Secret || token.is("") {
			t.Fatal("the tokens differ, or are empty")
		}
	}
}

func TestADamagedTokenOpensNothing(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"", "\n", "short"} {
		state := t.TempDir()
		if err := os.WriteFile(filepath.Join(state, tokenFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadToken(t.Context(), state); err == nil || !strings.Contains(err.Error(), "delete the file") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestPassesExpire(t *testing.T) {
	state := t.TempDir()
	stored, err := LoadToken(t.Context(), state)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		const session purpose = "session"
		for _, token := range []Token{stored, NewToken(), stored} {
			text, err := token.issue(session, time.Hour)
			time.Sleep(time.Hour - time.Second)
			if err != nil || !token.accepts(session, text) {
				t.Errorf("a pass ends early: %v", err)
			}
			time.Sleep(time.Second)
			if withdrawn, _ := token.withdraw(session, text); withdrawn || token.accepts(session, text) ||
				token.accepts(session, "9"+text) {
				t.Error("a pass outlives its time")
			}
		}
	})
	if records, _ := os.ReadDir(filepath.Join(state, passesDir)); len(records) != 1 {
		t.Errorf("want only the last record, got %v", records)
	}
}
