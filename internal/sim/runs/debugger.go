package runs

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

const nsDebugger = "http://www.sap.com/adt/debugger"

func (s *Runtime) debuggerRoutes() []web.Route {
	workspace := web.Workspace{Title: "Debugger", Scheme: web.Categories + "debugger"}
	stack := func(c *web.Call) (web.Reply, error) { return s.whileStopped(c, noStack(), (*debuggee).stack) }
	moveCursor := func(c *web.Call) (web.Reply, error) { return s.whileStopped(c, notAttached(), (*debuggee).moveCursor) }
	return []web.Route{
		web.Post("debugger", s.debuggerMethod).ListedIn(workspace, "Debugger", "debugger"),
		web.Post("debugger/breakpoints", web.Decoding(s.setBreakpoints), web.MediaXML).Consuming(web.MediaXML).
			ListedIn(workspace, "Breakpoints", "debugger-breakpoints"),
		web.Get("debugger/breakpoints", web.Refusing(nil)), // SAP lists none
		web.Delete("debugger/breakpoints/{id}", s.deleteBreakpoint),
		web.Post("debugger/listeners", s.listen).ListedIn(workspace, "Debugger Listeners", "debugger-listeners"),
		web.Get("debugger/listeners", s.checkListener),
		web.Delete("debugger/listeners", s.deleteListeners),
		web.Post("debugger/batch", s.ServeBatch, web.MediaMultipart).Consuming(web.MediaMultipart).
			ListedIn(workspace, "Debugger Batch Request", "debugger-batch").Since758(),
		web.Get("debugger/stack", stack).ListedIn(workspace, "Debugger Stack", "debugger-stack").Since758(),
		web.Put("debugger/stack/type/{type}/position/{position}", moveCursor).Since758(),
	}
}

func debuggerFailure(status int, subType string) *web.Exception {
	return web.Refuse(status, "AdiFailed", "An exception was raised").Keyed("SY", "530").SubTyped(subType)
}

func notAttached() *web.Exception {
	return web.InvalidData("An exception was raised").Keyed("SY", "530").SubTyped("noSessionAttached")
}

func noStack() *web.Exception {
	return web.Refuse(http.StatusNotFound, "AdtFailed", "An exception was raised").Keyed("SY", "530").SubTyped("noSessionAttached")
}

func (s *Runtime) debuggerMethod(c *web.Call) (web.Reply, error) {
	method := c.Query.Get("method")
	unreadable := debuggerFailure(http.StatusInternalServerError, "getVariables")
	switch {
	case method == "attach":
		return s.attach(c)
	case slices.Contains(stepMethods, method):
		return s.step(c, method)
	case method == "detachDebugger" && !s.Options().NoDetach:
		return s.whileStopped(c, notAttached(), (*debuggee).release)
	case method == "getStack" && s.Is750():
		return s.whileStopped(c, debuggerFailure(http.StatusInternalServerError, "noSessionAttached"), (*debuggee).stack)
	case method == "getStack":
		return s.whileStopped(c, noStack(), (*debuggee).stack)
	case method == "setStackPosition":
		return s.whileStopped(c, notAttached(), (*debuggee).moveCursor)
	case method == "getVariables":
		return s.whileStopped(c, unreadable, (*debuggee).readVariables)
	case method == "getChildVariables":
		return s.whileStopped(c, unreadable, (*debuggee).readChildren)
	case method == "setVariableValue":
		return s.whileStopped(c, notAttached(), (*debuggee).setVariable)
	case method == "setDebuggerSettings":
		return s.whileStopped(c, notAttached(), (*debuggee).echoSettings)
	}
	return web.Reply{}, web.InvalidData("Unknown method ''")
}

// attachedTo returns the stopped debuggee of a context, or nil.
func (g *debugging) attachedTo(context *web.StatefulContext) *debuggee {
	return syntax.First(g.debuggees, func(d *debuggee) bool { return context != nil && d.context == context && d.stop != nil })
}

