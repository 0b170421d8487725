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
	return c.InTurn(ctx, ref, intent, func(permit *gate.Permit, outcome *Outcome) error {
		err := c.remove(ctx, permit, outcome, nil)
		if outcome.Deleted = err == nil; outcome.Deleted && permit.ForeignAuthor() != "" {
			outcome.Note("a draft by %s went with it; the change journal has its text.", permit.ForeignAuthor())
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

// remove is the one way to delete. approve, if given, has the last word on what was read under the lock.
func (c *Changer) remove(ctx context.Context, permit *gate.Permit, outcome *Outcome, approve func([]gate.Snapshot) error) error {
	lock, err := permit.Lock(ctx)
	if err != nil {
		return err
	}
	var snapshots []gate.Snapshot
	var loss error
	err = parallel.Together(
		func() (err error) { snapshots, err = c.snapshotsOf(ctx, permit.Metadata); return err },
		func() error { loss = c.vetDeletion(ctx, permit); return nil },
	)
	if err != nil {
		return err
	}
	if err := vetRemoval(snapshots, outcome); err != nil {
		return err
	}
	if approve != nil {
		loss = bothRefusals(approve(snapshots), loss)
	}
	if loss != nil {
		return loss
	}
	return lock.Delete(ctx, snapshots)
}

// snapshotsOf reads every source of an object, and its text elements: the active text, then the draft.
func (c *Changer) snapshotsOf(ctx context.Context, obj adt.Metadata) ([]gate.Snapshot, error) {
	if obj.Type == object.Package {
		return []gate.Snapshot{packageSnapshot(obj)}, nil
	}
	var newest, pool []gate.Snapshot
	err := parallel.Together(
		func() (err error) { newest, err = c.describedSources(ctx, obj); return err },
		func() (err error) { pool, err = c.poolSnapshots(ctx, obj.Object); return err },
	)
	if err != nil {
		return nil, err
	}
	versions, err := parallel.Collect(newest, func(r gate.Snapshot) ([]gate.Snapshot, error) {
		if !r.IsDraft() {
			return []gate.Snapshot{r}, nil
		}
		active, err := c.sap.Source(ctx, r.Part, object.Active)
		if adt.IsNotFound(err) || err == nil && active.IsDraft() { // never activated
			return []gate.Snapshot{r}, nil
		}
		return []gate.Snapshot{{Source: active, Description: r.Description}, r}, err
	})
	return append(slices.Concat(versions...), pool...), err
}

// describedSources reads the newest text of all that belongs to an object. A
// program include that a function group merely uses does not.
func (c *Changer) describedSources(ctx context.Context, obj adt.Metadata) ([]gate.Snapshot, error) {
	sources, err := c.sources.SourcesOf(ctx, obj.Object, object.Inactive)
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(sources, func(s adt.Source) bool { return s.Owner().Name != obj.Owner().Name })
	return parallel.Collect(sources, func(source adt.Source) (gate.Snapshot, error) {
		if source.Name == obj.Name && source.Type.Label() == obj.Type.Label() {
			return gate.Snapshot{Source: source, Description: obj.Description}, nil
		}
		member, err := c.sap.Metadata(ctx, source.Object)
		return gate.Snapshot{Source: source, Description: member.Description}, err
	})
}
