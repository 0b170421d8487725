package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
)

// runnerPatience is how long a server waits for another one to free the runner.
const runnerPatience = 5 * time.Second

// Runner describes the two objects in $TMP through which reports are run.
type Runner struct {
	Class  object.Object
	Source string
	// Version reads the version from a source of the class, or 0 from any other text.
	Version func(source string) int

	Arguments      object.Object
	EmptyArguments string
}

// Reservation is SAP's lock on the runner class. Every server takes it before
// it writes arguments, so none overwrites those of another.
type Reservation struct {
	// Installed are the objects that were created or brought up to date for it.
	Installed []object.Object

	setup   *runnerSetup
	permit  *gate.Permit
	once    sync.Once
	remarks []string
}

// Release clears the arguments and frees the lock, even if ctx is done. Any
// goroutine may call it, and more than once. It returns remarks on what is left.
func (r *Reservation) Release(ctx context.Context) []string {
	r.once.Do(func() {
		left := r.setup.clearArguments(ctx)
		r.permit.Close(ctx)
		r.remarks = slices.Concat(left, r.permit.Notes)
	})
	return r.remarks
}

// ReserveRunner installs what is missing or out of date, locks the class and
// makes arguments the draft of the arguments program.
func (p *Preparer) ReserveRunner(ctx context.Context, runner Runner, arguments string, intent gate.Intent) (*Reservation, error) {
	// Half a runner is of no use, so both names are judged before either is created.
	if err := cmp.Or(policy.ChangeName(p.system.Rules(), runner.Class), policy.ChangeName(p.system.Rules(), runner.Arguments)); err != nil {
		return nil, err
	}
	setup := &runnerSetup{Runner: runner, w: p, intent: intent}
	giveUp := time.Now().Add(min(runnerPatience, p.system.Timeout))
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		reservation, err := setup.reserve(ctx, arguments)
		holder, locked := adt.LockHolder(err)
		if !locked {
			return reservation, p.changer.ExplainLostLock(ctx, err)
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("the report was not run, because %s holds the report runner (%s or %s), in another sap-mcp or an editor. "+
				"Call again in a while. The lock of a sap-mcp that was killed stays until SAP ends its session; SM12 removes it sooner",
				cmp.Or(holder, "someone"), runner.Class, runner.Arguments)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (s *runnerSetup) reserve(ctx context.Context, arguments string) (*Reservation, error) {
	permit, err := s.currentClass(ctx)
	if err != nil {
		return nil, err
	}
	reservation := &Reservation{setup: s, permit: permit}
	var program *gate.Permit
	if _, err = permit.Lock(ctx); err == nil {
		program, err = s.admit(ctx, s.Arguments)
	}
	if err == nil && program == nil {
		program, err = s.installArguments(ctx)
	}
	if err == nil {
		err = s.draftArguments(ctx, program, arguments)
	}
	if err == nil {
		reservation.Installed = s.installed
		return reservation, nil
	}
	if remarks := reservation.Release(ctx); len(remarks) > 0 {
		err = fmt.Errorf("%w; %s", err, strings.Join(remarks, "; "))
	}
	return nil, err
}
