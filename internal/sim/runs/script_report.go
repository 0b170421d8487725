package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/dumps"
	"sap-mcp/internal/sim/repo"
)

// Selection is a row of RSPARAMS: the value of a parameter, or a line of a select-option.
type Selection struct{ Name, Sign, Option, Low, High string }

// submission is the input and the output of a report.
type submission struct {
	selections []Selection
	list       []string
	grid       *data.Value // the table that it showed as an ALV grid, or nil
}

// submit plays a report, whose frames alone the debugger then shows. The
// selections override those of the variant, which may be empty.
func (x *execution) submit(report *repo.Object, variant string, selections []Selection) *submission {
	p := x.load(report)
	run := &submission{selections: slices.Concat(slices.DeleteFunc(slices.Clone(p.variants[variant]), func(saved Selection) bool {
		return slices.ContainsFunc(selections, func(given Selection) bool { return given.Name == saved.Name })
	}), selections)}
	framework := x.framework
	defer func() { x.framework, x.report = framework, nil }()
	x.framework, x.report, x.trace.Report = nil, run, report.Name
	x.enter(p, StartOfSelection, nil)
	return run
}

// Selections are the rows that the report was submitted with.
func (f *Frame) Selections() []Selection { return slices.Clone(f.x.report.selections) }

func (f *Frame) selected(name string) []Selection {
	return slices.DeleteFunc(f.Selections(), func(s Selection) bool { return s.Name != name })
}

// Parameter declares a parameter of the selection screen.
func (f *Frame) Parameter(name string, t *data.Type, preset string) *data.Value {
	given := f.selected(name)
	if len(given) > 1 {
		f.Fail(dumps.Dump{Error: "SUBMIT_IMPORT_ONLY_PARAMETER", ShortText: fmt.Sprintf("Parameter %s was given several values.", name)})
	}
	if len(given) == 1 {
		preset = given[0].Low
	}
	return f.Global(name, t).Set(preset)
}

// Obligatory dumps if a parameter is empty, since the report would ask for it on a screen.
func (f *Frame) Obligatory(parameter *data.Value) {
	if parameter.Text() == "" {
		f.Fail(dumps.Dump{
			Error: "DYNPRO_SEND_IN_BACKGROUND", Exception: "CX_SY_SEND_DYNPRO_NO_RECEIVER",
			ShortText: fmt.Sprintf("Sending of dynpro %s 1000 not possible: No window system type specified", f.program.main.Name),
		})
	}
}

// SelectOption declares a select-option for a field of a type.
func (f *Frame) SelectOption(name string, t *data.Type) *data.Value {
	ranges := f.Global(name, data.Table(name, data.Structure(name,
		data.Field{Name: "SIGN", Type: data.Char("DDSIGN", 1)}, data.Field{Name: "OPTION", Type: data.Char("DDOPTION", 2)},
		data.Field{Name: "LOW", Type: t}, data.Field{Name: "HIGH", Type: t})))
	for _, s := range f.selected(name) {
		if s.Sign != "I" && s.Sign != "E" {
			f.Fail(dumps.Dump{Error: "SUBMIT_WRONG_SIGN", ShortText: fmt.Sprintf("Select-option %s has the sign %q.", name, s.Sign)})
		}
		ranges.Append().With("SIGN", s.Sign, "OPTION", s.Option, "LOW", s.Low, "HIGH", s.High)
	}
	return ranges
}

var (
	rangeOperators = map[string]string{
		"EQ": "=", "NE": "<>", "GT": ">", "GE": ">=", "LT": "<", "LE": "<=",
		"BT": "BETWEEN", "NB": "NOT BETWEEN", "CP": "LIKE", "NP": "NOT LIKE",
	}
	patternAsLike = strings.NewReplacer("*", "%", "+", "_", "%", "#%", "_", "#_")
)

// In is the SQL condition for "column IN ranges".
func (f *Frame) In(column string, ranges *data.Value) string {
	conditions := map[string][]string{}
	for _, row := range ranges.Parts {
		operator, operand := rangeOperators[row.Field("OPTION").Text()], Literal(row.Field("LOW"))
		switch {
		case operator == "":
			f.Fail(dumps.Dump{Error: "SAPSQL_IN_ITAB_ILLEGAL_OPTION", ShortText: "A ranges table has an invalid value in the field OPTION."})
		case strings.HasSuffix(operator, "BETWEEN"):
			operand += " AND " + Literal(row.Field("HIGH"))
		case strings.HasSuffix(operator, "LIKE"):
			operand = patternAsLike.Replace(operand) + " ESCAPE '#'"
		}
		sign := row.Field("SIGN").Text()
		conditions[sign] = append(conditions[sign], column+" "+operator+" "+operand)
	}
	return fmt.Sprintf("( %s ) AND NOT ( %s )",
		cmp.Or(strings.Join(conditions["I"], " OR "), column+" = "+column),
		cmp.Or(strings.Join(conditions["E"], " OR "), column+" <> "+column))
}

// Display shows a table as an ALV grid.
func (f *Frame) Display(table *data.Value) { f.x.report.grid = table }
