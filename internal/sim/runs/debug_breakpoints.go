package runs

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

const maxBreakpoints = 30

// breakpointRow is a breakpoint as a request asks for it.
type breakpointRow struct {
	XMLName        xml.Name
	Kind           string `xml:"kind,attr"`
	ClientID       string `xml:"clientId,attr"`
	SkipCount      int    `xml:"skipCount,attr"`
	Condition      string `xml:"condition,attr"`
	ValidationOnly bool   `xml:"validationOnly,attr"`
	URI            string `xml:"http://www.sap.com/adt/core uri,attr"`
	Statement      string `xml:"statement,attr"`
	Exception      string `xml:"exceptionClass,attr"`
	MessageID      string `xml:"msgId,attr"`
	MessageNumber  string `xml:"msgNo,attr"`
	MessageType    string `xml:"msgTy,attr"`
}

type breakpointRequest struct {
	Scope       string `xml:"scope,attr"`
	Mode        string `xml:"debuggingMode,attr"`
	User        string `xml:"requestUser,attr"`
	Deactivated bool   `xml:"deactivated,attr"`
	Sync        struct {
		Mode    string `xml:"mode,attr"`
		Objects []struct {
			URI string `xml:"uri,attr"`
		} `xml:"objectReference"`
	} `xml:"syncScope"`
	Rows []breakpointRow `xml:"breakpoint"`
}

type breakpoint struct {
	breakpointRow
	id        string
	external  bool
	site      repo.Site // of a line breakpoint
	condition data.Condition
	reply     *web.Element
}

type reachedBreakpoint struct {
	*breakpoint
	unresolvable bool
	caught       *raisedError
}

// reachedBy lists the breakpoints that stop a frame at its statement.
func reachedBy(armed []*breakpoint, f *Frame, caught *raisedError) []reachedBreakpoint {
	var reached []reachedBreakpoint
	for _, b := range armed {
		if !b.matches(f, caught) || slices.ContainsFunc(reached, func(r reachedBreakpoint) bool { return r.id == b.id }) {
			continue
		}
		holds, err := b.condition.Holds(f.lookUp)
		switch {
		case b.condition != nil && !holds && err == nil:
		case b.SkipCount > 0:
			b.SkipCount--
		default:
			reached = append(reached, reachedBreakpoint{b, err != nil, caught})
		}
	}
	return reached
}

func (b *breakpoint) matches(f *Frame, caught *raisedError) bool {
	switch b.Kind {
	case "line":
		return b.site == f.site()
	case "statement":
		return f.statement().StartsWith(b.Statement)
	case "exception":
		return caught != nil && strings.EqualFold(b.Exception, caught.object.Object.Class.Name)
	}
	return false // no script sends a message with an id and a number
}

func (s *Runtime) setBreakpoints(c *web.Call, request breakpointRequest) (web.Reply, error) {
	request.Rows = slices.DeleteFunc(request.Rows, func(row breakpointRow) bool { return row.XMLName.Space != "" })
	switch {
	case request.Scope != "external" && request.Scope != "debugger":
		return web.Reply{}, web.InvalidData("Scope %s is not valid", request.Scope)
	case request.Scope == "external" && request.Mode != "user":
		return web.Reply{}, web.InvalidData("The simulator has no debugging mode %s", request.Mode)
	case slices.ContainsFunc(request.Rows, func(row breakpointRow) bool { return row.Kind == "message" && row.MessageType == "" }):
		return web.Reply{}, web.InvalidData("Attribute msgTy is missing")
	}
	list := web.El("dbg:breakpoints", "xmlns:dbg", nsDebugger)
	err := s.changeBreakpoints(c, request.Scope, request.User, func(set []*breakpoint) []*breakpoint {
		set = slices.DeleteFunc(set, func(b *breakpoint) bool { return s.replaces(request, b) })
		var accepted []*breakpoint
		for _, row := range request.Rows {
			b, refusal := s.newBreakpoint(row, len(set))
			if b == nil {
				list.Add(refusal)
				continue
			}
			b.external, accepted = request.Scope == "external", append(accepted, b)
			if !row.ValidationOnly && !request.Deactivated {
				set = append(slices.DeleteFunc(set, func(old *breakpoint) bool { return old.id == b.id }), b)
			}
		}
		slices.SortStableFunc(accepted, func(a, b *breakpoint) int { return cmp.Compare(a.id, b.id) })
		for _, b := range accepted {
			list.Add(b.reply)
		}
		return set
	})
	if err != nil {
		return web.Reply{}, err
	}
	return c.XML(list)
}

// replaces reports whether a request drops a breakpoint that was set before.
func (s *Runtime) replaces(request breakpointRequest, b *breakpoint) bool {
	if request.Sync.Mode != "partial" {
		return request.Sync.Mode == "full" || !s.Is750()
	}
	for _, o := range request.Sync.Objects {
		if t, err := s.Resolve(o.URI); err == nil && t.Name == b.site.Name {
			return true
		}
	}
	return false
}

