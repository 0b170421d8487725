package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// Failure is an object that could not be read.
type Failure struct {
	object.Object
	Cause error
}

// Each works on a few items at a time, and hands each result to take, in order and
// until take returns false. An item's error goes to take, unless it is Fatal.
func Each[In, Out any](
	ctx context.Context, r *Reader, items []In, work func(context.Context, In) (Out, error), take func(In, Out, error) bool,
) error {
	for result, err := range parallel.ReadAhead(ctx, items, 2*r.system.MaxParallel, work) {
		if fatal := Fatal(ctx, err); fatal != nil || !take(items[0], result, err) {
			return fatal
		}
		items = items[1:]
	}
	return nil
}

// Fatal returns the reason why every further request would fail too, or nil.
func Fatal(ctx context.Context, err error) error {
	_, fatal := errors.AsType[*icf.LogonError](err)
	if network, ok := errors.AsType[*icf.NetworkError](err); ok {
		fatal = !slices.Contains([]icf.Fault{icf.ConnectionCut, icf.TimedOut, icf.Cancelled}, network.Fault)
	}
	if fatal {
		return cmp.Or(ctx.Err(), err)
	}
	return ctx.Err()
}
