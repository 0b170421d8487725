package icf

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// Password logs on with user and password. It does not send a refused one
// again, since each wrong password counts towards locking the user.
type Password struct {
	User, Password string
	// LookUp, if set, replaces Password before each logon.
	LookUp func(context.Context) (string, error)
	// Refusals outlasts the Client. With nil, only this value remembers a refusal.
	Refusals Refusals

	anonymous
	account string // URL, client and user

	mu         sync.Mutex // guards Password too
	refusal    error      // why no logon is tried, or nil
	remembered bool       // the refusal is in Refusals too
	allowed    bool       // a person asked for a try, but Refusals could not forget
}

// UserName implements [Authenticator].
func (p *Password) UserName() string { return p.User }

func (p *Password) attach(w *wire) {
	// SAP ignores the case of a user name.
	p.account = fmt.Sprintf("%q %q %q", strings.ToLower(w.base.String()), w.query.Get("sap-client"), strings.ToUpper(p.User))
}

// key names the credentials to Refusals. The lock must be held.
func (p *Password) key() string { return fmt.Sprintf("%s %q", p.account, p.Password) }

// prepare takes in a password that has changed.
func (p *Password) prepare(ctx context.Context, _ bool) error {
	if p.LookUp != nil {
		password, err := p.LookUp(ctx)
		if err != nil {
			return err
		}
		p.mu.Lock()
		if password != p.Password {
			p.Password, p.refusal, p.remembered, p.allowed = password, nil, false, false
		}
		p.mu.Unlock()
	}
	return p.check()
}

// check says why no logon may be tried. It follows what other processes have
// remembered or forgotten.
func (p *Password) check() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Refusals == nil || p.allowed || p.refusal != nil && !p.remembered {
		return p.refusal
	}
	p.remembered = p.Refusals.Refused(p.key())
	if !p.remembered {
		p.refusal = nil
	} else if p.refusal == nil {
		p.refusal = &LogonError{Reason: PasswordRefused, User: p.User, Latched: true}
	}
	return p.refusal
}

func (p *Password) authorize(header http.Header) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.refusal == nil {
		(&http.Request{Header: header}).SetBasicAuth(p.User, p.Password)
	}
	return p.refusal
}

// denied takes a logon page or a redirect like a 401: an ICF service can be set up
// to answer a wrong password with either, and it counts as a failed logon all the same.
func (p *Password) denied(denial *LogonError) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed, p.remembered = false, false
	if p.Refusals != nil && denial.Reason != Redirected {
		denial.notRemembered = p.Refusals.Remember(p.key())
		p.remembered = denial.notRemembered == nil
	}
	latched := *denial
	latched.Latched = true
	p.refusal = &latched
}

func (p *Password) isRefused(bool) bool { return p.check() != nil }

func (p *Password) forgetRefusal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusal, p.remembered, p.allowed = nil, false, false
	if p.Refusals != nil {
		err := p.Refusals.Forget(p.key())
		p.allowed = err != nil
	}
}
