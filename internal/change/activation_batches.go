package change

import (
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// activateInOrder sends one batch at a time. It stops at the first that fails,
// since what follows may be built on it, and counts the rest as inactive.
func (c *Changer) activateInOrder(ctx context.Context, all batch) (gate.Activation, error) {
	batches, err := c.inBatches(ctx, all)
	if err != nil {
		return gate.Activation{}, err
	}
	var total gate.Activation
	done := 0
	for i, b := range batches {
		activation, err := c.activateBatch(ctx, b)
		total.Add(activation)
		switch {
		case err != nil && done > 0:
			return total, fmt.Errorf("%w. Before that, %d of %d objects were activated; GetInactiveObjects lists the rest", err,
				done, len(all))
		case err != nil:
			return total, err
		case activation.Failed():
			untried := slices.Concat(batches[i+1:]...).objects()
			total.Inactive, total.Untried = append(total.Inactive, untried...), len(untried)
			return total, nil
		}
		done += len(b)
	}
	return total, nil
}

func (c *Changer) activateBatch(ctx context.Context, b batch) (gate.Activation, error) {
	if !b.fits() {
		return c.activateCycle(ctx, b)
	}
	activation, err := c.gate.Activate(ctx, b)
	if err != nil || len(b) == 1 {
		return activation, err
	}
	// SAP fails some requests for several dictionary objects that are each sound.
	blameless := slices.DeleteFunc(b.only(activation.Inactive), func(candidate gate.Candidate) bool {
		return !candidate.Type.InDictionary() || activation.Blames(candidate.Object)
	})
	ordered, err := c.inOrder(context.WithoutCancel(ctx), blameless)
	if err != nil {
		return activation, err
	}
	for single := range slices.Chunk(slices.Concat(ordered...), 1) {
		if err := c.activateAgain(ctx, single, &activation); err != nil {
			return activation, err
		}
	}
	return activation, nil
}

// activateCycle takes more objects that use each other than fit into a request. New ones can only become
// active together, so once a piece fails the rest is sent as one, as soon as that has few enough dictionary objects.
func (c *Changer) activateCycle(ctx context.Context, cycle batch) (gate.Activation, error) {
	var total gate.Activation
	pieces := cycle.split()
	for i, piece := range pieces {
		activation, err := c.activateBatch(ctx, piece)
		if total.Add(activation); err != nil {
			return total, err
		}
		rest := slices.Concat(cycle.only(total.Inactive), slices.Concat(pieces[i+1:]...))
		if total.Failed() && rest.sparesTheSystem() {
			err := c.activateAgain(ctx, rest, &total)
			return total, err
		}
	}
	return total, nil
}

// activateAgain replaces what an earlier attempt said of these objects.
func (c *Changer) activateAgain(ctx context.Context, b batch, earlier *gate.Activation) error {
	again, err := c.gate.Activate(ctx, b)
	if err != nil {
		return err
	}
	retried := b.objects()
	earlier.Inactive = slices.DeleteFunc(earlier.Inactive, func(o object.Object) bool { return slices.Contains(retried, o) })
	earlier.Messages = slices.DeleteFunc(earlier.Messages, func(m adt.Message) bool {
		return !earlier.Failed() && !m.Location.Known() || slices.ContainsFunc(retried, m.IsAbout)
	})
	earlier.Add(again)
	return nil
}
