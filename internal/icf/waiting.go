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
	var (
		resp *Response
		err  error
	)
	done := make(chan struct{})
	panics.Go(func() {
		defer close(done)
		err = panics.Catch(func() (err error) {
			resp, err = work(context.WithoutCancel(ctx))
			return err
		})
	})
	select {
	case <-done:
		return resp, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// task is work that ends in a reply.
type task func(context.Context) (*Response, error)
