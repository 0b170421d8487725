// Package refactoring asks SAP which edits a rename or a quick fix takes. It changes nothing:
// SAP could carry a rename out itself, but would then pass neither the policy nor the journal.
package refactoring

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Client asks one SAP system. All its requests are stateless.
type Client struct{ conn *icf.Client }

// NewClient returns a client that sends its requests over conn.
func NewClient(conn *icf.Client) *Client { return &Client{conn: conn} }

// Position is a place as SAP counts it: lines from 1, and columns from 0 in UTF-16 units.
type Position struct{ Line, Column int }

// Delta replaces a range of a source, up to but without To.
type Delta struct {
	Part     object.Part
	From, To Position
	Text     string
}

func post(path string, query url.Values, body []byte) icf.Request {
	return icf.Request{Method: http.MethodPost, Path: path, Query: query, Accept: "application/*", ContentType: "application/*", Body: body}
}

// sourceAt is the source that a URI names. It is not ok for a whole object, or for anything else without a text.
func sourceAt(uri string) (part object.Part, ok bool) {
	path, _, _ := strings.Cut(uri, "#")
	path, _, _ = strings.Cut(path, "?")
	at := object.ParseURI(path)
	return at.Part, at.Known() && strings.EqualFold(object.Unescape(path), object.Unescape(at.SourceURI()))
}

// rangeFragment leaves out the fragments that count from the start of a method.
var rangeFragment = regexp.MustCompile(`#start=(\d{1,9}),(\d{1,9})(?:;end=(\d{1,9}),(\d{1,9}))?$`)

// deltaAt reads the range at the end of a URI. One without an end is an insertion.
func deltaAt(part object.Part, uri, text string) (Delta, error) {
	match := rangeFragment.FindStringSubmatch(uri)
	if match == nil {
		return Delta{}, fmt.Errorf("%q is no range of %s", uri, part)
	}
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group])
		return n
	}
	delta := Delta{Part: part, From: Position{number(1), number(2)}, To: Position{number(3), number(4)}, Text: text}
	if match[3] == "" {
		delta.To = delta.From
	}
	return delta, nil
}