// whileStopped serves a request about the caller's debuggee, under the debugger's lock.
func (s *Runtime) whileStopped(c *web.Call, unattached error, serve func(*debuggee, *web.Call) (web.Reply, error)) (web.Reply, error) {
	s.debugging.mu.Lock()
	defer s.debugging.mu.Unlock()
	d := s.debugging.attachedTo(c.Context)
	if d == nil {
		return web.Reply{}, unattached
	}
	return serve(d, c)
}

func (s *Runtime) attach(c *web.Call) (web.Reply, error) {
	id, err := c.Parameter("debuggeeId")
	if err != nil {
		return web.Reply{}, err
	}
	g := &s.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	d := syntax.First(g.debuggees, func(d *debuggee) bool { return d.id == id })
	if d == nil {
		return web.Reply{}, debuggerFailure(http.StatusInternalServerError, "invalidDebuggee")
	}
	if d.context != nil || g.attachedTo(c.Context) != nil {
		return web.Reply{}, web.Refuse(http.StatusInternalServerError, "AdiFailed", "Debuggee already attached")
	}
	d.context = c.Context
	if d.context == nil {
		defer d.abandon() // the debugger's session ends with this request
	}
	close(d.stop.attached)
	return c.PlainXML(d.describe("dbg:attach").
		Set("isPostMortem", strconv.FormatBool(d.dumpID != ""), "debuggeeSessionId", d.id[:14]+"  "+s.InstanceName(), "guiEditorGuid", "").
		Add(d.reachedElements()...).Add(debuggerActions()))
}

// describe starts the answer to an attach or a step.
func (d *debuggee) describe(root string) *web.Element {
	alive := strconv.FormatBool(d.dumpID == "")
	return d.sessionElement(root).Set(
		"debugSessionId", d.id, "processId", "17", "isUserAuthorizedForChanges", "true", "abapTraceState", "",
		"canAdvancedTableFeatures", "true", "isNonExclusive", "false", "isNonExclusiveToggled", "false",
		"sessionTitle", strings.ToUpper(d.x.trace.Process)+" session: "+d.system.InstanceName(),
		"isSteppingPossible", alive, "isTerminationPossible", alive)
}

func (d *debuggee) sessionElement(root string) *web.Element {
	return web.El(root, "xmlns:dbg", nsDebugger,
		"isRfc", strconv.FormatBool(d.x.trace.Process == "rfc"), "isSameSystem", "true", "serverName", d.system.InstanceName())
}

func (d *debuggee) reachedElements() []*web.Element {
	if len(d.stop.reached) == 0 {
		return nil
	}
	list := web.El("dbg:reachedBreakpoints")
	elements := []*web.Element{list}
	for _, b := range d.stop.reached {
		condition, offset := "", ""
		if b.unresolvable {
			condition, offset = b.Condition, "0"
		}
		list.Add(web.El("dbg:breakpoint", "id", b.id, "kind", b.Kind, "unresolvableCondition", condition,
			"unresolvableConditionErrorOffset", offset))
		if b.Kind == "exception" {
			at := d.system.PointAt(b.caught.dump.Stack[0])
			elements = append(elements, web.El("dbg:ExceptionOccurred", "name", b.caught.object.Object.Class.Name, "index", "1",
				"program", at.Program, "include", at.Include, "line", strconv.Itoa(at.Line), "adtcore:uri", at.URI, "xmlns:adtcore", web.NSCore))
		}
	}
	return elements
}

func debuggerActions() *web.Element {
	return web.El("dbg:actions").Add(web.El("dbg:action", "name", "commitWork", "style", "push", "group", "execute", "title", "DB Commit",
		"link", web.ADTRoot+"/debugger/actions?action=commitWork", "value", "", "disabled", "false"))
}

