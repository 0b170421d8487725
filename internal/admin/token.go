package admin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"sap-mcp/internal/config"
)

const (
	tokenFile  = "admin-token"
	signInPath = "/signin"
)

// Token opens the admin API, and issues the passes of browsers. It lasts until its file is deleted.
type Token struct {
	config.Secret
	passes *passes
}

// NewToken returns a token that is stored nowhere, and neither are its passes.
func NewToken() Token { return Token{config.Secret(rand.Text()), new(passes)} }

// LoadToken returns the token of a state folder, and makes one if there is none.
func LoadToken(ctx context.Context, stateDir string) (Token, error) {
	secret, err := config.LoadToken(ctx, filepath.Join(stateDir, tokenFile))
	if err != nil {
		return Token{}, err
	}
	return Token{secret, &passes{dir: filepath.Join(stateDir, passesDir)}}, nil
}

// Link signs in to the page at base once, and only for a time: other users of the computer can
// read a browser's command line, and logs get shared. Next to an error, it works in this process alone.
func (t Token) Link(base string, life time.Duration) (string, error) {
	text, err := t.issue(ticketTo(base), life)
	return base + signInPath + "?" + url.Values{"ticket": {text}}.Encode(), err
}

// is compares signatures, so that the time taken hides the length too.
func (t Token) is(text string) bool {
	return hmac.Equal([]byte(t.sign("token", text)), []byte(t.sign("token", t.Reveal())))
}

func (t Token) sign(purpose, text string) string {
	mac := hmac.New(sha256.New, []byte(t.Reveal()))
	mac.Write([]byte(purpose + " " + text))
	return fmt.Sprintf("%x", mac.Sum(nil))
}
