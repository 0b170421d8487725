package quality

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/object"
)

// Coverage reads what a run of the subject's tests executed.
func (c *Checker) Coverage(ctx context.Context, subject TestSubject, report runs.TestReport) ([]runs.Coverage, error) {
	if report.Measurement == "" {
		return nil, fmt.Errorf("%s did not measure it", c.system)
	}
	return c.sap.Coverage.Read(ctx, report.Measurement, subject.Scopes...)
}

// TotalCoverage adds up the top level alone, since each node includes its parts.
func TotalCoverage(nodes []runs.Coverage) runs.Coverage {
	var total runs.Coverage
	for _, node := range nodes {
		total.Statements = total.Statements.Plus(node.Statements)
		total.Branches = total.Branches.Plus(node.Branches)
		total.Procedures = total.Procedures.Plus(node.Procedures)
	}
	return total
}

// CoverageGaps lists the procedures that the tests did not exhaust, those with the most statements left first.
func CoverageGaps(nodes []runs.Coverage) (gaps []runs.Coverage) {
	for _, node := range nodes {
		if len(node.Parts) == 0 && node.Statements.Left()+node.Branches.Left() > 0 {
			gaps = append(gaps, node)
		}
		gaps = append(gaps, CoverageGaps(node.Parts)...)
	}
	slices.SortStableFunc(gaps, func(a, b runs.Coverage) int { return cmp.Compare(b.Statements.Left(), a.Statements.Left()) })
	return gaps
}

// LineRange is the lines From to To, both included.
type LineRange struct{ From, To int }

// Uncovered is the stretches of one source in which no statement was executed.
type Uncovered struct {
	object.Part
	Lines []LineRange
}

// UncoveredLines reads which lines the tests did not reach.
func (c *Checker) UncoveredLines(ctx context.Context, nodes []runs.Coverage) (uncovered []Uncovered, err error) {
	statements, err := c.sap.Coverage.Statements(ctx, nodes)
	statements = slices.DeleteFunc(statements, func(s runs.Statement) bool { return !hasLine(s.Location) })
	slices.SortStableFunc(statements, func(a, b runs.Statement) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.Line, b.Line))
	})
	for i, s := range statements {
		if s.Executed {
			continue
		}
		if len(uncovered) == 0 || uncovered[len(uncovered)-1].Part != s.Part {
			uncovered = append(uncovered, Uncovered{Part: s.Part})
		}
		source := &uncovered[len(uncovered)-1]
		if len(source.Lines) == 0 || statements[i-1].Executed {
			source.Lines = append(source.Lines, LineRange{From: s.Line})
		}
		source.Lines[len(source.Lines)-1].To = max(s.Line, s.EndLine)
	}
	return uncovered, err
}

// hasLine reports whether a location has a line that counts from the top of a known source.
func hasLine(at object.Location) bool { return at.Known() && at.Line > 0 && at.Method == "" }
