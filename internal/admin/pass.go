package admin

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A pass stands in for the admin token for a time, and does not give it away: the ticket in a link,
// or the session in a cookie. It counts only while it is on record, so what ends it outlasts a restart.

const (
	passesDir   = "sign-ins"
	sessionLife = 30 * 24 * time.Hour
)

// purpose is what a pass is good for. It names a port, so that a pass which went
// to another program's port opens no server of this state folder.
type purpose string

func ticketTo(address string) purpose  { return purpose("ticket " + portOf(address)) }
func sessionAt(address string) purpose { return purpose("session " + portOf(address)) }

func portOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Port()
	}
	return ""
}

// issue returns a new pass. Next to an error, only this process knows it.
func (t Token) issue(p purpose, life time.Duration) (string, error) {
	text := fmt.Sprintf("%d-%s", time.Now().Add(life).Unix(), rand.Text())
	return text, t.passes.add(t.recordOf(p, text))
}

func (t Token) accepts(p purpose, text string) bool {
	return !expired(text) && t.passes.has(t.recordOf(p, text))
}

// withdraw ends a pass, and reports whether it counted until then.
func (t Token) withdraw(p purpose, text string) (bool, error) {
	if expired(text) {
		return false, nil
	}
	return t.passes.remove(t.recordOf(p, text))
}

// recordOf signs a pass, so that the record does not reveal it, and a new token ends it.
func (t Token) recordOf(p purpose, text string) string {
	return fmt.Sprintf("%d-%s", endOf(text), t.sign(string(p), text))
}

// endOf reads the Unix time that starts a pass and its record. It is 0 for any other text.
func endOf(text string) int64 {
	digits, _, _ := strings.Cut(text, "-")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return seconds
}

func expired(text string) bool { return endOf(text) <= time.Now().Unix() }

// passes keeps each record as the name of an empty file, which all processes of the state folder see.
type passes struct {
	dir      string   // empty for none
	unstored sync.Map // the records that could not be written
	removing sync.Mutex
}

func (p *passes) add(record string) error {
	if p.dir == "" {
		p.unstored.Store(record, true)
		return nil
	}
	p.dropExpired()
	err := os.MkdirAll(p.dir, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(p.dir, record), nil, 0o600)
	}
	if err != nil {
		p.unstored.Store(record, true)
		return fmt.Errorf("cannot record the sign-in: %w", err)
	}
	return nil
}

func (p *passes) has(record string) bool {
	if _, found := p.unstored.Load(record); found || p.dir == "" {
		return found
	}
	_, err := os.Stat(filepath.Join(p.dir, record))
	return err == nil
}

func (p *passes) remove(record string) (found bool, err error) {
	if _, found := p.unstored.LoadAndDelete(record); found || p.dir == "" {
		return found, nil
	}
	p.removing.Lock() // on Windows, two deletions of one file can both succeed
	defer p.removing.Unlock()
	if err = os.Remove(filepath.Join(p.dir, record)); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (p *passes) dropExpired() {
	records, _ := os.ReadDir(p.dir) // no folder, no records
	for _, record := range records {
		if expired(record.Name()) {
			_ = os.Remove(filepath.Join(p.dir, record.Name())) // it opens nothing any more
		}
	}
}
