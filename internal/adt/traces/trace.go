// Package traces requests and reads runtime traces (SAT), and reads the state of the SQL trace (ST05).
package traces

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// ID names a trace or a trace request. It is not escaped.
type ID string

// A trace id has 32 hex digits, or parts joined by commas. Nothing else may
// pass, since it could name another resource below the traces, such as "requests".
var idShape = regexp.MustCompile(`^([0-9A-Fa-f]{32}|[\w.-]{1,64}(,[\w.-]{1,64}){1,3})$`)

// ParseID checks a caller's id, which may be escaped or a whole URI.
func ParseID(text string) (ID, error) {
	id := idAt(strings.TrimSpace(text))
	if !idShape.MatchString(string(id)) {
		return "", fmt.Errorf("%.80q is not the id of a trace or a trace request; ListTraces shows the ids", text)
	}
	if !strings.Contains(string(id), ",") {
		id = ID(strings.ToUpper(string(id)))
	}
	return id, nil
}

func idAt(uri string) ID { return ID(object.Unescape(wire.LastSegment(uri))) }

// segment escapes the commas in lower case, as SAP does.
func (id ID) segment() string {
	return strings.ReplaceAll(url.PathEscape(string(id)), "%2C", "%2c")
}

func (id ID) path() string { return tracesPath + "/" + id.segment() }

// Microseconds is the unit of all times in a trace.
type Microseconds int64

// Trace is the measurement of one execution.
type Trace struct {
	ID     ID        `xml:"id"`
	Title  string    `xml:"title"`
	User   string    `xml:"author>name"`
	Object string    `xml:"extendedData>objectName"`
	Time   time.Time `xml:"published"`
	// Total is the sum of the other three.
	Total      Microseconds `xml:"extendedData>runtime"`
	ABAP       Microseconds `xml:"extendedData>runtimeABAP"`
	Database   Microseconds `xml:"extendedData>runtimeDatabase"`
	System     Microseconds `xml:"extendedData>runtimeSystem"`
	Aggregated bool         `xml:"extendedData>isAggregated"`
	// State is SAP's letter, and StateText its translated word.
	State, StateText string `xml:"-"`
}

// Finished reports whether SAP has written the whole trace without an error.
func (t Trace) Finished() bool { return t.State == "R" }

// Failed reports whether SAP marks the trace as faulty.
func (t Trace) Failed() bool { return t.State == "E" }

// Reader reads the traces of one system, and the requests for them.
type Reader struct {
	conn *icf.Client
}

// NewReader returns a reader that sends its requests over conn.
func NewReader(conn *icf.Client) *Reader { return &Reader{conn: conn} }

// List lists a user's traces, newest first.
func (r *Reader) List(ctx context.Context, user string) ([]Trace, error) {
	return wire.Exchange(ctx, r.conn, wire.Get(tracesPath, wire.AtomFeed, url.Values{"user": {user}}), parseTraces)
}

// Get reads the totals of one trace.
func (r *Reader) Get(ctx context.Context, id ID) (Trace, error) {
	return wire.Exchange(ctx, r.conn, wire.Get(id.path(), wire.Preferring("application/atom+xml;type=entry"), nil), parseTrace)
}

type traceEntry struct {
	XMLName xml.Name `xml:"entry"`
	Trace
	Status struct {
		Value string `xml:"value,attr"`
		Text  string `xml:"text,attr"`
	} `xml:"extendedData>state"`
}

func (e traceEntry) trace() Trace {
	e.ID, e.State, e.StateText = idAt(string(e.ID)), e.Status.Value, e.Status.Text
	return e.Trace
}

func parseTrace(body []byte) (Trace, error) {
	entry, err := wire.ParseXML[traceEntry](body)
	return entry.trace(), err
}

func parseTraces(body []byte) ([]Trace, error) {
	document, err := wire.ParseXML[wire.Feed[traceEntry]](body)
	var traces []Trace
	for _, entry := range slices.Backward(document.Entries) { // SAP lists the oldest first, which settles ties
		traces = append(traces, entry.trace())
	}
	slices.SortStableFunc(traces, func(a, b Trace) int { return b.Time.Compare(a.Time) })
	return traces, err
}
