package runs

import (
	"net/http"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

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
			return d.refuseRunToLine(c, err)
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
	t, err := s.resolveForDebugger(uri)
	if err != nil || !stopsAt(t) {
		return repo.Site{}, web.InvalidData("Cannot create a breakpoint at this position")
	}
	return repo.UnitSource{Object: t.Object, Part: t.Part}.Site(t.Line), nil
}

// refuseRunToLine on 7.58 loses the debuggee if the request names no line.
func (d *debuggee) refuseRunToLine(c *web.Call, refusal error) error {
	if c.Query.Get("uri") == "" && !d.system.Is750() {
		d.abandon()
	}
	return refusal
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
