package sim

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
)

// lock is an entry of the lock table. It ends with its context.
type lock struct {
	user, handle string
	context      *statefulContext // nil for a lock of LockAs
}

// LockAs locks an object as a user's editor would, until release is called.
// An empty user means the system's own.
func (s *System) LockAs(user, objectType, name string) (release func()) {
	key, held := keyOf(objectType, name), &lock{user: s.userOrDefault(user)}
	s.changing.Lock()
	defer s.changing.Unlock()
	s.locks[key] = held
	return func() {
		s.changing.Lock()
		defer s.changing.Unlock()
		if s.locks[key] == held {
			delete(s.locks, key)
		}
	}
}

// lockOn returns the live lock of an object, or nil.
func (s *System) lockOn(key objectKey) *lock {
	if l := s.locks[key]; l != nil && l.context != nil && s.sessions.context(l.context.id) == nil {
		delete(s.locks, key)
	}
	return s.locks[key]
}

func (s *System) countLocks() int {
	s.changing.Lock()
	defer s.changing.Unlock()
	count := 0
	for key := range s.locks {
		if s.lockOn(key) != nil {
			count++
		}
	}
	return count
}

// checkUnlocked refuses if anybody, the caller included, edits one of the objects.
func (s *System) checkUnlocked(objects ...*object) error {
	for _, o := range objects {
		if l := s.lockOn(o.key()); l != nil {
			return refuse(http.StatusForbidden, "ExceptionResourceNoAccess", "User %s is currently editing %s", l.user, o.name).
				keyed("EU", "510", l.user, o.name)
		}
	}
	return nil
}

// refusal renders an error. To a session cookie without a password, the older
// release reports a lock conflict with the page of a failed logon.
func (c *call) refusal(err error) reply {
	e, ok := errors.AsType[*exception](err)
	conflict := ok && len(e.t100) > 1 && e.t100[0] == "EU" && e.t100[1] == "510" && c.request.Method == http.MethodPost
	if !conflict || !c.system.is750() || c.request.Header.Get("Authorization") != "" {
		return errorReply(err)
	}
	return errorPage(cmp.Or(c.system.options.LockPageStatus, http.StatusForbidden), "Logon Error Message", "Logon failed", "")
}

// holds reports whether the call brings the object's handle, in the context that got it.
func (c *call) holds(o *object) bool {
	l := c.system.lockOn(o.key())
	return l != nil && c.context != nil && l.context == c.context && l.handle == c.query.Get("lockHandle")
}

func (c *call) checkHandle(o *object) error {
	handle, err := c.parameter("lockHandle")
	if err != nil || c.holds(o) {
		return err
	}
	return refuse(http.StatusLocked, "ExceptionResourceInvalidLockHandle", "Resource INCLUDE %s is not locked (invalid lock handle: %s)", o.name, handle).
		keyed("SADT_RESOURCE", "026", "INCLUDE", o.name, handle)
}

func (s *System) lockAction(c *call, o *object) (reply, error) {
	action, err := c.parameter("_action")
	switch {
	case err != nil:
		return reply{}, err
	case action == "LOCK":
		return s.lock(c, o)
	case action != "UNLOCK":
		return reply{}, invalidData("Action %s is not valid", action)
	case c.holds(o):
		delete(s.locks, o.key())
	}
	return reply{}, nil // also for a wrong or spent handle
}

func (s *System) lock(c *call, o *object) (reply, error) {
	if err := c.negotiate(route{produces: []string{mediaASX}}); err != nil {
		return reply{}, err
	}
	if _, err := c.parameter("accessMode"); err != nil {
		return reply{}, err
	}
	if err := s.checkUnlocked(o); err != nil {
		return reply{}, err
	}
	handle := s.newHandle()
	if c.context != nil { // else the handle is dead before the client sees it
		s.locks[o.key()] = &lock{user: c.session.user, handle: handle, context: c.context}
	}
	holder := s.organizer.holder(entryOf(o))
	if holder == nil {
		holder = &TransportRequest{}
	}
	support := ""
	if o.kind == classKind {
		support = "NoModification" // although the class can be changed
	}
	return c.data("com.sap.adt.lock.Result",
		leaf("LOCK_HANDLE", handle),
		leaf("CORRNR", holder.Number), leaf("CORRUSER", holder.Owner), leaf("CORRTEXT", holder.Description),
		leaf("IS_LOCAL", abapBool(!s.transportable(o))), el("IS_LINK_UP"),
		leaf("MODIFICATION_SUPPORT", support), el("SCOPE_MESSAGES"),
	)
}

// newHandle is hexadecimal, or on the older release base64. That one always
// has the three characters that a query must escape.
func (s *System) newHandle() string {
	random := []byte(rand.Text()[:20])
	if s.is750() {
		return "+/" + base64.StdEncoding.EncodeToString(random)[2:]
	}
	return fmt.Sprintf("%X", random)
}

func abapBool(on bool) string {
	if on {
		return "X"
	}
	return ""
}
