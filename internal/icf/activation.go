package icf

import "context"

// NoteActivation says that code may have been activated under the current logon.
func (c *Client) NoteActivation() { c.activated.Store(true) }

// RenewAfterActivation makes the next request log on anew, if code was activated
// since the last time. Open contexts keep their logon until they end.
func (c *Client) RenewAfterActivation(ctx context.Context) {
	c.retireIf(ctx, func(*logon) bool { return c.activated.Swap(false) })
}
