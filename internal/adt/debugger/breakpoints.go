package debugger

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const (
	breakpointsPath = debuggerPath + "/breakpoints"

	// MaxBreakpoints is the most that SAP keeps for a user.
	MaxBreakpoints = 30
)

// Breakpoint is a line, or else an exception class, at which code is to stop.
type Breakpoint struct {
	Part object.Part
	Line int
	// MainProgram is the program that a program include runs in.
	MainProgram string
	Condition   string

	Exception string
}

func (b Breakpoint) String() string {
	switch {
	case b.Exception != "":
		return "exception " + b.Exception
	case b.Condition != "":
		return fmt.Sprintf("%s line %d if %s", b.Part, b.Line, b.Condition)
	default:
		return fmt.Sprintf("%s line %d", b.Part, b.Line)
	}
}

func (b Breakpoint) element() wire.Element {
	if b.Exception != "" {
		return wire.Node("breakpoint").With("kind", "exception").With("exceptionClass", b.Exception)
	}
	uri := b.Part.SourceURI()
	if b.MainProgram != "" {
		names := fmt.Sprintf("%-40s%-40s", b.MainProgram, b.Part.Name)
		uri = object.Root + "vit/wb/object_type/progi%20%20/object_name/" + strings.ToUpper(object.Segment(names))
	}
	row := wire.Node("breakpoint").With("kind", "line").With("adtcore:uri", fmt.Sprintf("%s#start=%d", uri, b.Line))
	if b.Condition != "" {
		row = row.With("condition", b.Condition)
	}
	return row
}

// Placement is SAP's answer to one breakpoint. A refused one can have an ID too.
type Placement struct {
	ID      string
	Refusal string
}

// SetBreakpoints replaces all external breakpoints of the user, those of other
// IDEs included. The placements are in the order of the set.
func (c *Client) SetBreakpoints(ctx context.Context, set []Breakpoint) ([]Placement, error) {
	return c.syncBreakpoints(ctx, c.conn, "external", set)
}

func (c *Client) syncBreakpoints(ctx context.Context, via icf.Sender, scope string, set []Breakpoint) ([]Placement, error) {
	rows := []wire.Element{wire.Node("syncScope").With("mode", "full")}
	clientIDs := make([]string, len(set))
	for i, breakpoint := range set {
		clientIDs[i] = strconv.Itoa(i + 1)
		rows = append(rows, breakpoint.element().With("clientId", clientIDs[i]).With("skipCount", "0"))
	}
	body := wire.Node("dbg:breakpoints", rows...).With("xmlns:dbg", debuggerNamespace).With("xmlns:adtcore", wire.CoreNamespace).
		With("scope", scope).With("debuggingMode", "user").With("requestUser", c.user).With("terminalId", c.id).With("ideId", c.id).
		With("systemDebugging", "false").With("deactivated", "false")
	request := icf.Request{
		Method: http.MethodPost, Path: breakpointsPath, Accept: "application/xml", ContentType: "application/xml", Body: body.Document(),
	}
	return wire.Exchange(ctx, via, request, func(reply []byte) ([]Placement, error) { return parsePlacements(reply, clientIDs) })
}

type breakpointRow struct {
	ClientID  string `xml:"clientId,attr"`
	ID        string `xml:"id,attr"`
	Message   string `xml:"errorMessage,attr"`
	ErrorKind string `xml:"errorKind,attr"`
}

// parsePlacements goes by the client's IDs, since SAP re-sorts the rows.
func parsePlacements(body []byte, clientIDs []string) ([]Placement, error) {
	if len(clientIDs) == 0 {
		return nil, nil
	}
	reply, err := wire.ParseXML[struct {
		XMLName xml.Name        `xml:"http://www.sap.com/adt/debugger breakpoints"`
		Rows    []breakpointRow `xml:"breakpoint"`
	}](body)
	if err != nil {
		return nil, err
	}
	placements := make([]Placement, len(clientIDs))
	for i, clientID := range clientIDs {
		var row breakpointRow
		if at := slices.IndexFunc(reply.Rows, func(r breakpointRow) bool { return r.ClientID == clientID }); at >= 0 {
			row = reply.Rows[at]
		}
		placements[i] = row.placement()
	}
	return placements, nil
}

func (r breakpointRow) placement() Placement {
	switch {
	case r.ID != "" && (r.ErrorKind == "existing" || r.ErrorKind == "" && r.Message == ""):
		return Placement{ID: r.ID}
	case r.Message != "":
		return Placement{ID: r.ID, Refusal: r.Message}
	default:
		return Placement{ID: r.ID, Refusal: strings.TrimSpace("no reason given " + r.ErrorKind)}
	}
}

// DeleteBreakpoint removes one external breakpoint and leaves those of other IDEs.
func (c *Client) DeleteBreakpoint(ctx context.Context, id string) error {
	return c.deleteBreakpoint(ctx, c.conn, "external", id)
}

func (c *Client) deleteBreakpoint(ctx context.Context, via icf.Sender, scope, id string) error {
	_, err := via.Do(ctx, icf.Request{
		Method: http.MethodDelete, Path: breakpointsPath + "/" + url.PathEscape(id), Query: c.asIDE("scope", scope),
	})
	return err
}
