package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
)

// Clone asks for a copy of an object with all its parts.
type Clone struct {
	gate.Intent
	Ref     object.Ref
	NewName string
	Package string
	// NewParent is the group for the copy of a module, or an include's main program.
	NewParent string
	// ModuleNames renames the modules of a group where their names do not hold the group's.
	ModuleNames map[string]string
}

// Clone copies an object and activates the copy. A copy that cannot be saved
// in full is removed again.
func (c *Changer) Clone(ctx context.Context, in Clone) (Outcome, error) {
	if err := cmp.Or(policy.Write(c.system.Rules()), source.RequireSource(in.Ref)); err != nil {
		return Outcome{}, err
	}
	original, err := c.sources.Describe(ctx, in.Ref)
	if err != nil {
		return Outcome{}, err
	}
	creation := Creation{
		Intent: in.Intent, Ref: object.Ref{Label: in.Ref.Label, Name: in.NewName, Parent: cmp.Or(in.NewParent, original.Group)},
		Package: in.Package, Description: original.Description,
	}
	var sources []gate.Snapshot
	var pool adt.TextPool
	err = parallel.Together(
		func() (err error) { sources, err = c.describedSources(ctx, original); return err },
		func() (err error) { pool, err = c.poolToCopy(ctx, original.Object); return err },
		func() error { return c.sources.RefuseDisguisedTable(ctx, original.Object, "creating") },
	)
	if err != nil {
		return Outcome{}, err
	}
	creation.Structure = original.Type == object.Structure
	if creation.Text, err = copyOfDocument(original.Object, in.NewName, sources[0].Text); err != nil {
		return Outcome{}, err
	}

	target, err := c.unusedObject(ctx, creation)
	taken, exists := errors.AsType[*ExistsError](err)
	if exists {
		target.Object = taken.Object
	} else if err != nil {
		return Outcome{}, err
	}
	parts, err := planCopy(sources, original.Object, target.Object, in.ModuleNames)
	if err != nil {
		return Outcome{}, err
	}

	var outcome Outcome
	if exists {
		outcome, err = c.finishCopy(ctx, in, parts, pool, taken)
	} else {
		outcome, err = c.create(ctx, target, in.Intent, func(ctx context.Context, permit *gate.Permit, outcome *Outcome) error {
			if err := c.fillCopy(ctx, permit, parts, nil, outcome); err != nil {
				outcome.Incomplete = !c.backOut(ctx, permit, outcome)
				return c.ExplainLostLock(ctx, err)
			}
			return c.activateCopy(ctx, permit, in.NewParent, pool, outcome)
		})
	}
	if outcome.Saved {
		noteDifferences(&outcome, original.Object, sources)
	}
	return outcome, err
}

// noteDifferences says how a copy can differ from what runs as its original.
func noteDifferences(outcome *Outcome, original object.Object, sources []gate.Snapshot) {
	outcome.Note("any %s of %s are not copied.", beyondSources(original.Type), original)
	if omitted := sources[0].Document.Omitted; omitted != "" {
		outcome.Note("%s has %s, which the copy lacks.", original, omitted)
	}
	if slices.ContainsFunc(sources, gate.Snapshot.IsDraft) {
		outcome.Note("%s has a draft, and that is what was copied.", original)
	}
}

// fillCopy saves the parts. present is what an earlier call has left of them.
func (c *Changer) fillCopy(ctx context.Context, permit *gate.Permit, parts []copyPart, present objectVersions, outcome *Outcome) error {
	var lock *gate.Lock
	for i, part := range parts {
		if i == 0 || part.Object != parts[i-1].Object {
			owner, err := c.passForCopy(ctx, permit, part, present)
			if err != nil {
				return err
			}
			if lock, err = owner.Lock(ctx); err != nil {
				return err
			}
		}
		stored, err := saveIfDifferent(ctx, lock, part)
		if err != nil {
			return err
		}
		if i == 0 {
			outcome.Text = stored
		}
		if i == len(parts)-1 || part.Object != parts[i+1].Object {
			if err := lock.Release(ctx); err != nil {
				return err
			}
		}
	}
	outcome.Saved = true
	return nil
}

// passForCopy creates the member of a group that a part is for, unless the group has it.
func (c *Changer) passForCopy(ctx context.Context, permit *gate.Permit, part copyPart, present objectVersions) (*gate.Permit, error) {
	switch {
	case part.Object == permit.Object:
		return permit, nil
	case part.Name == object.IncludePrefix(permit.Name)+"TOP" || present.of(part.Part).newest() != nil:
		return permit.Member(part.Type, part.Name), nil
	default:
		return permit.CreateMember(ctx, adt.NewObject{Object: part.Object, Description: cmp.Or(part.description, part.Name)})
	}
}