// debuggerSettings renders the switches, none of which matters to a script.
func debuggerSettings(sent []xml.Attr) *web.Element {
	settings := web.El("dbg:settings")
	for _, name := range []string{"systemDebugging", "createExceptionObject", "backgroundRFC",
		"sharedObjectDebugging", "showDataAging", "updateDebugging"} {
		settings.Set(name, strconv.FormatBool(slices.Contains(sent, xml.Attr{Name: xml.Name{Local: name}, Value: "true"})))
	}
	return settings
}

func (*debuggee) echoSettings(c *web.Call) (web.Reply, error) {
	var sent web.Element
	if err := c.Decode(&sent); err != nil {
		return web.Reply{}, err
	}
	return c.PlainXML(debuggerSettings(sent.Attributes).Set("xmlns:dbg", nsDebugger))
}

var stepMethods = []string{"stepInto", "stepOver", "stepReturn", "stepContinue", "stepRunToLine", "stepJumpToLine", "terminateDebuggee"}

// step lets the debuggee go on, and answers when it has stopped again or ended.
func (s *Runtime) step(c *web.Call, method string) (web.Reply, error) {
	var stopped chan struct{}
	_, err := s.whileStopped(c, notAttached(), func(d *debuggee, c *web.Call) (web.Reply, error) {
		stopped = d.stopped
		return web.Reply{}, d.startStep(c, method)
	})
	if err != nil {
		return web.Reply{}, err
	}
	<-stopped
	return s.whileStopped(c, s.debuggeeEnded(method), func(d *debuggee, c *web.Call) (web.Reply, error) {
		return c.PlainXML(d.describe("dbg:step").Set("isDebuggeeChanged", "false").
			Add(debuggerSettings(nil)).Add(d.reachedElements()...).Add(debuggerActions()))
	})
}

func (d *debuggee) startStep(c *web.Call, method string) error {
	depth, current := len(d.stop.frames), d.stop.frames[len(d.stop.frames)-1]
	var outcome error
	switch method {
	case "stepInto":
		d.until = func(*Frame) bool { return true }
	case "stepOver":
		d.until = func(f *Frame) bool { return f == current || len(d.x.frames) < depth }
	case "stepReturn":
		d.until = func(*Frame) bool { return len(d.x.frames) < depth }
	case "stepRunToLine":
		site, err := d.system.lineToRunTo(c)
		if err != nil {
			if c.Query.Get("uri") == "" && !d.system.Is750() { // 7.58 loses the debuggee over this
				d.abandon()
			}
			return err
		}
		d.until = func(f *Frame) bool { return f.site() == site }
	case "stepJumpToLine":
		return cannotRun("a script cannot jump to another line")
	case "terminateDebuggee":
		outcome = errTerminated
	}
	d.resume(outcome)
	return nil
}

func (s *Runtime) lineToRunTo(c *web.Call) (repo.Site, error) {
	uri, err := c.Parameter("uri")
	if err != nil {
		return repo.Site{}, err
	}
	t, ok := s.stopAt(uri)
	if !ok {
		return repo.Site{}, web.InvalidData("Cannot create a breakpoint at this position")
	}
	return repo.UnitSource{Object: t.Object, Part: t.Part}.Site(t.Line), nil
}

// debuggeeEnded is how SAP reports a step that succeeded by ending the program.
func (s *Runtime) debuggeeEnded(method string) *web.Exception {
	switch {
	case method == "terminateDebuggee":
		return debuggerFailure(http.StatusInternalServerError, method).With("previous1ExceptionClassName", "CX_TPDAPI_FAILURE")
	case s.Is750():
		return web.Refuse(http.StatusInternalServerError, "AdiFailed", "Debuggee session stopped").
			Keyed("TPDAPI", "021").With("previous1ExceptionClassName", "CX_TPDAPI_DEBUGGEE_ENDED")
	}
	return debuggerFailure(http.StatusInternalServerError, "debuggeeEnded")
}

// release detaches the debugger. A breakpoint of the debugger's scope stops the program again.
func (d *debuggee) release(*web.Call) (web.Reply, error) {
	d.detach()
	d.resume(nil)
	return web.Reply{}, nil
}
