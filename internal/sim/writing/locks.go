package writing

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/transports"
	"sap-mcp/internal/sim/web"
)

// lock is an entry of the lock table. It ends with its context.
type lock struct {
	user, handle string
	context      *web.StatefulContext // nil for a lock of LockAs
}

// LockAs locks an object as a user's editor would, until release is called.
// An empty user means the system's own.
func (s *Writer) LockAs(user, objectType, name string) (release func()) {
	key, held := repo.KeyOf(objectType, name), &lock{user: s.UserOrDefault(user)}
	s.Changing.Lock()
	defer s.Changing.Unlock()
	s.locks[key] = held
	return func() {
		s.Changing.Lock()
		defer s.Changing.Unlock()
		if s.locks[key] == held {
			delete(s.locks, key)
		}
	}
}

// SaveUnlessLocked gives an object's main source a draft as a user's editor would, which a lock keeps out.
func (s *Writer) SaveUnlessLocked(user, objectType, name, source string) (saved bool) {
	key := repo.KeyOf(objectType, name)
	s.Changing.Lock()
	defer s.Changing.Unlock()
	return s.lockOn(key) == nil && s.Objects.Update(key, func(o *repo.Object) (*repo.Object, error) {
		return o.WithDraft(repo.MainPart, source, user), nil
	}) == nil
}

// lockOn returns the live lock of an object, or nil.
func (s *Writer) lockOn(key repo.ObjectKey) *lock {
	if l := s.locks[key]; l != nil && l.context != nil && l.context.Over() {
		delete(s.locks, key)
	}
	return s.locks[key]
}

func (s *Writer) countLocks(stats *web.Stats) {
	s.Changing.Lock()
	defer s.Changing.Unlock()
	for key := range s.locks {
		if s.lockOn(key) != nil {
			stats.Locks++
		}
	}
}

// CheckUnlocked refuses if anybody, the caller included, edits one of the objects.
func (s *Writer) CheckUnlocked(objects ...*repo.Object) error {
	for _, o := range objects {
		if l := s.lockOn(o.Key()); l != nil {
			return web.Refuse(http.StatusForbidden, "ExceptionResourceNoAccess", "User %s is currently editing %s", l.user, o.Name).
				Keyed("EU", "510", l.user, o.Name)
		}
	}
	return nil
}

// holds reports whether the call brings the object's handle, in the context that got it.
func (s *Writer) holds(c *web.Call, o *repo.Object) bool {
	l := s.lockOn(o.Key())
	return l != nil && c.Context != nil && l.context == c.Context && l.handle == c.Query.Get("lockHandle")
}

// CheckHandle refuses a call that does not hold the object's lock.
func (s *Writer) CheckHandle(c *web.Call, o *repo.Object) error {
	handle, err := c.Parameter("lockHandle")
	if err != nil || s.holds(c, o) {
		return err
	}
	return web.Refuse(http.StatusLocked, "ExceptionResourceInvalidLockHandle",
		"Resource INCLUDE %s is not locked (invalid lock handle: %s)", o.Name, handle).
		Keyed("SADT_RESOURCE", "026", "INCLUDE", o.Name, handle)
}

// LockAction locks or unlocks an object.
func (s *Writer) LockAction(c *web.Call, o *repo.Object) (web.Reply, error) {
	action, err := c.Parameter("_action")
	switch {
	case err != nil:
		return web.Reply{}, err
	case action == "LOCK":
		return s.lock(c, o)
	case action != "UNLOCK":
		return web.Reply{}, web.InvalidData("Action %s is not valid", action)
	case s.holds(c, o):
		delete(s.locks, o.Key())
	}
	return web.Reply{}, nil // also for a wrong or spent handle
}

func (s *Writer) lock(c *web.Call, o *repo.Object) (web.Reply, error) {
	if err := c.Negotiate(web.Route{Produces: []string{web.MediaASX}}); err != nil {
		return web.Reply{}, err
	}
	if _, err := c.Parameter("accessMode"); err != nil {
		return web.Reply{}, err
	}
	if err := s.CheckUnlocked(o); err != nil {
		return web.Reply{}, err
	}
	handle := s.newHandle()
	if c.Context != nil { // else the handle is dead before the client sees it
		s.locks[o.Key()] = &lock{user: c.Session.User, handle: handle, context: c.Context}
	}
	holder := cmp.Or(s.Holder(transports.EntryOf(o)), &transports.TransportRequest{})
	support := ""
	if o.Kind == repo.ClassKind {
		support = "NoModification" // although the class can be changed
	}
	return c.Data("com.sap.adt.lock.Result",
		web.Leaf("LOCK_HANDLE", handle),
		web.Leaf("CORRNR", holder.Number), web.Leaf("CORRUSER", holder.Owner), web.Leaf("CORRTEXT", holder.Description),
		web.Leaf("IS_LOCAL", web.ABAPBool(!s.Transportable(o))), web.El("IS_LINK_UP"),
		web.Leaf("MODIFICATION_SUPPORT", support), web.El("SCOPE_MESSAGES"),
	)
}

// newHandle is hexadecimal, or on the older release base64. That one always
// has the three characters that a query must escape.
func (s *Writer) newHandle() string {
	random := make([]byte, 20)
	_, _ = rand.Read(random) // it never fails
	if s.Is750() {
		return "+/" + base64.StdEncoding.EncodeToString(random)[2:]
	}
	return fmt.Sprintf("%X", random)
}