// changeBreakpoints changes a copy of a user's external set, or of the attached debuggee's.
func (s *Runtime) changeBreakpoints(c *web.Call, scope, user string, change func([]*breakpoint) []*breakpoint) error {
	g := &s.debugging
	g.mu.Lock()
	defer g.mu.Unlock()
	d := g.attachedTo(c.Context)
	if scope == "debugger" {
		if d == nil {
			return notAttached()
		}
		d.breakpoints = change(slices.Clone(d.breakpoints))
		return nil
	}
	if d != nil && s.Is750() {
		d.abandon()
	}
	g.breakpoints[user] = change(slices.Clone(g.breakpoints[user]))
	return nil
}

// newBreakpoint returns a breakpoint, or else the row that refuses it.
func (s *Runtime) newBreakpoint(row breakpointRow, alreadySet int) (b *breakpoint, refusal *web.Element) {
	b = &breakpoint{breakpointRow: row, reply: web.El("breakpoint", "kind", row.Kind).Optional("clientId", row.ClientID)}
	problem := ""
	switch {
	case alreadySet >= maxBreakpoints:
		problem = "Too many breakpoints"
	case row.Kind == "line":
		problem = s.placeBreakpoint(b)
	case row.Kind == "statement":
		b.identify("KIND=1.STATEMENT="+row.Statement, "statement", row.Statement)
	case row.Kind == "exception":
		b.identify("KIND=5.EXCEPTION_CLASS="+row.Exception, "exceptionClass", row.Exception)
	case row.Kind == "message":
		b.identify(fmt.Sprintf("KIND=12.MSGID=%s.MSGNO=%s.MSGTY=%s", row.MessageID, row.MessageNumber, row.MessageType),
			"msgId", row.MessageID, "msgNo", row.MessageNumber, "msgTy", row.MessageType)
	default:
		problem = "Invalid breakpoint kind " + row.Kind
	}
	if problem != "" {
		return nil, b.reply.Set("errorMessage", problem, "nonAbapFlavour", "")
	}
	return b, nil
}

func (b *breakpoint) identify(id string, echoed ...string) {
	b.id = strings.ToUpper(id)
	b.reply.Set("id", b.id, "nonAbapFlavour", "").Set(echoed...)
}

// placeBreakpoint finds the statement of a line breakpoint, or says what is wrong.
func (s *Runtime) placeBreakpoint(b *breakpoint) (problem string) {
	t, ok := s.stopAt(b.URI)
	if !ok {
		return "Cannot create a breakpoint at this position"
	}
	if b.Condition != "" {
		if b.condition, ok = data.ParseCondition(b.Condition); !ok {
			return "Check of condition failed"
		}
	}
	b.site = repo.UnitSource{Object: t.Object, Part: t.Part}.Site(t.Line)
	at := s.PointAt(b.site)
	b.identify(fmt.Sprintf("KIND=0.SOURCETYPE=ABAP.MAIN_PROGRAM=%s.INCLUDE=%s.LINE_NR=%d", at.Program, at.Include, at.Line),
		"adtcore:uri", at.URI, "adtcore:type", t.Kind.ADTType, "adtcore:name", debuggerName(t.Object, at), "xmlns:adtcore", web.NSCore)
	b.reply.Optional("condition", b.Condition)
	return ""
}

// stopAt resolves a URI, and reports whether an executable statement of the active source begins at its line.
// It also reads the URI that names an include with its main program.
func (s *Runtime) stopAt(uri string) (repo.Target, bool) {
	const nameLength = 40
	path, fragment, _ := strings.Cut(uri, "#")
	if names, ok := web.MatchPath(web.ADTRoot+"/vit/wb/object_type/progi%20%20/object_name/{name}", path); ok &&
		len(names["name"]) > nameLength {
		uri = s.URI(&repo.Object{Kind: repo.IncludeKind, Name: strings.TrimSpace(names["name"][nameLength:])}) + "#" + fragment
	}
	t, err := s.Resolve(uri)
	if err != nil || t.Object == nil || t.Kind.Language != repo.ABAPSource {
		return t, false
	}
	source := t.Object.Parts[t.Part].Active
	return t, source != nil &&
		slices.ContainsFunc(source.Statements(), func(st abap.Statement) bool { return st.Line == t.Line && executable(st) })
}

func (s *Runtime) deleteBreakpoint(c *web.Call) (web.Reply, error) {
	for _, name := range []string{"scope", "debuggingMode", "requestUser", "terminalId", "ideId"} {
		if _, err := c.Parameter(name); err != nil {
			return web.Reply{}, err
		}
	}
	return web.Reply{}, s.changeBreakpoints(c, c.Query.Get("scope"), c.Query.Get("requestUser"), func(set []*breakpoint) []*breakpoint {
		return slices.DeleteFunc(set, func(b *breakpoint) bool { return b.id == c.Names["id"] })
	})
}
