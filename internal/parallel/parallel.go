// Package parallel overlaps independent requests, and keeps the order of their results.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"sap-mcp/internal/panics"
)

// Together runs independent steps concurrently and waits for all. It returns
// the error of the earliest step that failed, so the main step goes first.
func Together(steps ...func() error) error {
	_, err := Collect(steps, func(step func() error) (struct{}, error) { return struct{}{}, step() })
	return err
}

// Collect maps items concurrently and keeps their order, and that of their
// errors. The connection bounds how many requests are in flight.
func Collect[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() {
			errs[i] = panics.Catch(func() (err error) {
				results[i], err = work(item)
				return err
			})
		})
	}
	running.Wait()
	return results, cmp.Or(errs...)
}

// ReadAhead yields the result for each item in order, while it works on up to
// window further items. Work on those is cancelled when the loop is left.
func ReadAhead[In, Out any](
	ctx context.Context, items []In, window int, work func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	type outcome struct {
		result Out
		err    error
	}
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		var queue []chan outcome
		for next := 0; next < len(items) || len(queue) > 0; queue = queue[1:] {
			for ; next < len(items) && len(queue) < max(window, 1); next++ {
				done, item := make(chan outcome, 1), items[next]
				queue = append(queue, done)
				running.Go(panics.Logged(func() {
					result, err := panics.CatchValue(func() (Out, error) { return work(ctx, item) })
					done <- outcome{result, err}
				}))
			}
			if first := <-queue[0]; !yield(first.result, first.err) {
				return
			}
		}
	}
}

// Progress is told how far long work has come.
type Progress func(done, total int, what string)
