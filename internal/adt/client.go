// Package adt speaks SAP's ADT REST API in typed calls. It returns data and
// typed errors, never prose for the agent.
package adt

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"

	"sap-mcp/internal/icf"
)

const plainText = "text/plain; charset=utf-8"

// Client reads from one SAP system. All its requests are stateless.
type Client struct {
	conn   *icf.Client
	system string // its name, for errors

	discovery       atomic.Pointer[Discovery]
	basisRelease    atomic.Pointer[string]
	listsInTwoSteps atomic.Bool
}

// NewClient returns a client that sends its requests over conn.
func NewClient(conn *icf.Client, system string) *Client {
	return &Client{conn: conn, system: system}
}

// ReplyError is a reply that SAP sent as a success but that cannot be
// understood. It is never treated as an empty answer.
type ReplyError struct {
	Path  string
	Cause error
}

func (e *ReplyError) Error() string {
	return fmt.Sprintf("SAP's reply from %s cannot be understood: %v", e.Path, e.Cause)
}

func (e *ReplyError) Unwrap() error { return e.Cause }

// IsNotFound reports whether SAP answered 404, which it does for a missing
// object and for a resource that its release lacks alike.
func IsNotFound(err error) bool { return icf.IsMissingResource(err) }

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*icf.SAPError](err)
	return ok && refusal.Status == status
}

// exchange sends a request and parses the body of its reply.
func exchange[T any](ctx context.Context, via icf.Sender, request icf.Request, parse func([]byte) (T, error)) (T, error) {
	var none T
	reply, err := via.Do(ctx, request)
	if err != nil {
		return none, err
	}
	parsed, err := parse(reply.Body)
	if err != nil {
		return none, &ReplyError{Path: request.Path, Cause: err}
	}
	return parsed, nil
}

func get(path, accept string, query url.Values) icf.Request {
	return icf.Request{Method: http.MethodGet, Path: path, Accept: accept, Query: query}
}

// vendor spells out an ADT media type.
func vendor(name string) string { return "application/vnd.sap.adt." + name }

// preferring accepts any type but asks for one, since releases serve
// different versions of a type.
func preferring(mediaType string) string { return mediaType + ", */*;q=0.1" }

func parseXML[T any](body []byte) (T, error) {
	var document T
	err := icf.UnmarshalXML(body, &document)
	return document, err
}
