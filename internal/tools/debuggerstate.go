package tools

import (
	"fmt"
	"strings"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/debug"
	"sap-mcp/internal/object"
)

// describeState says the state and the next tool.
func describeState(s debug.Status) string {
	const poll = "DebuggerPoll with wait_seconds waits for it."
	breakpoints := count(len(s.Breakpoints), "breakpoint")
	var state, next string
	switch {
	case s.Phase == debug.Stopped:
		state, next = describeStop(s.Stop), "Next: DebuggerGetVariables, DebuggerStep or DebuggerDetach."
		if s.Stop.Problem != nil {
			next = "But " + s.Stop.Problem.Error() + ". " + next
		}
	case s.Stuck != nil:
		state, next = s.Stuck.Error(), "DebuggerDetach tries again at once."
	case s.Run != nil:
		state = fmt.Sprintf("still running %s after %s", s.Run.What, seconds(time.Since(s.Run.Started)))
		state, next = state+when(s.Phase != debug.Idle, ", and the debugger is "+s.Phase.String()), poll
	case s.Phase.Listens():
		state = fmt.Sprintf("listening for %s more, with %s", seconds(time.Until(s.ListenUntil)), breakpoints)
		next = "Next: " + when(len(s.Breakpoints) == 0, "SetBreakpoint, then ") +
			"RunClass, RunReport or RunUnitTests; for code started from outside, DebuggerPoll with wait_seconds. DebuggerStopListener ends it."
	case s.Phase == debug.Idle:
		state = "idle, with " + breakpoints
		next = "To debug: " + when(len(s.Breakpoints) == 0, "SetBreakpoint, ") + "DebuggerListen, then run the code."
	default:
		state, next = s.Phase.String(), poll
	}
	return "State: " + state + ". " + next + when(len(s.Finished) > 0, " DebuggerPoll has the result of a finished run.")
}

func seconds(d time.Duration) string {
	return fmt.Sprintf("%.0f s", max(d, 0).Seconds())
}

func describeStop(stop *debug.Stop) string {
	pieces := []string{"stopped"}
	if len(stop.Frames) > 0 {
		pieces[0] += " at " + describeFrame(stop.Frames[0])
	}
	for _, breakpoint := range stop.Reached {
		pieces = append(pieces, fmt.Sprintf("breakpoint %d%s", breakpoint.ID, prefixed(" on ", breakpoint.Exception)))
	}
	return join(", ", append(pieces, describeOrigin(stop))...)
}

func describeOrigin(stop *debug.Stop) string {
	return when(stop.RaisedAt.Known(), "raised at "+position(stop.RaisedAt))
}

// describeFrame gives a position that GetSource accepts, where ADT has the source.
func describeFrame(frame adt.Frame) string {
	place := position(frame.Location)
	if !frame.Location.Known() {
		place = join(" ", "program "+frame.Program, when(frame.Include != frame.Program, prefixed("include ", frame.Include)), place)
	}
	if frame.Event == "" {
		return place
	}
	return fmt.Sprintf("%s (%s)", place, join(" ", strings.ToLower(frame.EventType), frame.Event))
}

// showStop gives the position with the lines around it. The marked line has not run yet.
func (c *call) showStop(stop *debug.Stop, around int) string {
	var r report
	r.add("%s", describeStop(stop))
	if stop.Problem != nil {
		c.note("%v.", stop.Problem)
	}
	if stop.BadCondition != "" {
		c.note("SAP stopped because it cannot evaluate the condition here: %s", stop.BadCondition)
	}
	if len(stop.Frames) == 0 {
		return r.String()
	}
	at, lines := stop.Frames[0].Location, stop.Source.Lines
	if stop.Source.HasDraft {
		c.noteDraft(at.Part)
	}
	if at.Method != "" || at.Line < 1 || at.Line > len(lines) {
		c.note("the source at this position could not be read.")
		return r.String()
	}
	for line := max(1, at.Line-around); line <= min(len(lines), at.Line+around); line++ {
		r.add("%1s%d %s", when(line == at.Line, ">"), line, lines[line-1])
	}
	return r.String()
}

func (c *call) noteDraft(part object.Part) {
	c.note("%s has a draft. What runs is the active version, in which these lines count.", part)
}
