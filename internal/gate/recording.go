package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
)

// NoRequestError is a change that needs a transport request and has none.
type NoRequestError struct {
	Refusal error
	// Package decides the target of a request for the change. It is empty for a change of a package, which may not exist yet.
	Package string
	// Open are the user's requests that could take the object, unless ListError is set.
	Open      []adt.Request
	ListError error
}

func (e *NoRequestError) Error() string {
	if e.Package == "" {
		return e.withOpenRequests() + "\nCreateTransport makes a new request; a package with a transport layer needs one with a target."
	}
	return fmt.Sprintf("%s\nCreateTransport makes a new request, for package %s.", e.withOpenRequests(), e.Package)
}

func (e *NoRequestError) withOpenRequests() string {
	switch {
	case e.ListError != nil:
		return fmt.Sprintf("%v. The open requests could not be read: %v", e.Refusal, e.ListError)
	case len(e.Open) == 0:
		return fmt.Sprintf("%v. SAP offers no open request for it", e.Refusal)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%v. Open requests:", e.Refusal)
	for _, request := range e.Open {
		fmt.Fprintf(&text, "\n%s %s", request.Number, request.Description)
	}
	return text.String()
}

func (e *NoRequestError) Unwrap() error { return e.Refusal }

// givenRequest is the request that an intent names. Reading it costs more with every object that it holds.
type givenRequest struct {
	mu   sync.Mutex
	read adt.Request
}

// Shared returns the intent for the changes of one set, which read its request only once.
func (i Intent) Shared() Intent {
	i.request = new(givenRequest)
	return i
}

// number is the request's own, since SAP mishandles that of a task.
func (r *givenRequest) number(ctx context.Context, g *Gate, given string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.read.Number == "" {
		request, err := g.Request(ctx, given)
		if err != nil {
			return "", err
		}
		r.read = request
	}
	if !r.read.Modifiable() {
		return "", fmt.Errorf("request %s is released; ListTransports shows the open ones", r.read.Number)
	}
	return r.read.Number, nil
}

// recording is what SAP says about how it would record a change.
type recording struct {
	local  bool
	heldBy string
	// check is asked only before a refusal for want of a request.
	check func() (adt.TransportCheck, error)
}

// chooseRequest sets the request for a change. The one that already holds the
// object wins, since SAP refuses any other.
func (p *Permit) chooseRequest(ctx context.Context, r recording) error {
	given := strings.ToUpper(strings.TrimSpace(p.intent.Transport))
	switch {
	case r.local:
		return nil
	case p.Request != "":
		return nil
	case r.heldBy != "":
		if p.Request = r.heldBy; given != "" && given != r.heldBy && p.intent.Set == 0 { // a set says it once
			p.note("request %s already holds %s, so the change is recorded there, not in %s.", r.heldBy, p.Owner(), given)
		}
		return nil
	case given != "":
		var err error
		p.Request, err = cmp.Or(p.intent.request, new(givenRequest)).number(ctx, p.gate, given)
		return err
	}
	if refusal := policy.WithoutRequest(p.gate.system.Rules(), p.Object); refusal != nil {
		check, err := r.check()
		if err == nil && check.HeldBy.Number != "" { // the lock on a text pool need not name its object's request
			p.Request = check.HeldBy.Number
			return nil
		}
		missing := &NoRequestError{Refusal: refusal, Open: check.Candidates, ListError: err}
		if p.Type != object.Package {
			missing.Package = p.Package
		}
		return missing
	}
	if !p.unrecorded {
		p.unrecorded = true
		p.note("no transport request was given, so SAP may create one by itself; ListTransports shows it.")
	}
	return nil
}

// VetRequest returns the refusal that a change would meet under the lock for want of an open request.
func (p *Permit) VetRequest(ctx context.Context) error {
	if p.Package == TemporaryPackage || p.intent.Transport == "" && policy.WithoutRequest(p.gate.system.Rules(), p.Object) == nil {
		return nil
	}
	check, err := p.gate.sap.CheckTransport(ctx, p.Owner(), p.Package, false)
	if err != nil {
		return err
	}
	// The choice is made on a copy, since the lock has the last word.
	trial := &Permit{Metadata: p.Metadata, permitState: &permitState{gate: p.gate, intent: p.intent}}
	return trial.chooseRequest(ctx, recordingOf(check))
}

func recordingOf(check adt.TransportCheck) recording {
	return recording{local: !check.Transportable, heldBy: check.HeldBy.Number, check: func() (adt.TransportCheck, error) {
		return check, nil
	}}
}
