package runs

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

const screenEvent = "PBO SCREEN"

// stackEntry is a frame of a script, or one of SAP's own.
type stackEntry struct {
	repo.CodePoint
	frame    *Frame // nil for SAP's own
	kind     string // ABAP or DYNP
	position int    // from the bottom, within its kind
}

// entries lists the stack from the top.
func (d *debuggee) entries() []stackEntry {
	var entries []stackEntry
	for _, f := range slices.Backward(d.stop.frames) {
		entries = append(entries, stackEntry{CodePoint: d.system.PointAt(f.site()), frame: f})
	}
	for _, point := range d.x.framework {
		entries = append(entries, stackEntry{CodePoint: point})
	}
	counts := map[string]int{}
	for i := range slices.Backward(entries) {
		e := &entries[i]
		e.kind = "ABAP"
		if e.Event == screenEvent {
			e.kind = "DYNP"
		}
		counts[e.kind]++
		e.position = counts[e.kind]
	}
	return entries
}

func (d *debuggee) stack(c *web.Call) (web.Reply, error) {
	old := d.system.Is750()
	root := d.sessionElement("dbg:stack")
	if !old {
		root.Set("debugCursorStackIndex", strconv.Itoa(d.stop.cursor))
	}
	for i, e := range d.entries() {
		line, uri := e.place(i == 0, c.Query.Get("semanticURIs") == "true" && !old)
		_, name, _ := strings.Cut(e.Procedure, "=>")
		row := web.El("stackEntry", "stackPosition", strconv.Itoa(e.position))
		if !old {
			row.Set("stackType", e.kind, "stackUri", fmt.Sprintf("%s/debugger/stack/type/%s/position/%d", web.ADTRoot, e.kind, e.position))
		}
		root.Add(row.Set("programName", e.Program, "includeName", e.Include, "line", strconv.Itoa(line),
			"eventType", e.Event, "eventName", cmp.Or(name, e.Procedure), "sourceType", e.kind,
			"systemProgram", strconv.FormatBool(e.System), "isVit", "false", "xmlns:adtcore", web.NSCore).Optional("adtcore:uri", uri))
	}
	return c.PlainXML(root)
}

// place is where a frame is. A semantic URI counts the lines of a calling method from its beginning.
func (e stackEntry) place(top, semantic bool) (line int, uri string) {
	switch f := e.frame; {
	case f == nil:
		return e.Line, e.URI
	case top:
		return f.site().Line, e.URI + ",0"
	case semantic && f.source.Object.Kind == repo.ClassKind && f.source.Part == repo.MainPart:
		source, _, _ := strings.Cut(e.URI, "#")
		return e.Line, fmt.Sprintf("%s#type=CLAS%%2FOM;name=%s;start=%d", source, url.QueryEscape(f.procedure.Name), e.Line)
	default:
		return f.site().Line, e.URI
	}
}

func (d *debuggee) moveCursor(c *web.Call) (web.Reply, error) {
	kind, position := cmp.Or(c.Names["type"], "ABAP"), cmp.Or(c.Names["position"], c.Query.Get("position"))
	i := slices.IndexFunc(d.entries(), func(e stackEntry) bool { return e.kind == kind && strconv.Itoa(e.position) == position })
	if i < 0 {
		return web.Reply{}, web.InvalidData("Stack position %s is not valid", position)
	}
	d.stop.cursor = i
	return web.Reply{}, nil
}

// selectedFrame is the frame under the cursor. SAP's own show no variables.
func (d *debuggee) selectedFrame() *Frame {
	return cmp.Or(d.entries()[d.stop.cursor].frame, &Frame{x: d.x, program: &program{main: &repo.Object{Kind: repo.ProgramKind}}})
}
