package runs

import (
	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/traces"
)

// Submit plays a report, and returns its list, its grid and its profile.
func (s *Runtime) Submit(name, variant string, selections ...Selection) (list []string, grid *data.Value, profile traces.Profile, err error) {
	x := &execution{trace: traces.Run{User: s.Options().User}}
	err = s.execute(x, func(x *execution) {
		run := x.submit(s.Objects.Get(repo.ProgramKind.Name, name), variant, selections)
		list, grid = run.list, run.grid
	})
	return list, grid, x.trace.Profile, err
}
