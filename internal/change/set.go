package change

import (
	"context"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// Set is a change of one or more objects. Every write is one: Plan works it out and is the
// dry run, and the plan's Apply carries it out.
type Set struct {
	gate.Intent
	// Members of one object or function group are carried out in their order. So are packages, and each
	// run of members of one type, which is why a member follows what it is built on.
	Members []Member
	// Activating, if set, is told of each activation that begins, such as that of "the dictionary".
	Activating func(what string)
}

// Member is what a Set does to one object, and makes one entry in the journal.
type Member struct {
	Ref object.Ref
	// Create, if set, creates the object where it is missing.
	Create *Creation
	// Edits of the same source build on each other, and are saved as one.
	Edits    []Edit
	Activate Activation
	// Texts sets the text elements. That follows the activation, since only an active object takes them.
	Texts  PoolRewrite
	Delete bool

	// Inspect, if set, sees the admitted object while the plan is made. It may refuse it, or add to the step's
	// Member. It is not called for an object that an earlier member creates.
	Inspect func(context.Context, *Step) error
	// Staged, if set, is called as soon as the member's sources are saved, beside those of other objects.
	Staged func(context.Context, *Step) error

	notes []string
	// verbatim marks texts that SAP has held before, those of a copy or an undo. They wholly replace
	// their sources, and are not held to the rules for new texts.
	verbatim bool
	// allOrNothing removes a created object whose sources cannot all be saved.
	allOrNothing bool
	// holdsBack, if set, can keep the object from being activated.
	holdsBack func(context.Context, *Step) (bool, error)
	// approveDeletion, if set, has the last word on what is about to be deleted.
	approveDeletion func(context.Context, *Step, []gate.Snapshot) error
	// afterwards, if set, follows the activation.
	afterwards func(context.Context, *Step) error
	// undoes is the journal entry that the member takes back, and request the one that recorded it, if that is needed.
	undoes  int64
	request string
	// mayBeGone skips the deletion of an object that is missing.
	mayBeGone bool
}

// Edit is a change of one source.
type Edit struct {
	Include object.Include
	// Rewrite makes the new text of the current one, which is empty for a missing include.
	// It runs again if the text differs under the lock, so it is what refuses a stale one.
	Rewrite func(current adt.Source) (string, error)
	// First, if set, takes the place of Rewrite where the member creates the object.
	First *string
	// Checked has SAP check the syntax before the save. That suits only a text which needs no other member.
	Checked bool

	// method, if set, is the name that Rewrite looks for. See editOfMethod.
	method *string
	// unguarded, if set, is Rewrite without its check of a hash.
	unguarded func(current adt.Source) (string, error)
	// inGroup is the module or include whose source it is, where the member is a function group.
	inGroup adt.NewObject
	// isMissing has inGroup created first.
	isMissing bool
}

// Activation says whether a member is activated, and whose drafts that may take along.
type Activation int

// Each level takes along more than the one before.
const (
	KeepDraft     Activation = iota
	ActivateOwn              // only what this installation wrote
	ActivateUsers            // also the logon user's drafts from other editors
	ActivateAll
)

// activation is the level for a tool's arguments.
func activation(activate, takeAlong bool) Activation {
	switch {
	case !activate:
		return KeepDraft
	case takeAlong:
		return ActivateAll
	default:
		return ActivateOwn
	}
}

// obstacles are the drafts that keep an object from being activated at this level.
func (a Activation) obstacles(drafts []ForeignDraft) []ForeignDraft {
	return slices.DeleteFunc(slices.Clone(drafts), func(d ForeignDraft) bool {
		return a == ActivateAll || a == ActivateUsers && d.Author == ""
	})
}

// ApplyOne plans and applies a Set of one member. Since nothing else hangs on it, the checks that
// are made under the lock anyway are left to the lock, which spares round trips.
func (c *Changer) ApplyOne(ctx context.Context, intent gate.Intent, member Member) (Outcome, error) {
	step := c.applyOne(ctx, intent, member)
	return step.Outcome, step.Err
}

func (c *Changer) applyOne(ctx context.Context, intent gate.Intent, member Member) *Step {
	p := &Plan{c: c, intent: intent, alone: true}
	if err := p.make(ctx, []Member{member}); err != nil {
		return &Step{Err: err}
	}
	step := p.Steps[0]
	step.Err = p.Apply(ctx)
	return step
}
