package change

import (
	"context"

	"sap-mcp/internal/object"
)

// Result is what became of a Set that is applied whole. It is valid next to an error too.
type Result struct {
	DryRun bool
	Steps  []*Step
}

// Rewritten is a source with its text before and after a step.
type Rewritten struct {
	object.Part
	Before, After string
}

// Rewritten lists the sources that the step changes, or would change.
func (s *Step) Rewritten() (sources []Rewritten) {
	for _, e := range s.editors {
		if !sameText(&e.current.Text, e.text) {
			sources = append(sources, Rewritten{Part: e.part, Before: e.current.Text, After: e.text})
		}
	}
	return sources
}

// ApplyWhole carries out a Set, or only plans it.
func (c *Changer) ApplyWhole(ctx context.Context, set Set, dryRun bool) (Result, error) {
	p, err := c.Plan(ctx, set)
	if err != nil {
		return Result{}, err
	}
	defer p.Close(ctx)
	result := Result{DryRun: dryRun, Steps: p.Steps}
	if dryRun {
		return result, p.Refusal()
	}
	return result, p.Apply(ctx)
}
