package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Candidate is an admitted object to activate.
type Candidate struct {
	*Permit
	MainProgram object.Object // the context of a program include
}

// Activation says what an activation achieved.
type Activation struct {
	Messages []adt.Message
	// Inactive are the objects that are drafts still. With none, all are active.
	Inactive []object.Object
	// Untried counts those of them that were not sent, because others had failed.
	Untried int
	// Unlocked are the held locks that had to be freed first.
	Unlocked []object.Object
}

// Failed reports whether anything was not activated.
func (a Activation) Failed() bool { return len(a.Inactive) > 0 }

// Blames reports whether SAP found an error in the object.
func (a Activation) Blames(object object.Object) bool {
	return slices.ContainsFunc(a.Messages, func(m adt.Message) bool { return m.IsError() && m.IsAbout(object) })
}

// Add takes in what another request achieved. A message that both have counts once.
func (a *Activation) Add(other Activation) {
	a.Inactive, a.Unlocked = append(a.Inactive, other.Inactive...), append(a.Unlocked, other.Unlocked...)
	for _, m := range other.Messages {
		if !slices.Contains(a.Messages, m) {
			a.Messages = append(a.Messages, m)
		}
	}
}

// Activate activates objects in one request, and finds out what became of them.
func (g *Gate) Activate(ctx context.Context, candidates []Candidate) (Activation, error) {
	ctx = context.WithoutCancel(ctx)
	targets := make([]adt.Target, len(candidates))
	for i, c := range candidates {
		targets[i] = adt.Target{Object: c.Object, MainProgram: c.MainProgram}
	}
	inDictionary := slices.ContainsFunc(targets, func(t adt.Target) bool { return t.Type.InDictionary() })
	if inDictionary {
		g.dictionary.Lock()
		defer g.dictionary.Unlock()
	}
	var result Activation
	var err error
	if result.Unlocked, err = g.unlockAll(ctx, candidates); err != nil {
		return result, err
	}
	reply, err := g.writer.Activate(ctx, targets)
	if holder, locked := adt.LockHolder(err); locked && (holder == g.User() || holder == "") && awaitContexts(candidates) {
		// Some systems keep a lock until its context has ended.
		reply, err = g.writer.Activate(ctx, targets)
	}
	result.Messages = reply.Messages
	// One verdict does not speak for several objects, and the dictionary's has been wrong both ways.
	reliable := err == nil && len(targets) == 1 && !inDictionary
	switch {
	case reliable && reply.Confirmed:
		return result, nil
	case reliable && adt.HasErrors(reply.Messages):
		result.Inactive = []object.Object{targets[0].Object}
		return result, nil
	case err != nil && !adt.MayHaveHappened(err):
		return result, g.explainConflict(targets[0].Object, err)
	}

	inactive, lookErr := g.stillInactive(ctx, candidates, result)
	switch {
	case lookErr != nil || len(inactive) > 0 && adt.MayStillHappen(err):
		return result, &UnknownOutcomeError{What: "the activation", Cause: errors.Join(err, lookErr)}
	case len(inactive) > 0 && err != nil:
		return result, err
	}
	result.Inactive = inactive
	return result, nil
}

// unlockAll frees this server's own locks, since any lock stops an activation.
func (g *Gate) unlockAll(ctx context.Context, candidates []Candidate) ([]object.Object, error) {
	for _, c := range candidates {
		for _, lock := range c.locks {
			if err := lock.Release(ctx); err != nil {
				return nil, err
			}
		}
	}
	return g.freeLocks(ctx, func(held object.Object) bool {
		return slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Object == held || c.Object == held.Owner() })
	})
}

// awaitContexts reports whether any context was still to be ended.
func awaitContexts(candidates []Candidate) (waited bool) {
	for _, c := range candidates {
		for _, lock := range c.locks {
			waited = waited || lock.ended != nil
			lock.awaitContextEnd()
		}
	}
	return waited
}

// stillInactive reads the user's list of drafts. A colleague's draft is not in
// it, so such an object is asked itself. Code with an error has failed even if it had no draft.
func (g *Gate) stillInactive(ctx context.Context, candidates []Candidate, reply Activation) ([]object.Object, error) {
	drafts, err := g.sap.Drafts(ctx)
	if err != nil {
		return nil, fmt.Errorf("the list of inactive objects could not be read: %w", err)
	}
	var inactive []object.Object
	for _, c := range candidates {
		isDraft := slices.ContainsFunc(drafts, func(d adt.Draft) bool { return d.GoesWith(c.Object) })
		if !isDraft && c.ForeignAuthor() != "" {
			now, err := g.sap.Metadata(ctx, c.Object)
			if err != nil {
				return nil, err
			}
			isDraft = len(now.Drafts()) > 0
		}
		if isDraft || !c.Type.InDictionary() && reply.Blames(c.Object) {
			inactive = append(inactive, c.Object)
		}
	}
	return inactive, nil
}

// ForeignAuthor names someone else who had a draft of the object at admission.
func (p *Permit) ForeignAuthor() string {
	for _, draft := range p.Drafts() {
		if draft.ChangedBy != "" && draft.ChangedBy != p.gate.User() {
			return draft.ChangedBy
		}
	}
	return ""
}

// Activated reads the text that an activation has made of a saved one, and journals it if it differs.
func (p *Permit) Activated(ctx context.Context, saved string) (string, error) {
	source, err := p.gate.sap.Source(ctx, p.Main(), object.Active)
	if err == nil && source.Text != saved && p.ChangeID() != 0 {
		p.recordResult(ctx, source, &saved)
	}
	return source.Text, err
}
