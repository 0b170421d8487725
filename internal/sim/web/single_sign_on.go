package web

import (
	"crypto/rand"
	"net/http"
	"strings"
)

const ticketCookie = "MYSAPSSO2"

// BrowserLogon logs a user on as a browser would. It returns the cookies of the
// new security session and of a logon ticket, or nil if the user cannot log on.
func (s *Server) BrowserLogon(name string) (session, ticket *http.Cookie) {
	opened := s.Sessions.signOn(name)
	if opened == nil {
		return nil, nil
	}
	ticket = &http.Cookie{Name: ticketCookie, Value: rand.Text() + "%2F" + rand.Text() + "%3D"}
	s.Sessions.mu.Lock()
	defer s.Sessions.mu.Unlock()
	s.Sessions.tickets[ticket.Value] = opened.User
	return &http.Cookie{Name: s.sessionCookie(), Value: opened.id}, ticket
}

// ExpireTickets makes every logon ticket invalid. Sessions stay open.
func (s *Server) ExpireTickets() {
	s.Sessions.mu.Lock()
	defer s.Sessions.mu.Unlock()
	clear(s.Sessions.tickets)
}

// vouchedUser returns the user whom a client certificate or a logon ticket
// names, or "". Neither is a password, so neither counts as a failed logon.
func (c *Call) vouchedUser() string {
	sessions := c.server.Sessions
	if state := c.Request.TLS; state != nil && len(state.VerifiedChains) > 0 {
		if name := strings.ToUpper(state.PeerCertificates[0].Subject.CommonName); sessions.Knows(name) {
			return name
		}
	}
	sessions.mu.Lock()
	defer sessions.mu.Unlock()
	return sessions.tickets[c.cookie(ticketCookie)]
}

// signOn opens a security session without a password, or returns nil.
func (s *Sessions) signOn(name string) *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	name = strings.ToUpper(name)
	if u := s.users[name]; u == nil || u.locked() {
		return nil
	}
	return s.openSession(name)
}
