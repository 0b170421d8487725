package icf

import (
	"context"
	"net/http"
	"slices"
)

// mayBeLockConflict recognises 7.50's way to refuse a locked object: with the
// page that a wrong password and an expired session get too.
func (c *Client) mayBeLockConflict(l *logon, req Request, resp *Response) bool {
	c.mu.Lock()
	accepted := l.accepted
	c.mu.Unlock()
	return req.Locks && accepted && isHTML(resp) &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}, resp.Status)
}

// confirmLockConflict checks the logon with a read. If that is refused too, its
// refusal is the error. If it brings another token, the old one may have been at fault.
func (c *Client) confirmLockConflict(ctx context.Context, l *logon, status int, sentToken string) error {
	if err := c.fetchToken(ctx, l, nil); err != nil {
		return notSent(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return &SAPError{Status: status, LockConflict: true, Message: "The object is locked by an editor", tokenRefused: l.token != sentToken}
}
