package adt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt/documents"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Source is the text of one part, with LF line ends.
type Source struct {
	object.Part
	Text     string
	ETag     string // empty for a document
	Document documents.State
	// Settled means that any later save will get another ETag.
	Settled bool
}

// IsDraft reports whether SAP served an inactive version. The ETag tells: a
// timestamp of 14 digits is followed by 000 for a draft and 001 otherwise.
func (s Source) IsDraft() bool {
	return s.Document.Draft || len(s.ETag) >= 17 && s.ETag[14:17] == "000"
}

// Source reads one part.
func (c *Client) Source(ctx context.Context, part object.Part, version object.Version) (Source, error) {
	return readSource(ctx, c.conn, part, version)
}

// Refresh reads a part again. SAP leaves the text out if its ETag is still that of known.
func (c *Client) Refresh(ctx context.Context, known Source, version object.Version) (Source, error) {
	return refreshSource(ctx, c.conn, known, version)
}

func readSource(ctx context.Context, via icf.Sender, part object.Part, version object.Version) (Source, error) {
	return refreshSource(ctx, via, Source{Part: part}, version)
}

func refreshSource(ctx context.Context, via icf.Sender, known Source, version object.Version) (Source, error) {
	part := known.Part
	if part.Type.IsDocument() {
		document, err := readDocument(ctx, via, part.Object, version)
		return document.Source, err
	}
	request := wire.Get(part.SourceURI(), "text/plain", versionQuery(version))
	if known.ETag != "" {
		request.Header = http.Header{"If-None-Match": {known.ETag}}
	}
	switch reply, err := exchangeSource(ctx, via, request); {
	case err != nil:
		return Source{}, err
	case reply.Status != http.StatusNotModified:
		return Source{
			Part: part, Text: ReadableText(part.Object, wire.WithLF(string(reply.Body))), ETag: reply.Header.Get("ETag"),
			Settled: isSettled(reply.Header),
		}, nil
	case known.ETag == "":
		return Source{}, &wire.ReplyError{Path: request.Path, Cause: errors.New("it says \"not modified\" to a first read")}
	default:
		return known, nil
	}
}

// isSettled reports whether the second of the last save is over by SAP's clock,
// since ETags count whole seconds.
func isSettled(header http.Header) bool {
	saved, err := http.ParseTime(header.Get("Last-Modified"))
	now, dateErr := http.ParseTime(header.Get("Date"))
	if dateErr != nil {
		now = time.Now().Add(-time.Hour) // allows for a clock that is off
	}
	return err == nil && header.Get("ETag") != "" && now.Sub(saved) > time.Second
}

// exchangeSource sends a request that is answered with source text. Any bytes
// can be that, so only the media type shows a reply of another kind.
func exchangeSource(ctx context.Context, via icf.Sender, request icf.Request) (*icf.Response, error) {
	reply, err := via.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	mediaType := strings.ToLower(reply.Header.Get("Content-Type"))
	if reply.Status != http.StatusNotModified && (strings.Contains(mediaType, "xml") || strings.Contains(mediaType, "html")) {
		return nil, &wire.ReplyError{Path: request.Path, Cause: fmt.Errorf("it is %s, not source text", mediaType)}
	}
	if len(reply.Body) > abap.MaxTokens { // spares the copy of a shorter one
		if err := abap.CheckSize(string(reply.Body)); err != nil {
			return nil, &wire.ReplyError{Path: request.Path, Cause: err}
		}
	}
	return reply, nil
}

func versionQuery(v object.Version) url.Values { return url.Values{"version": {string(v)}} }

// PrettyPrint formats ABAP by the user's stored settings and saves nothing.
func (c *Client) PrettyPrint(ctx context.Context, source string) (string, error) {
	reply, err := exchangeSource(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "abapsource/prettyprinter",
		Accept: "text/plain", ContentType: wire.PlainText, Body: []byte(source),
	})
	if err != nil {
		return "", err
	}
	// An empty reply means that nothing changed.
	return wire.WithLF(cmp.Or(string(reply.Body), source)), nil
}

// ActiveSource reads the text that runs, in which the debugger counts lines.
func (c *Client) ActiveSource(ctx context.Context, part object.Part) (active Source, hasDraft bool, err error) {
	return ReadActiveSource(ctx, c.conn, part)
}

// ReadActiveSource takes one request unless there is a draft.
func ReadActiveSource(ctx context.Context, via icf.Sender, part object.Part) (active Source, hasDraft bool, err error) {
	latest, err := readSource(ctx, via, part, object.Inactive)
	if err != nil || latest.ETag != "" && !latest.IsDraft() {
		return latest, false, err
	}
	active, err = readSource(ctx, via, part, object.Active)
	return active, latest.IsDraft() || latest.Text != active.Text, err
}
