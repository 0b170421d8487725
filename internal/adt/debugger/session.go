package debugger

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Session is the stateful session that holds one debuggee. It must be
// closed, which does not by itself let the code go on.
type Session struct {
	client  *Client
	session *icf.Session
	// batches says that a batch has worked in this session, so that a step can be trusted to one.
	batches bool
}

// Halt is why code has stopped.
type Halt struct {
	Reached []ReachedBreakpoint `xml:"reachedBreakpoints>breakpoint"`
	// RaisedAt is the origin of the exception that stopped the code, which stands at its CATCH.
	RaisedAt object.Location `xml:"-"`
	// Frames is the stack, if it came with the same reply.
	Frames []Frame `xml:"-"`
}

// ReachedBreakpoint is a breakpoint that has stopped the code.
type ReachedBreakpoint struct {
	ID string `xml:"id,attr"`
	// UnresolvableCondition is set if SAP stopped because it could not evaluate the condition.
	UnresolvableCondition string `xml:"unresolvableCondition,attr"`
}

// Attach takes hold of a debuggee, in a new session: one attaches only once in its life.
func (c *Client) Attach(ctx context.Context, debuggee Debuggee) (*Session, Halt, error) {
	s := &Session{client: c, session: c.conn.NewSession()}
	halt, err := s.attach(ctx, debuggee)
	if err != nil {
		return nil, Halt{}, errors.Join(err, s.Close(ctx))
	}
	halt.Frames = s.tryBatch(ctx)
	return s, halt, nil
}

func (s *Session) attach(ctx context.Context, debuggee Debuggee) (Halt, error) {
	header := http.Header{}
	if debuggee.Instance != "" {
		header.Set("saplb", debuggee.Instance) // the application server that runs the code
	}
	// The session is opened first. If the attach did that and its reply were
	// lost, the code would stay stopped in a session that nobody can name.
	if _, err := s.session.Do(ctx, icf.Request{Path: object.Root + "core/discovery", Header: header}); err != nil && !adt.IsNotFound(err) {
		return Halt{}, err
	}
	halt, err := wire.Exchange(ctx, s.session, icf.Request{
		Method: http.MethodPost, Path: debuggerPath, Header: header, Changes: true,
		Query: s.client.asUser("method", "attach", "debuggeeId", debuggee.ID, "dynproDebugging", "true"),
	}, parseHalt)
	if adt.MayHaveHappened(err) {
		if _, unattached := s.Stack(ctx); unattached == nil {
			return Halt{}, nil
		}
	}
	return halt, err
}

// HasDebuggeeLeft reports whether an attach came too late.
func HasDebuggeeLeft(err error) bool { return subType(err) == "invalidDebuggee" }

func parseHalt(body []byte) (Halt, error) {
	reply, err := wire.ParseXML[struct {
		XMLName xml.Name
		Halt
		Exceptions []struct {
			URI string `xml:"uri,attr"`
		} `xml:"ExceptionOccurred"`
	}](body)
	if len(reply.Exceptions) > 0 {
		reply.RaisedAt = object.ParseURI(reply.Exceptions[0].URI)
	}
	if err == nil && reply.XMLName.Space != debuggerNamespace {
		err = fmt.Errorf("it is a document of type %s", reply.XMLName.Local)
	}
	return reply.Halt, err
}

// Close ends the session and cuts short a step. It works even if ctx is done.
func (s *Session) Close(ctx context.Context) error { return s.session.Close(ctx) }

func debuggerMethod(name string) icf.Request {
	return icf.Request{Method: http.MethodPost, Path: debuggerPath, Query: url.Values{"method": {name}}}
}

// SetBreakpoints replaces the breakpoints of the attached code, which later
// external ones do not reach.
func (s *Session) SetBreakpoints(ctx context.Context, set []Breakpoint) ([]Placement, error) {
	return s.client.syncBreakpoints(ctx, s.session, "debugger", set)
}

// DeleteBreakpoint removes one breakpoint of the attached code.
func (s *Session) DeleteBreakpoint(ctx context.Context, id string) error {
	return s.client.deleteBreakpoint(ctx, s.session, "debugger", id)
}

// StepKind is a way to let stopped code go on.
type StepKind string

// The kinds of step.
const (
	StepInto     StepKind = "stepInto"
	StepOver     StepKind = "stepOver"
	StepReturn   StepKind = "stepReturn"
	StepContinue StepKind = "stepContinue"
	StepToLine   StepKind = "stepRunToLine"
	Terminate    StepKind = "terminateDebuggee"
)

// Step is one move of stopped code.
type Step struct {
	Kind StepKind
	// Line, in the source of Frame, is the goal of StepToLine.
	Frame Frame
	Line  int
	// WithStack asks for Halt.Frames, where that takes no further round trip.
	WithStack bool
}

// Step waits, as long as ctx lasts, until the code stops again or has ended.
func (s *Session) Step(ctx context.Context, step Step) (halt Halt, ended bool, err error) {
	request := debuggerMethod(string(step.Kind))
	if step.Kind == StepToLine {
		source, _, _ := strings.Cut(step.Frame.uri, "#")
		request.Query.Set("uri", fmt.Sprintf("%s#start=%d", source, step.Line))
	}
	switch {
	case step.Kind == Terminate:
		request.Changes = true
		_, err = s.session.Do(ctx, request)
		ended = err == nil || subType(err) == string(Terminate) // success comes as a 500
	case step.WithStack && s.batches:
		halt, err = s.stepInBatch(ctx, request)
	default:
		halt, err = wire.Exchange(ctx, wire.PatientSession{Session: s.session}, request, parseHalt)
	}
	if ended || hasDebuggeeEnded(err) {
		return Halt{}, true, nil
	}
	return halt, false, err
}

// Detach lets the code run on without the debugger. Not every release can.
func (s *Session) Detach(ctx context.Context) error {
	request := debuggerMethod("detachDebugger")
	request.Changes = true
	_, err := s.session.Do(ctx, request)
	return err
}
