package gate

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/store"
)

// Remnant is a source to journal before its object is deleted.
type Remnant struct {
	adt.Source
	Description string
}

// Record is the remnant as the journal keeps it.
func (r Remnant) Record() store.Part {
	return store.Part{Object: Key(r.Object), Include: string(r.Include), Description: r.Description, Before: &r.Text, WasDraft: r.IsDraft()}
}

// Delete journals the remnants, deletes the object and confirms that it is gone.
func (l *Lock) Delete(ctx context.Context, remnants []Remnant) error {
	p := l.pass
	if err := policy.Parent(p.gate.system.Rules(), p.Object, p.SuperPackage); err != nil {
		return err
	}
	if err := l.chooseRequest(ctx); err != nil {
		return err
	}
	parts := make([]store.Part, len(remnants))
	for i, r := range remnants {
		parts[i] = r.Record()
	}
	return p.journaled(ctx, store.Deleted, parts, func(ctx context.Context) error {
		what := "the deletion of " + p.String()
		gone := func() (bool, error) {
			exists, err := p.gate.exists(ctx, p.Object)
			l.dead = l.dead || err == nil && !exists
			return !exists, err
		}
		if err := p.unlockMembers(ctx); err != nil {
			return err
		}
		if err := l.sap.Delete(ctx, p.Request); err != nil {
			return p.gate.explainConflict(p.Object, l.settle(ctx, what, err, gone))
		}
		switch deleted, err := gone(); {
		case err != nil:
			return &UnknownOutcomeError{What: what, Cause: fmt.Errorf("SAP accepted it, but confirming failed: %w", err)}
		case !deleted:
			return fmt.Errorf("SAP accepted the deletion but kept %s, and gave no reason; FindReferences shows whether something still uses it", p.Object)
		default:
			return nil
		}
	})
}