func saveIfDifferent(ctx context.Context, lock *gate.Lock, part copyPart) (stored string, err error) {
	before, err := lock.Read(ctx, part.Include)
	if err != nil {
		return "", err
	}
	if before != nil && source.Hash(before.Text) == source.Hash(part.text) {
		lock.Keep(ctx, *before)
		return part.text, nil
	}
	return lock.Save(ctx, part.Include, before, part.text)
}

func (c *Changer) activateCopy(ctx context.Context, permit *gate.Permit, parent string, pool adt.TextPool, outcome *Outcome) error {
	program, err := c.sources.MainProgram(ctx, permit.Object, parent)
	if err != nil {
		return err
	}
	if permit.Type == object.ProgramInclude && program.Name == "" {
		outcome.Note("no program uses the copy yet; activate it together with the first that does.")
		return nil
	}
	err = c.activateInto(ctx, outcome, gate.Candidate{Permit: permit, MainProgram: program})
	if len(pool) > 0 {
		c.copyPool(ctx, permit, pool, outcome)
	}
	return err
}

// poolToCopy is empty where the release serves no text elements.
func (c *Changer) poolToCopy(ctx context.Context, original object.Object) (adt.TextPool, error) {
	pool, err := c.sources.TextPool(ctx, original, object.Inactive)
	if _, unsupported := errors.AsType[*adt.UnsupportedError](err); unsupported || adt.IsNotFound(err) {
		return nil, nil
	}
	return slices.DeleteFunc(pool, adt.PoolText.IsAbsent), err
}

// copyPool reports a failure as a note, since the copy is of use without its texts.
func (c *Changer) copyPool(ctx context.Context, permit *gate.Permit, pool adt.TextPool, outcome *Outcome) {
	err := errors.New("only an active object takes them")
	if outcome.Activated {
		err = c.WritePool(ctx, permit, func(adt.TextPool) (adt.TextPool, error) { return pool, nil }, &Outcome{})
	}
	if err != nil {
		outcome.Note("the text elements are not copied: %v. GetTexts and SetTexts copy them.", err)
	}
}

// finishCopy completes and activates a copy that an earlier call has begun. Any
// other object of that name is left alone.
func (c *Changer) finishCopy(ctx context.Context, in Clone, parts []copyPart, pool adt.TextPool, taken *ExistsError) (Outcome, error) {
	last, err := c.gate.LastChange(ctx, taken.Object)
	if err != nil || last.Tool != in.Tool || last.Action == store.Deleted && last.Outcome == store.Done {
		return Outcome{}, cmp.Or[error](err, taken)
	}
	var refusal error
	outcome, err := c.InTurn(ctx, object.RefTo(taken.Object), in.Intent, func(permit *gate.Permit, outcome *Outcome) error {
		present, err := c.presentVersions(ctx, permit.Metadata)
		if err != nil {
			return err
		}
		if !permit.Type.InGroup() && !isSamePlace(in.Package, permit.Package) || !c.isUnfinishedCopy(ctx, present, parts) {
			refusal = fmt.Errorf("%w; choose another new_name", taken)
			return nil
		}
		ctx := context.WithoutCancel(ctx)
		outcome.Draft = permit.Type.HasDrafts()
		if err := c.fillCopy(ctx, permit, parts, present, outcome); err != nil {
			outcome.Incomplete = true
			return c.ExplainLostLock(ctx, err)
		}
		return c.activateCopy(ctx, permit, in.NewParent, pool, outcome)
	})
	if refusal != nil {
		return Outcome{}, refusal
	}
	return outcome, err
}

// isUnfinishedCopy reports whether an object is not active yet, and holds nothing but shells and the planned texts.
func (c *Changer) isUnfinishedCopy(ctx context.Context, present objectVersions, parts []copyPart) bool {
	if main := present.of(parts[0].Part); main.draft == nil && !main.isShellFor(nil) {
		return false
	}
	return !slices.ContainsFunc(present, func(now sourceVersions) bool {
		var planned *string
		if i := slices.IndexFunc(parts, func(p copyPart) bool { return p.Part == now.Part }); i >= 0 {
			planned = &parts[i].text
		}
		isCopied := now.same(planned, now.newest()) || planned != nil && c.isRewriteOf(ctx, adt.Source{Part: now.Part, Text: *now.newest()}, *planned)
		return !isCopied && !object.IsGenerated(now.Object) && !now.Include.IsPoolPart() && !now.isShellFor(planned)
	})
}
