package icf

import (
	"context"
	"fmt"
	"sync/atomic"
)

// allowance is what one call may read of large replies, beyond the first MiB of
// each. A search reads many at once, so the limit of one does not bound its memory.
const allowance = 2 * maxReply

// allowanceError is an ErrReplyTooLarge, so that the request is not repeated.
type allowanceError struct{}

func (allowanceError) Error() string {
	return fmt.Sprintf("SAP's large replies to this call are past the limit of %d MiB together. Ask for less at a time", allowance>>20)
}

func (allowanceError) Unwrap() error { return ErrReplyTooLarge }

type allowanceKey struct{}

// WithAllowance makes the requests of a call share one allowance for large replies.
func WithAllowance(ctx context.Context) context.Context {
	return context.WithValue(ctx, allowanceKey{}, new(atomic.Int64))
}

// overdraws counts bytes against the allowance of ctx, if it has one.
func overdraws(ctx context.Context, bytes int64) bool {
	spent, ok := ctx.Value(allowanceKey{}).(*atomic.Int64)
	return ok && spent.Add(bytes) > allowance
}
