package runs

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/panics"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// listener is an open poll. It stays registered when its client has left.
type listener struct {
	identity debuggerIdentity
	heard    chan heard
}

// heard is what ends a poll. The zero value is no news.
type heard struct {
	debuggee *web.Element
	conflict error
}

// debuggerIdentity says whose code a debugger wants, and which IDE it is.
type debuggerIdentity struct{ user, ide string }

func identityOf(c *web.Call) (debuggerIdentity, error) {
	const idLength = 32
	mode, err := c.Parameter("debuggingMode")
	if err == nil && mode != "user" {
		err = web.InvalidData("The simulator has no debugging mode %s", mode)
	}
	ide := c.Query.Get("ideId")
	return debuggerIdentity{user: c.Query.Get("requestUser"), ide: ide[:min(len(ide), idLength)]}, err
}

// listenerOf returns the listener that catches a user's code, or nil.
func (g *debugging) listenerOf(user string) *listener {
	for _, l := range slices.Backward(g.listeners) {
		if l.identity.user == user {
			return l
		}
	}
	return nil
}

// rival returns the listener of another IDE for the same user, or nil.
func (g *debugging) rival(identity debuggerIdentity) *listener {
	if l := g.listenerOf(identity.user); l != nil && l.identity.ide != identity.ide {
		return l
	}
	return nil
}

// answer ends a poll, unless it has ended.
func (g *debugging) answer(l *listener, news heard) {
	if i := slices.Index(g.listeners, l); i >= 0 {
		g.listeners = slices.Delete(g.listeners, i, i+1)
		l.heard <- news
	}
}

func listenerConflict(subType, user string) *web.Exception {
	return debuggerFailure(http.StatusConflict, subType).
		With("conflictText", "Another session already exists with global debugging scope for user "+user).With("ideUser", user)
}

func (g *debugging) register(identity debuggerIdentity, checkConflict bool) (*listener, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for rival := g.rival(identity); rival != nil; rival = g.rival(identity) {
		if checkConflict {
			return nil, listenerConflict("conflictDetected", identity.user)
		}
		g.answer(rival, heard{conflict: listenerConflict("conflictNotification", identity.user)})
	}
	l := &listener{identity, make(chan heard, 1)}
	g.listeners = append(g.listeners, l)
	return l, nil
}

// ListenAs registers a listener of another IDE until stop is called. It never
// attaches. An empty user means the system's own.
func (s *Runtime) ListenAs(user string) (stop func()) {
	l, _ := s.debugging.register(debuggerIdentity{s.UserOrDefault(user), web.NewGUID()}, false) // no check, so no conflict
	return func() { s.debugging.withdraw(l) }
}

func (g *debugging) withdraw(l *listener) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answer(l, heard{})
}

func (s *Runtime) listen(c *web.Call) (web.Reply, error) {
	identity, err := identityOf(c)
	if err != nil {
		return web.Reply{}, err
	}
	seconds, err := strconv.ParseUint(cmp.Or(c.Query.Get("timeout"), "240"), 10, 31)
	if err != nil {
		return web.Reply{}, web.InvalidData("%s is not a valid timeout", c.Query.Get("timeout"))
	}
	l, err := s.debugging.register(identity, c.Query.Get("checkConflict") == "true")
	if err != nil {
		return web.Reply{}, err
	}
	expire := func() { s.debugging.withdraw(l) }
	defer time.AfterFunc(time.Duration(seconds)*time.Second, panics.Logged(expire)).Stop()
	defer context.AfterFunc(s.Running, panics.Logged(expire))()

	news := <-l.heard
	if news.debuggee == nil {
		return web.Reply{}, news.conflict
	}
	if c.Request.Header.Get("Accept") != "" { // a wrong one shows only now
		if err := c.Negotiate(web.Route{Produces: []string{web.MediaASX}}); err != nil {
			return web.Reply{}, err
		}
	}
	return c.Data("com.sap.adt.debugger.DebuggeesList", news.debuggee)
}

func (s *Runtime) checkListener(c *web.Call) (web.Reply, error) {
	identity, err := identityOf(c)
	if err != nil {
		return web.Reply{}, err
	}
	g, checkConflict := &s.debugging, c.Query.Get("checkConflict") == "true"
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case checkConflict && g.rival(identity) != nil:
		return web.Reply{}, listenerConflict("conflictDetected", identity.user)
	case !checkConflict && g.listenerOf(identity.user) == nil:
		return web.Reply{}, web.NotFound("Resource   does not exist.")
	}
	return web.Reply{}, nil
}

// deleteListeners on 7.58 does nothing if the request has ids, and without
// them takes the user's breakpoints too.
func (s *Runtime) deleteListeners(c *web.Call) (web.Reply, error) {
	identity, err := identityOf(c)
	if err != nil || identity.ide != "" && !s.Is750() {
		return web.Reply{}, err
	}
	g := &s.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, l := range slices.Clone(g.listeners) {
		if l.identity.user == identity.user && cmp.Or(identity.ide, l.identity.ide) == l.identity.ide {
			g.answer(l, heard{})
		}
	}
	if !s.Is750() {
		delete(g.breakpoints, identity.user)
	}
	return web.Reply{}, nil
}

// element describes a stopped debuggee to the listener.
func (d *debuggee) element() *web.Element {
	s, top := d.system, d.stop.frames[len(d.stop.frames)-1]
	at, kind, dumpURI := s.PointAt(top.site()), "DEBUGGEE", ""
	if d.dumpID != "" {
		kind, dumpURI = "POSTMORTEM", web.ADTRoot+"/runtime/dump/"+d.dumpID
	}
	const noDate, noTime = "0000-00-00", "00:00:00"
	return web.El("STPDA_DEBUGGEE").Add(web.FieldElements(
		"CLIENT", s.Options().Client, "DEBUGGEE_ID", d.id, "TERMINAL_ID", "", "IDE_ID", "", "DEBUGGEE_USER", d.x.trace.User,
		"PRG_CURR", at.Program, "INCL_CURR", at.Include, "LINE_CURR", strconv.Itoa(at.Line), "RFCDEST", s.InstanceName(),
		"APPLSERVER", "", "SYSID", "", "SYSNR", "0", "DBGKEY", "", "TSTMP", "0", "DBGEE_KIND", kind,
		"DUMPID", "", "DUMPDATE", noDate, "DUMPTIME", noTime, "DUMPHOST", "", "DUMPMODNO", "0", "LISTENER_CTX_ID", "",
		"IS_ATTACH_IMPOSSIBLE", "false", "APPSERVER", web.ApplicationHost, "IS_SAME_SERVER", "true", "CAN_ADT_CROSS_SERVER", "true",
		"INSTANCE_NAME", s.InstanceName(), "HOST", web.ApplicationHost,
		"DUMP_ID", d.dumpID, "DUMP_DATE", noDate, "DUMP_TIME", noTime, "DUMP_HOST", "", "DUMP_UNAME", "", "DUMP_MODNO", "0",
		"DUMP_CLIENT", "", "DUMP_URI", dumpURI,
		"URI", at.URI, "TYPE", top.source.Object.Kind.ADTType, "NAME", debuggerName(top.source.Object, at),
		"PARENT_URI", "", "PACKAGE_NAME", "", "DESCRIPTION", "",
	)...)
}

// debuggerName is the name of an object, and for a program its main program and include.
func debuggerName(o *repo.Object, at repo.CodePoint) string {
	if strings.HasPrefix(o.Kind.ADTType, "PROG/") {
		return fmt.Sprintf("%-40s%s", at.Program, at.Include)
	}
	return o.Name
}
