package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestCollectKeepsTheOrderOfResultsAndErrors(t *testing.T) {
	early, late := errors.New("early"), errors.New("late")
	lastDone := make(chan struct{})
	results, err := Collect([]int{0, 1, 2}, func(n int) (int, error) {
		if n == 2 {
			defer close(lastDone)
		} else {
			<-lastDone
		}
		return 10 * n, []error{nil, early, late}[n]
	})
	if !slices.Equal(results, []int{0, 10, 20}) || !errors.Is(err, early) {
		t.Errorf("got %v, %v", results, err)
	}
}

func TestLeavingReadAheadEndsTheWorkInItsWindow(t *testing.T) {
	var ended atomic.Int32
	work := func(ctx context.Context, n int) (int, error) {
		defer ended.Add(1)
		if n > 1 {
			<-ctx.Done()
		}
		return n, nil
	}
	for n, err := range ReadAhead(t.Context(), []int{1, 2, 3, 4, 5}, 3, work) {
		if n != 1 || err != nil {
			t.Errorf("the first result is %d, %v", n, err)
		}
		break
	}
	if ended.Load() != 3 {
		t.Errorf("work on %d items has ended, want 3", ended.Load())
	}
}
