package change

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/documents"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// poolSnapshots reads the text elements of an object, where it has any and the release serves them.
func (c *Changer) poolSnapshots(ctx context.Context, obj object.Object) ([]gate.Snapshot, error) {
	pool, err := c.PoolVersions(ctx, obj)
	if _, unsupported := errors.AsType[*adt.UnsupportedError](err); unsupported || adt.IsNotFound(err) {
		return nil, nil
	}
	var snapshots []gate.Snapshot
	for _, include := range obj.Type.PoolParts() {
		part, active, newest := object.Part{Object: obj, Include: include}, pool.Active.Format(include), pool.Newest.Format(include)
		if newest != active || active != (adt.TextPool{}).Format(include) {
			snapshots = append(snapshots, gate.Snapshot{Source: adt.Source{Part: part, Text: active}})
		}
		if newest != active {
			snapshots = append(snapshots, gate.Snapshot{Source: adt.Source{Part: part, Text: newest,
				Document: documents.State{Draft: true}}})
		}
	}
	return snapshots, err
}

// restorePool gives the wanted parts of the text pool their active texts, then their drafts.
func (u *undoer) restorePool(ctx context.Context, s *Step) error {
	wanted := slices.DeleteFunc(slices.Clone(u.wanted), func(t sourceVersions) bool { return !t.Include.IsPoolPart() })
	if len(wanted) == 0 {
		return nil
	}
	if s.Created && s.Draft {
		s.Note("its text elements are not back, since only an active object takes them. The admin page shows them in change %d.",
			u.change.ID)
		return nil
	}
	activated := s.Activated
	err := u.c.writePool(ctx, s.Permit, func(present adt.TextPool) (adt.TextPool, error) {
		for _, then := range wanted {
			seen, now := u.present.of(then.Part), present.Format(then.Include)
			if !u.Force && !seen.same(seen.active, &now) && !seen.knows(&now) {
				return nil, changedSince(u.change.ID, then.Part)
			}
		}
		return withParts(present, wanted, func(t sourceVersions) *string { return t.active })
	}, &s.Outcome)
	s.Permit.Close(ctx)
	if err != nil {
		s.Incomplete = activated
		return err
	}
	return u.restorePoolDrafts(ctx, s, slices.DeleteFunc(wanted, func(t sourceVersions) bool { return t.draft == nil }))
}

func (u *undoer) restorePoolDrafts(ctx context.Context, s *Step, wanted objectVersions) error {
	if len(wanted) == 0 {
		return nil
	}
	defer s.Permit.Close(ctx)
	lock, err := s.Permit.LockPool(ctx)
	if err != nil {
		return err
	}
	present, readErr := u.c.PoolVersions(ctx, s.Permit.Object)
	pool, err := withParts(present.Newest, wanted, sourceVersions.newest)
	if err := cmp.Or(readErr, err); err != nil {
		return err
	}
	for _, then := range wanted {
		if err := lock.Save(ctx, then.Include, present, pool); err != nil {
			return err
		}
		s.Saved = true
		s.Note("%s had inactive texts before change %d, and has them again.", then.Part, u.change.ID)
	}
	return nil
}

// withParts replaces parts of a pool by one of their versions.
func withParts(pool adt.TextPool, parts objectVersions, version func(sourceVersions) *string) (adt.TextPool, error) {
	for _, part := range parts {
		texts, err := adt.ParsePoolPart(part.Include, *cmp.Or(version(part), new("")))
		if err != nil {
			return nil, err
		}
		replaced := pool.Part(part.Include)
		pool = append(slices.DeleteFunc(slices.Clone(pool), func(t adt.PoolText) bool { return slices.Contains(replaced, t) }), texts...)
	}
	return pool, nil
}
