package runs

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
)

// The objects through which sap-mcp runs reports.
const (
	runnerClass   = "ZCL_MCP_RUNNER"
	runnerProgram = "ZMCP_RUNNER_ARGS"
)

// isRunner knows the class by its name and the constant that holds its version.
func isRunner(class *repo.Object) bool {
	return class.Name == runnerClass && strings.Contains(class.Source(repo.MainPart, repo.Active).Upper(), "MCP_RUNNER_VERSION")
}

// playRunner stands in for the runner class, whose ABAP the simulator cannot run.
func playRunner(x *execution) {
	r := &standIn{x, x.system.runnerArguments()}
	r.print("BEGIN", r.token)
	if report := r.admit(); report != nil {
		r.show(x.submit(report, r.variant, r.rsparams()))
	}
	r.print("END", r.token)
}

type standIn struct {
	x *execution
	runnerArguments
}

func (r *standIn) print(key string, values ...string) {
	array, _ := json.Marshal(append([]string{}, values...)) // strings always marshal
	r.x.write("@MCP " + key + " " + string(array))
}

// admit returns the report, or prints why it is not run.
func (r *standIn) admit() *repo.Object {
	switch report := r.x.system.Objects.Get(repo.ProgramKind.Name, r.report); {
	case r.unknown != "" || r.token == "" || r.report == "" || r.limit == 0:
		r.print("REFUSED", "BAD_ARGUMENTS", r.unknown)
	case report == nil || report.Name != r.report || report.Parts[repo.MainPart].Active == nil:
		r.print("REFUSED", "NO_REPORT", "")
	case report.Kind != repo.ProgramKind:
		r.print("REFUSED", "NOT_EXECUTABLE", "I")
	case r.variant != "" && !r.x.hasVariant(report, r.variant):
		r.print("REFUSED", "NO_VARIANT", "")
		r.print("VARIANTS", slices.Sorted(maps.Keys(r.x.load(report).variants))...)
	case r.fitsScreen(report):
		return report
	}
	return nil
}

func (r *standIn) fitsScreen(report *repo.Object) bool {
	screen := r.x.system.selectionScreen(report)
	var parameters, options []string
	for _, field := range screen {
		if field.isParameter {
			parameters = append(parameters, field.name)
		} else {
			options = append(options, field.name)
		}
	}
	given := map[string]bool{}
	for _, s := range r.selections {
		switch isParameter := slices.Contains(parameters, s.Name); {
		case !isParameter && !slices.Contains(options, s.Name):
			r.print("REFUSED", "NO_SELECTION", s.Name)
		case isParameter && (s.kind != "P" || given[s.Name]):
			r.print("REFUSED", "ONE_VALUE", s.Name)
		default:
			given[s.Name] = true
			continue
		}
		r.print("PARAMETERS", parameters...)
		r.print("SELECT-OPTIONS", options...)
		return false
	}
	return r.fitValues(screen) && r.completeRadioGroups(screen)
}

func (r *standIn) show(run *submission) {
	if run.grid == nil {
		for _, line := range run.list[:min(len(run.list), r.limit)] {
			r.print("LINE", line)
		}
		r.print("TOTAL", strconv.Itoa(len(run.list)))
		return
	}
	var columns []string
	for _, field := range run.grid.Type.Row.Fields {
		if !slices.Contains([]data.Kind{data.StructureKind, data.TableKind, data.ReferenceKind}, field.Type.Kind) {
			columns = append(columns, field.Name)
		}
	}
	r.print("COLUMNS", columns...)
	for _, row := range run.grid.Parts[:min(len(run.grid.Parts), r.limit)] {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row.Field(column).Text())
		}
		r.print("ROW", cells...)
	}
	r.print("TOTAL", strconv.Itoa(len(run.grid.Parts)))
}
