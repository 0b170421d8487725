package sim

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
)

// listener is an open poll. It stays registered when its client has left.
type listener struct {
	identity debuggerIdentity
	heard    chan heard
}

// heard is what ends a poll. The zero value is no news.
type heard struct {
	debuggee *element
	conflict error
}

// debuggerIdentity says whose code a debugger wants, and which IDE it is.
type debuggerIdentity struct{ user, ide string }

func (c *call) debuggerIdentity() (debuggerIdentity, error) {
	const idLength = 32
	mode, err := c.parameter("debuggingMode")
	if err == nil && mode != "user" {
		err = invalidData("The simulator has no debugging mode %s", mode)
	}
	ide := c.query.Get("ideId")
	return debuggerIdentity{user: c.query.Get("requestUser"), ide: ide[:min(len(ide), idLength)]}, err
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

func listenerConflict(subType, user string) *exception {
	return debuggerFailure(http.StatusConflict, subType).
		with("conflictText", "Another session already exists with global debugging scope for user "+user).with("ideUser", user)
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
func (s *System) ListenAs(user string) (stop func()) {
	l, _ := s.debugging.register(debuggerIdentity{s.userOrDefault(user), newGUID()}, false) // no check, so no conflict
	return func() { s.debugging.withdraw(l) }
}

func (g *debugging) withdraw(l *listener) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answer(l, heard{})
}

func (s *System) listen(c *call) (reply, error) {
	identity, err := c.debuggerIdentity()
	if err != nil {
		return reply{}, err
	}
	seconds, err := strconv.ParseUint(cmp.Or(c.query.Get("timeout"), "240"), 10, 31)
	if err != nil {
		return reply{}, invalidData("%s is not a valid timeout", c.query.Get("timeout"))
	}
	l, err := s.debugging.register(identity, c.query.Get("checkConflict") == "true")
	if err != nil {
		return reply{}, err
	}
	expire := func() { s.debugging.withdraw(l) }
	defer time.AfterFunc(time.Duration(seconds)*time.Second, panics.Logged(expire)).Stop()
	defer context.AfterFunc(s.running, panics.Logged(expire))()

	news := <-l.heard
	if news.debuggee == nil {
		return reply{}, news.conflict
	}
	if c.request.Header.Get("Accept") != "" { // a wrong one shows only now
		if err := c.negotiate(route{produces: []string{mediaASX}}); err != nil {
			return reply{}, err
		}
	}
	return c.data("com.sap.adt.debugger.DebuggeesList", news.debuggee)
}

func (s *System) checkListener(c *call) (reply, error) {
	identity, err := c.debuggerIdentity()
	if err != nil {
		return reply{}, err
	}
	g, checkConflict := &s.debugging, c.query.Get("checkConflict") == "true"
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case checkConflict && g.rival(identity) != nil:
		return reply{}, listenerConflict("conflictDetected", identity.user)
	case !checkConflict && g.listenerOf(identity.user) == nil:
		return reply{}, notFound("Resource   does not exist.")
	}
	return reply{}, nil
}

// deleteListeners on 7.58 does nothing if the request has ids, and without
// them takes the user's breakpoints too.
func (s *System) deleteListeners(c *call) (reply, error) {
	identity, err := c.debuggerIdentity()
	if err != nil || identity.ide != "" && !s.is750() {
		return reply{}, err
	}
	g := &s.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, l := range slices.Clone(g.listeners) {
		if l.identity.user == identity.user && cmp.Or(identity.ide, l.identity.ide) == l.identity.ide {
			g.answer(l, heard{})
		}
	}
	if !s.is750() {
		delete(g.breakpoints, identity.user)
	}
	return reply{}, nil
}

// element describes a stopped debuggee to the listener.
func (d *debuggee) element() *element {
	s, top := d.system, d.stop.frames[len(d.stop.frames)-1]
	at, kind, dumpURI := s.pointAt(top.site()), "DEBUGGEE", ""
	if d.dumpID != "" {
		kind, dumpURI = "POSTMORTEM", adtRoot+"/runtime/dump/"+d.dumpID
	}
	const noDate, noTime = "0000-00-00", "00:00:00"
	return el("STPDA_DEBUGGEE").add(fieldElements(
		"CLIENT", s.options.Client, "DEBUGGEE_ID", d.id, "TERMINAL_ID", "", "IDE_ID", "", "DEBUGGEE_USER", d.x.trace.user,
		"PRG_CURR", at.program, "INCL_CURR", at.include, "LINE_CURR", strconv.Itoa(at.line), "RFCDEST", s.instanceName(),
		"APPLSERVER", "", "SYSID", "", "SYSNR", "0", "DBGKEY", "", "TSTMP", "0", "DBGEE_KIND", kind,
		"DUMPID", "", "DUMPDATE", noDate, "DUMPTIME", noTime, "DUMPHOST", "", "DUMPMODNO", "0", "LISTENER_CTX_ID", "",
		"IS_ATTACH_IMPOSSIBLE", "false", "APPSERVER", applicationHost, "IS_SAME_SERVER", "true", "CAN_ADT_CROSS_SERVER", "true",
		"INSTANCE_NAME", s.instanceName(), "HOST", applicationHost,
		"DUMP_ID", d.dumpID, "DUMP_DATE", noDate, "DUMP_TIME", noTime, "DUMP_HOST", "", "DUMP_UNAME", "", "DUMP_MODNO", "0",
		"DUMP_CLIENT", "", "DUMP_URI", dumpURI,
		"URI", at.uri, "TYPE", top.source.object.kind.adtType, "NAME", debuggerName(top.source.object, at),
		"PARENT_URI", "", "PACKAGE_NAME", "", "DESCRIPTION", "",
	)...)
}

// fieldElements are the components of an ABAP structure, from pairs of name and value.
func fieldElements(pairs ...string) []*element {
	var elements []*element
	for pair := range slices.Chunk(pairs, 2) {
		elements = append(elements, leaf(pair[0], pair[1]))
	}
	return elements
}

// debuggerName is the name of an object, and for a program its main program and include.
func debuggerName(o *object, at codePoint) string {
	if strings.HasPrefix(o.kind.adtType, "PROG/") {
		return fmt.Sprintf("%-40s%s", at.program, at.include)
	}
	return o.name
}
