package config

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"sap-mcp/internal/panics"
)

const (
	keychainService = "sap-mcp"
	// keychainTimeout leaves a person time to unlock the keychain.
	keychainTimeout = 30 * time.Second
)

var (
	// ErrNoKeychain means that there is no keychain, or that it cannot be opened.
	ErrNoKeychain = errors.New("the keychain of the operating system is not available")
	// ErrNotInKeychain means that the keychain has no entry for a system.
	ErrNotInKeychain = errors.New("the keychain holds no password")

	// keychainTurn keeps calls from piling up behind one that waits for a person.
	keychainTurn = make(chan struct{}, 1)
)

// CheckKeychain returns nil if there is a keychain to keep passwords in, and
// otherwise an [ErrNoKeychain] with the cause.
func CheckKeychain(ctx context.Context) error {
	_, err := readKeychain(ctx, "no such entry")
	if errors.Is(err, ErrNotInKeychain) {
		return nil
	}
	return err
}

// KeychainEntry names the system's entry in the keychain. It is bound to URL,
// client and user, so that no edit of the file sends a password elsewhere.
// Systems with the same entry share its password.
func (s System) KeychainEntry() string {
	entry := strings.ToLower(s.URL) + " " + s.Client + " " + strings.ToUpper(s.Username)
	if s.ClientCert != "" {
		// What opens a certificate file must never go out as the user's password.
		return entry + " " + s.ClientCert
	}
	return entry
}

// StoreInKeychain creates or replaces the system's entry.
func (s System) StoreInKeychain(ctx context.Context, password Secret) error {
	if password == "" {
		return errors.New("an empty password cannot be stored in the keychain")
	}
	_, err := askKeychain(ctx, func() (string, error) {
		return "", keyring.Set(keychainService, s.KeychainEntry(), password.Reveal())
	})
	return err
}

// DeleteFromKeychain removes the system's entry, if there is one.
func (s System) DeleteFromKeychain(ctx context.Context) error {
	_, err := askKeychain(ctx, func() (string, error) { return "", keyring.Delete(keychainService, s.KeychainEntry()) })
	if errors.Is(err, ErrNotInKeychain) {
		return nil
	}
	return err
}

func readKeychain(ctx context.Context, entry string) (Secret, error) {
	return askKeychain(ctx, func() (string, error) { return keyring.Get(keychainService, entry) })
}

// askKeychain makes a call that takes no context and may wait for ever.
func askKeychain(ctx context.Context, call func() (string, error)) (Secret, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, keychainTimeout,
		keychainError(errors.New("it does not answer, and may be waiting to be unlocked")))
	defer cancel()
	select {
	case keychainTurn <- struct{}{}:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	return panics.Await(ctx, func() (Secret, error) {
		password, err := panics.CatchValue(call)
		<-keychainTurn
		return Secret(password), keychainError(err)
	})
}

func keychainError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, keyring.ErrNotFound):
		return ErrNotInKeychain
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return errors.New("the password is too long for the keychain")
	default:
		return fmt.Errorf(`%w (%w): use "password_env" or "password" in place of "password_keychain"`, ErrNoKeychain, err)
	}
}
