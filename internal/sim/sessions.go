package sim

import (
	"crypto/rand"
	"strings"
	"sync"
)

// failuresToLock is SAP's default for login/fails_to_user_lock.
const failuresToLock = 5

type user struct {
	password string
	failures int // since the last logon
}

func (u *user) locked() bool { return u.failures >= failuresToLock }

// session is a security session: one logon and the CSRF token that goes with it.
type session struct {
	id, user, token string
	activated       sync.Map // the keys of the objects
}

// statefulContext is an ABAP session that outlives a request.
type statefulContext struct {
	id      string
	session *session
	turn    chan struct{} // full while a request runs: a context serves one at a time
	ended   chan struct{}
}

func (c *statefulContext) over() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// sessions knows who may log on and who has.
type sessions struct {
	mu       sync.Mutex
	users    map[string]*user
	tickets  map[string]string // the user of each logon ticket
	open     map[string]*session
	contexts map[string]*statefulContext
}

func newSessions() *sessions {
	return &sessions{users: map[string]*user{}, tickets: map[string]string{}, open: map[string]*session{}, contexts: map[string]*statefulContext{}}
}

// SetPassword creates a user, or gives one another password and unlocks it.
// Sessions that are open stay valid.
func (s *System) SetPassword(name, password string) {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	s.sessions.users[strings.ToUpper(name)] = &user{password: password}
}

// UserLocked reports whether too many wrong passwords have locked a user.
func (s *System) UserLocked(name string) bool {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	u := s.sessions.users[strings.ToUpper(name)]
	return u != nil && u.locked()
}

// ExpireSessions ends every security session and every stateful context.
func (s *System) ExpireSessions() {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	clear(s.sessions.open)
	for _, c := range s.sessions.contexts {
		s.sessions.drop(c)
	}
}

func (s *sessions) knows(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.users[name] != nil
}

// logOn opens a security session, or returns nil.
func (s *sessions) logOn(name, password string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	name = strings.ToUpper(name)
	u := s.users[name]
	if u == nil || u.locked() {
		return nil
	}
	if u.password != password {
		u.failures++
		return nil
	}
	u.failures = 0
	return s.openSession(name)
}

// openSession needs its caller to hold the lock.
func (s *sessions) openSession(name string) *session {
	opened := &session{id: rand.Text() + "%3d", user: name, token: rand.Text()[:22] + "=="}
	s.open[opened.id] = opened
	return opened
}

// logOff ends a security session and its contexts.
func (s *sessions) logOff(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
	for _, c := range s.contexts {
		if c.session.id == id {
			s.drop(c)
		}
	}
}

func (s *sessions) session(id string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[id]
}

func (s *sessions) openContext(owner *session) *statefulContext {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &statefulContext{id: "SID%3aANON%3asapsim%3a" + rand.Text(), session: owner, turn: make(chan struct{}, 1), ended: make(chan struct{})}
	s.contexts[c.id] = c
	if s.open[owner.id] == nil { // a log-off has overtaken the request
		s.drop(c)
	}
	return c
}

// context returns a context that is alive, or nil.
func (s *sessions) context(id string) *statefulContext {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.contexts[id]
}

func (s *sessions) endContext(c *statefulContext) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(c)
}

// drop ends a context, unless it has ended. The caller holds the lock.
func (s *sessions) drop(c *statefulContext) {
	if s.contexts[c.id] != nil {
		delete(s.contexts, c.id)
		close(c.ended)
	}
}

func (s *sessions) count() (open, contexts int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open), len(s.contexts)
}
