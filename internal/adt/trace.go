package adt

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/object"
)

// TraceID names a trace or a trace request. It is not escaped.
type TraceID string

// A trace id has 32 hex digits, or parts joined by commas. Nothing else may
// pass, since it could name another resource below the traces, such as "requests".
var traceIDShape = regexp.MustCompile(`^([0-9A-Fa-f]{32}|[\w.-]{1,64}(,[\w.-]{1,64}){1,3})$`)

// ParseTraceID checks a caller's id, which may be escaped or a whole URI.
func ParseTraceID(text string) (TraceID, error) {
	id := traceIDAt(strings.TrimSpace(text))
	if !traceIDShape.MatchString(string(id)) {
		return "", fmt.Errorf("%.80q is not the id of a trace or a trace request; ListTraces shows the ids", text)
	}
	if !strings.Contains(string(id), ",") {
		id = TraceID(strings.ToUpper(string(id)))
	}
	return id, nil
}

func traceIDAt(uri string) TraceID { return TraceID(object.Unescape(lastSegment(uri))) }

// segment escapes the commas in lower case, as SAP does.
func (id TraceID) segment() string {
	return strings.ReplaceAll(url.PathEscape(string(id)), "%2C", "%2c")
}

func (id TraceID) path() string { return tracesPath + "/" + id.segment() }

// Microseconds is the unit of all times in a trace.
type Microseconds int64

// Trace is the measurement of one execution.
type Trace struct {
	ID                  TraceID
	Title, User, Object string
	Time                time.Time
	// Total is the sum of the other three.
	Total, ABAP, Database, System Microseconds
	Aggregated                    bool
	// State is SAP's letter, and StateText its translated word.
	State, StateText string
}

// Finished reports whether SAP has written the whole trace without an error.
func (t Trace) Finished() bool { return t.State == "R" }

// Failed reports whether SAP marks the trace as faulty.
func (t Trace) Failed() bool { return t.State == "E" }

// Traces lists a user's traces, newest first.
func (c *Client) Traces(ctx context.Context, user string) ([]Trace, error) {
	return exchange(ctx, c.conn, get(tracesPath, atomFeed, url.Values{"user": {user}}), parseTraces)
}

// Trace reads the totals of one trace.
func (c *Client) Trace(ctx context.Context, id TraceID) (Trace, error) {
	return exchange(ctx, c.conn, get(id.path(), preferring("application/atom+xml;type=entry"), nil), parseTrace)
}

type traceEntry struct {
	XMLName    xml.Name     `xml:"entry"`
	ID         string       `xml:"id"`
	Title      string       `xml:"title"`
	Author     string       `xml:"author>name"`
	Published  time.Time    `xml:"published"`
	Object     string       `xml:"extendedData>objectName"`
	Total      Microseconds `xml:"extendedData>runtime"`
	ABAP       Microseconds `xml:"extendedData>runtimeABAP"`
	Database   Microseconds `xml:"extendedData>runtimeDatabase"`
	System     Microseconds `xml:"extendedData>runtimeSystem"`
	Aggregated bool         `xml:"extendedData>isAggregated"`
	State      struct {
		Value string `xml:"value,attr"`
		Text  string `xml:"text,attr"`
	} `xml:"extendedData>state"`
}

func (e traceEntry) trace() Trace {
	return Trace{
		ID: traceIDAt(e.ID), Title: e.Title, User: e.Author, Object: e.Object, Time: e.Published,
		Total: e.Total, ABAP: e.ABAP, Database: e.Database, System: e.System,
		Aggregated: e.Aggregated, State: e.State.Value, StateText: e.State.Text,
	}
}

func parseTrace(body []byte) (Trace, error) {
	entry, err := parseXML[traceEntry](body)
	return entry.trace(), err
}

func parseTraces(body []byte) ([]Trace, error) {
	document, err := parseXML[feed[traceEntry]](body)
	var traces []Trace
	for _, entry := range slices.Backward(document.Entries) { // SAP lists the oldest first, which settles ties
		traces = append(traces, entry.trace())
	}
	slices.SortStableFunc(traces, func(a, b Trace) int { return b.Time.Compare(a.Time) })
	return traces, err
}
