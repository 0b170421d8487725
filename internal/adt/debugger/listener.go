package debugger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
)

const (
	listenersPath = debuggerPath + "/listeners"
	// listenerSlack is how much longer than its own timeout SAP may take to end a poll.
	listenerSlack = 30 * time.Second
)

// ListenerConflictError says that another IDE listens for the same SAP user.
type ListenerConflictError struct {
	User string
	// Owner is who sits at that IDE, and Text is SAP's description. Either may be empty.
	Owner, Text string
}

func (e *ListenerConflictError) Error() string {
	text := "another debugger listens for SAP user " + e.User
	if e.Owner != "" {
		text += ", started by " + e.Owner
	}
	if e.Text != "" {
		text += " (" + e.Text + ")"
	}
	return text + ". A user has one listener and one set of breakpoints: have it stopped there, in Eclipse for example"
}

// IsListenerConflict reports whether another IDE listens for the user.
func IsListenerConflict(err error) bool {
	_, conflict := errors.AsType[*ListenerConflictError](err)
	return conflict
}

// askListeners turns a conflict into its error, which SAP may also send as a success.
func (c *Client) askListeners(ctx context.Context, request icf.Request) ([]byte, error) {
	request.Path = listenersPath
	reply, err := c.conn.Do(ctx, request)
	if err == nil {
		if err = icf.ExceptionIn(reply); err == nil {
			return reply.Body, nil
		}
	}
	if strings.HasPrefix(subType(err), "conflict") || wire.HasStatus(err, http.StatusConflict) {
		return nil, &ListenerConflictError{
			User: c.user, Owner: exceptionProperty(err, "ideUser"), Text: exceptionProperty(err, "conflictText"),
		}
	}
	return nil, err
}

// CheckConflict fails with a [*ListenerConflictError] if another IDE listens for the user.
func (c *Client) CheckConflict(ctx context.Context) error {
	_, err := c.askListeners(ctx, icf.Request{Query: c.asIDE("checkConflict", "true")})
	if adt.IsNotFound(err) { // how SAP says that nobody listens
		return nil
	}
	return err
}

// HasListener reports whether anyone listens for the user.
func (c *Client) HasListener(ctx context.Context) (bool, error) {
	_, err := c.askListeners(ctx, icf.Request{Query: c.asUser("checkConflict", "false")})
	if adt.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// DeleteListener ends the user's listener, whoever started it: with the IDE's
// ID, 7.58 removes nothing. That release drops the external breakpoints too.
func (c *Client) DeleteListener(ctx context.Context) error {
	_, err := c.askListeners(ctx, icf.Request{Method: http.MethodDelete, Query: c.asUser()})
	return err
}

// Debuggee is code that waits, for a short while, to be attached to.
type Debuggee struct {
	ID               string `xml:"DEBUGGEE_ID"`
	Kind             string `xml:"DBGEE_KIND"`
	Program          string `xml:"PRG_CURR"`
	Instance         string `xml:"INSTANCE_NAME"`
	AttachImpossible bool   `xml:"IS_ATTACH_IMPOSSIBLE"`
}

// HasDumped reports whether this is only what a short dump has left.
func (d Debuggee) HasDumped() bool { return strings.HasPrefix(d.Kind, "POSTMORTEM") }

// Listen is the listener: breakpoints stop code only while this call lasts. It
// returns nothing if nothing stopped within wait, rounded up to seconds.
func (c *Client) Listen(ctx context.Context, wait time.Duration) ([]Debuggee, error) {
	seconds := max(1, int(math.Ceil(wait.Seconds())))
	body, err := c.askListeners(ctx, icf.Request{
		Method: http.MethodPost, Accept: "application/vnd.sap.as+xml", Timeout: wait + listenerSlack, Changes: true,
		Query: c.asIDE("timeout", strconv.Itoa(seconds), "checkConflict", "true", "isNotifiedOnConflict", "true"),
	})
	if err != nil {
		return nil, err
	}
	return wire.Parse(listenersPath, body, parseDebuggees)
}

func parseDebuggees(body []byte) ([]Debuggee, error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, nil
	}
	reply, err := wire.ParseASX[struct {
		Rows []Debuggee `xml:"STPDA_DEBUGGEE"`
	}](body)
	for _, row := range reply.Rows {
		if row.ID == "" && !row.HasDumped() {
			err = cmp.Or(err, fmt.Errorf("the debuggee in %s has no ID", row.Program))
		}
	}
	return reply.Rows, err
}
