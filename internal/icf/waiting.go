package icf

import (
	"context"

	"sap-mcp/internal/panics"
)

// take waits for room in a semaphore.
func take(ctx context.Context, semaphore chan<- struct{}) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case semaphore <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// detach runs work to its end, but waits for it only as long as ctx lasts.
func detach(ctx context.Context, work task) (*Response, error) {
	return panics.Await(ctx, func() (*Response, error) { return work(context.WithoutCancel(ctx)) })
}

// task is work that ends in a reply.
type task func(context.Context) (*Response, error)
