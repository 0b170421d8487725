package main

import (
	"context"
	"fmt"
	"strings"

	"sap-mcp/internal/sim"
)

const setSize = 27

// editMany times the same edit in many classes, one by one and as one set.
func (b *bench) editMany(ctx context.Context, p *product) error {
	const class = "CLASS %s DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    METHODS run.\nENDCLASS.\n" +
		"CLASS %[1]s IMPLEMENTATION.\n  METHOD run.\n    DATA(text) = 'round 0'.\n  ENDMETHOD.\nENDCLASS.\n"
	name := func(i int) string { return fmt.Sprintf("ZCL_BENCH_%02d", i) }
	for i := range setSize {
		added := sim.Object{Type: "CLAS", Name: name(i), Sources: map[string]string{"main": fmt.Sprintf(class, name(i))}}
		if err := p.sap.AddObject(added); err != nil {
			return err
		}
	}
	round := 0
	nextEdits := func() (edits []string) {
		for i := range setSize {
			edits = append(edits, fmt.Sprintf(`{"object_type": "CLAS", "name": %q, "old_string": "round %d", "new_string": "round %d"}`,
				name(i), round, round+1))
		}
		round++
		return edits
	}
	singly, err := p.sap.measure(func() error {
		for _, edit := range nextEdits() {
			if _, err := p.answer(ctx, toolCall{"EditSource", edit, "activated"}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	together, err := median(b.Runs, func() (sample, error) {
		return p.call(ctx, toolCall{"ApplyChanges", `{"changes": [` + strings.Join(nextEdits(), ",") + `]}`, "all active"})
	})
	if err == nil {
		b.row(fmt.Sprint(setSize, " edits of classes, one by one"), singly.duration(), singly.inSequence())
		b.row(fmt.Sprint(setSize, " edits in one `ApplyChanges`"),
			fmt.Sprintf("%s, %.1f times as fast", together.duration(), singly.took.Seconds()/together.took.Seconds()),
			fmt.Sprintf("%s, %d in flight", together.inSequence(), together.MaxInFlight))
	}
	return err
}
