package gate

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// Publish switches the local endpoints of a service binding on or off, and
// judges by the binding's state afterwards. It reports whether that had to change.
func (p *Permit) Publish(ctx context.Context, wanted bool) (changed bool, err error) {
	source, err := p.gate.sap.Source(ctx, p.Main(), object.Inactive)
	if err != nil || source.Document.Published == wanted {
		return false, err
	}
	if source.IsDraft() {
		return false, fmt.Errorf("%s is not active; call Activate first", p.Object)
	}
	job := adt.Publication{Name: p.Name, Withdraw: !wanted}
	if job.ServiceBinding, err = dictionary.ParseServiceBinding(source.Text); err != nil {
		return false, err
	}
	if err := job.Validate(); err != nil {
		return false, err
	}
	action := store.Published
	if job.Withdraw {
		action = store.Unpublished
	}
	err = p.journaled(ctx, action, nil, func(ctx context.Context) error { return p.runJob(ctx, job) })
	return err == nil, err
}

func (p *Permit) runJob(ctx context.Context, job adt.Publication) error {
	result, failure := p.gate.writer.Publish(ctx, job)
	if failure != nil && !adt.MayHaveHappened(failure) {
		return failure
	}
	what := "the job for " + p.String()
	now, err := p.gate.sap.Source(ctx, p.Main(), object.Active)
	switch done := err == nil && now.Document.Published != job.Withdraw; {
	case done && result.Failed():
		p.note("SAP shows the new state, but also reported an error: %s", result)
		return nil
	case done:
		return nil
	case result.Failed():
		return fmt.Errorf("SAP refused: %s", result)
	case adt.MayStillHappen(failure):
		return &UnknownOutcomeError{What: what, Cause: failure}
	case err != nil:
		return &UnknownOutcomeError{What: what, Cause: err}
	case failure != nil:
		return failure
	default:
		return fmt.Errorf("SAP accepted the job, but the state of the binding has not changed. SAP: %s", result)
	}
}
