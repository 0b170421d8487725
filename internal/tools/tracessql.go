package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

func getSQLTraceState(ctx context.Context, c *call, _ struct{}) (string, error) {
	states, err := c.Diagnostics.SQLTraceStates(ctx)
	if err != nil {
		return "", err
	}
	var r report
	for _, state := range states {
		if len(state.On) == 0 {
			continue
		}
		var filters []string
		for _, filter := range state.Filters {
			filters = append(filters, filter.Name+"="+filter.Value)
		}
		r.row(state.Instance, "ON: "+strings.Join(state.On, ", "), cmp.Or(strings.Join(filters, " "), "no filter"),
			prefixed("changed ", join(" ", prefixed("by ", state.ChangedBy), when(!state.ChangedAt.IsZero(), "at "+utc(state.ChangedAt)+" UTC"))))
	}
	if len(r.lines) == 0 {
		return fmt.Sprintf("No ST05 trace is on (%s).", count(len(states), "application server")), nil
	}
	r.add("A trace is on at %d of %s. It slows what it records; transaction ST05 switches it off.", len(r.lines), count(len(states), "application server"))
	return r.String(), nil
}
