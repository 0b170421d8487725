package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt"
)

// Release says how far a release has come.
type Release struct {
	// Released names the tasks and the request that this call released, in order.
	Released []string
	// Messages are SAP's findings, which can come with a success too.
	Messages []adt.Message
}

// ReleaseRequest releases a task of the logon user, or a request after its
// tasks. All checks come first, because no step can be undone. What is already
// released is left alone, so the call can be repeated after a failure.
func (g *Gate) ReleaseRequest(ctx context.Context, number string) (Release, error) {
	var done Release
	var admitted []adt.RequestEntry
	// Each round reads again: others can add tasks and entries while a step runs.
	for {
		own, err := g.ownRequest(ctx, number)
		if err != nil || own.released {
			return done, err
		}
		next, err := g.nextToRelease(own)
		if err != nil {
			return done, err
		}
		if slices.Contains(done.Released, next.String()) {
			return done, fmt.Errorf("SAP lists %s both as released and as modifiable. Look at it in SE09", next)
		}
		fresh := slices.DeleteFunc(own.entries, func(e adt.RequestEntry) bool { return e.IsComment() || slices.Contains(admitted, e) })
		if err := g.admitEntries(ctx, own, fresh); err != nil {
			return done, err
		}
		admitted = append(admitted, fresh...)
		if err := g.releaseUnit(ctx, next, &done); err != nil || next.number == own.number {
			return done, err
		}
	}
}

// nextToRelease picks an open task, and the whole once there is none.
func (g *Gate) nextToRelease(own unit) (unit, error) {
	if !own.modifiable {
		return unit{}, stillRunning(own)
	}
	next := own
	for _, task := range slices.Backward(own.tasks) {
		switch {
		case task.Released():
		case !g.isLogonUser(task.Owner):
			return unit{}, forbid("%s has the open task %s of %s, who has to release it first", own, task.Number, task.Owner)
		case !task.Modifiable():
			return unit{}, stillRunning(taskUnit(task))
		case len(task.Entries) > 0: // SAP refuses to release an empty task, which does not block its request
			next = taskUnit(task)
		}
	}
	return next, nil
}

func stillRunning(u unit) error {
	return fmt.Errorf("the release of %s has started and not ended. Do not repeat it; GetTransport shows when it is done", u)
}

// releaseUnit sends one release and judges it by the status afterwards.
func (g *Gate) releaseUnit(ctx context.Context, u unit, done *Release) error {
	ctx, err := begin(ctx)
	if err != nil {
		return err
	}
	report, failure := g.writer.ReleaseRequest(ctx, u.number)
	done.Messages = append(done.Messages, report.Messages...)
	after, err := g.readUnit(ctx, u.number)
	switch {
	case after.released, report.Released && isUnlisted(err): // it was listed as open before
		done.Released = append(done.Released, u.String())
		return nil
	case err != nil:
		return fmt.Errorf("%s may or may not be released, so look at GetTransport before calling again: %w", u, errors.Join(failure, err))
	case !after.modifiable:
		return stillRunning(u)
	case adt.MayHaveHappened(failure):
		return fmt.Errorf("%s is not released so far, but SAP may still be at it. Look at GetTransport before calling again, and use "+
			"SE09 if it stays modifiable: %w", u, failure)
	case failure != nil:
		return fmt.Errorf("%s is not released: %w", u, failure)
	case report.Released:
		return fmt.Errorf("%s is not released: SAP reported success, but it is still modifiable. Release it in SE09", u)
	default:
		return fmt.Errorf("%s is not released. Mend the cause and call again. SAP: %s", u, report.Status)
	}
}
