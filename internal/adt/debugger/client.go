// Package debugger speaks to SAP's debugger: breakpoints, the listener, steps and variables.
package debugger

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const (
	debuggerPath      = object.Root + "debugger"
	debuggerNamespace = "http://www.sap.com/adt/debugger"
	subTypeProperty   = "com.sap.adt.communicationFramework.subType"
)

// Client debugs the code of one user. Its requests are stateless and go
// outside max_parallel, so that no queue of reads keeps code stopped. Only
// package debug may make one.
type Client struct {
	conn unqueued
	user string
	id   string
}

// NewClient returns a client that SAP knows by id, which is 32 hex digits.
func NewClient(conn *icf.Client, user, id string) *Client {
	return &Client{conn: unqueued{conn}, user: strings.ToUpper(user), id: id}
}

type unqueued struct{ *icf.Client }

func (u unqueued) Do(ctx context.Context, request icf.Request) (*icf.Response, error) {
	request.Unqueued = true
	return u.Client.Do(ctx, request)
}

// asUser and asIDE return who debugs, followed by more names and values.
func (c *Client) asUser(pairs ...string) url.Values {
	query := url.Values{"debuggingMode": {"user"}, "requestUser": {c.user}}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return query
}

func (c *Client) asIDE(pairs ...string) url.Values {
	return c.asUser(append(pairs, "terminalId", c.id, "ideId", c.id)...)
}

// ActiveSource is [adt.Client.ActiveSource] outside max_parallel.
func (c *Client) ActiveSource(ctx context.Context, part object.Part) (active adt.Source, hasDraft bool, err error) {
	return adt.ReadActiveSource(ctx, c.conn, part)
}

// exceptionProperty reads an entry of SAP's exception. The debugger's messages
// say little; the meaning is in these.
func exceptionProperty(err error, key string) string {
	if failure, ok := errors.AsType[*icf.SAPError](err); ok {
		return failure.Properties[key]
	}
	return ""
}

func subType(err error) string { return exceptionProperty(err, subTypeProperty) }

// hasDebuggeeEnded reports whether a request failed because the code has run to its end.
func hasDebuggeeEnded(err error) bool {
	return subType(err) == "debuggeeEnded" || exceptionProperty(err, "previous1ExceptionClassName") == "CX_TPDAPI_DEBUGGEE_ENDED"
}

// IsDebuggeeGone reports whether a debug session no longer holds any code.
func IsDebuggeeGone(err error) bool {
	return hasDebuggeeEnded(err) || subType(err) == "noSessionAttached" || adt.IsContextGone(err)
}
