package change

import (
	"context"
	"errors"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// Delete journals all sources of an object and deletes it.
func (c *Changer) Delete(ctx context.Context, ref object.Ref, intent gate.Intent) (Outcome, error) {
	return c.InTurn(ctx, ref, intent, func(pass *gate.Pass, outcome *Outcome) error {
		err := c.remove(ctx, pass, outcome, nil)
		if outcome.Deleted = err == nil; outcome.Deleted && pass.ForeignAuthor() != "" {
			outcome.Note("a draft by %s went with it; the change journal has its text.", pass.ForeignAuthor())
		}
		return c.ExplainLostLock(ctx, err)
	})
}

// Discard deletes a throw-away object, even if the caller has gone.
func (c *Changer) Discard(ctx context.Context, ref object.Ref, intent gate.Intent) error {
	ctx, intent.AcceptsLoss = context.WithoutCancel(ctx), true
	_, err := c.Delete(ctx, ref, intent)
	if _, missing := errors.AsType[*source.NotFoundError](err); err != nil && !missing { // a second try is safe, as it looks first
		_, err = c.Delete(ctx, ref, intent)
	}
	return err
}

// remove is the one way to delete. permit, if given, has the last word on what was read under the lock.
func (c *Changer) remove(ctx context.Context, pass *gate.Pass, outcome *Outcome, permit func([]gate.Remnant) error) error {
	lock, err := pass.Lock(ctx)
	if err != nil {
		return err
	}
	var remnants []gate.Remnant
	var loss error
	err = parallel.Together(
		func() (err error) { remnants, err = c.remnantsOf(ctx, pass.Metadata); return err },
		func() error { loss = c.vetDeletion(ctx, pass); return nil },
	)
	if err != nil {
		return err
	}
	if err := vetRemoval(remnants, outcome); err != nil {
		return err
	}
	if permit != nil {
		loss = bothRefusals(permit(remnants), loss)
	}
	if loss != nil {
		return loss
	}
	return lock.Delete(ctx, remnants)
}

// remnantsOf reads every source of an object, and its text elements: the active text, then the draft.
func (c *Changer) remnantsOf(ctx context.Context, obj adt.Metadata) ([]gate.Remnant, error) {
	if obj.Type == object.Package {
		return []gate.Remnant{packageRemnant(obj)}, nil
	}
	var newest, pool []gate.Remnant
	err := parallel.Together(
		func() (err error) { newest, err = c.describedSources(ctx, obj); return err },
		func() (err error) { pool, err = c.poolRemnants(ctx, obj.Object); return err },
	)
	if err != nil {
		return nil, err
	}
	versions, err := parallel.Collect(newest, func(r gate.Remnant) ([]gate.Remnant, error) {
		if !r.IsDraft() {
			return []gate.Remnant{r}, nil
		}
		active, err := c.sap.Source(ctx, r.Part, object.Active)
		if adt.IsNotFound(err) || err == nil && active.IsDraft() { // never activated
			return []gate.Remnant{r}, nil
		}
		return []gate.Remnant{{Source: active, Description: r.Description}, r}, err
	})
	return append(slices.Concat(versions...), pool...), err
}

// describedSources reads the newest text of all that belongs to an object. A
// program include that a function group merely uses does not.
func (c *Changer) describedSources(ctx context.Context, obj adt.Metadata) ([]gate.Remnant, error) {
	sources, err := c.sources.SourcesOf(ctx, obj.Object, object.Inactive)
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(sources, func(s adt.Source) bool { return s.Owner().Name != obj.Owner().Name })
	return parallel.Collect(sources, func(source adt.Source) (gate.Remnant, error) {
		if source.Name == obj.Name && source.Type.Label() == obj.Type.Label() {
			return gate.Remnant{Source: source, Description: obj.Description}, nil
		}
		member, err := c.sap.Metadata(ctx, source.Object)
		return gate.Remnant{Source: source, Description: member.Description}, err
	})
}
