package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sap-mcp/internal/compare"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/toolkit"
)

// otherComparer connects to the system to compare with.
func otherComparer(ctx context.Context, c *toolkit.Call, name string) (*compare.Comparer, string, error) {
	system, other, err := c.Connect(ctx, name)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("other_system: %w", err)
	case system.Name == c.System.Name:
		return nil, "", fmt.Errorf("other_system is %s too; ListSystems shows the others", system.Name)
	default:
		return other.Comparer, system.Name, nil
	}
}

type comparePackagesArgs struct {
	nameArgs
	OtherSystem        string `arg:"other_system"`
	IncludeSubpackages *bool  `arg:"include_subpackages?" doc:"default true"`
	Cursor             string `arg:"cursor?" doc:"from a result that was cut"`
}

func comparePackages(ctx context.Context, c *toolkit.Call, in comparePackagesArgs) (string, error) {
	const charsPerRow = 200
	name, nameErr := object.ParseName(in.Name)
	cursor, cursorErr := source.ParseCursor(in.Cursor)
	if err := cmp.Or(nameErr, cursorErr); err != nil {
		return "", err
	}
	other, otherName, err := otherComparer(ctx, c, in.OtherSystem)
	if err != nil {
		return "", err
	}
	result, err := c.Comparer.Packages(ctx, compare.PackageComparison{
		Package: name, Recursive: valueOr(in.IncludeSubpackages, true), Other: other, Cursor: cursor,
		MaxDifferences: c.MaxOutput / charsPerRow, Deadline: c.Deadline, Progress: c.Progress,
	})
	if err != nil {
		return "", err
	}
	var r report
	words, tally := systemVerdicts(c.System.Name, otherName), map[compare.Verdict]int{}
	for _, d := range result.Differences {
		tally[d.Verdict]++
		r.addDifference(d, words)
	}
	for _, problem := range result.Problems {
		r.add("INCOMPLETE: %s", problem)
	}
	r.addFailures(result.Failed)
	r.field("On both, but without source to compare", names(result.Uncompared, 30))
	if result.Left > 0 {
		r.add("Cut with %s left; go on with the same arguments and cursor=%q", count(result.Left, "object"), result.Next)
	}
	r.add("%d equal, %d different, %d %s, %d %s, %d failed", result.Equal, tally[compare.Different],
		tally[compare.OnlyHere], words[compare.OnlyHere], tally[compare.OnlyThere], words[compare.OnlyThere], len(result.Failed))
	if len(result.Failed) > 0 && result.Equal+len(result.Differences) == 0 {
		return "", errors.New(r.String())
	}
	if tally[compare.Different] > 0 {
		c.Note("+ counts lines only on %s, - lines only on %s. CompareSource with other_system shows them.", c.System.Name, otherName)
	}
	return r.String(), nil
}

type verdictWords map[compare.Verdict]string

func systemVerdicts(here, there string) verdictWords {
	return verdictWords{
		compare.Equal: "equal", compare.Different: "different", compare.OnlyHere: "only on " + here,
		compare.OnlyThere: "only on " + there, compare.Nowhere: "on neither system",
	}
}

var versionVerdicts = verdictWords{
	compare.Equal: "same source", compare.Different: "changed",
	compare.OnlyHere: "new, or without an earlier version", compare.Nowhere: "deleted",
}

func (r *report) addDifference(d compare.Difference, words verdictWords) {
	parts := make([]partTally, len(d.Parts))
	for i, part := range d.Parts {
		parts[i] = partTally{part, d.Name}
	}
	r.row(d.String(), words[d.Verdict], when(d.Verdict == compare.Different, names(parts, 5)), d.Remark)
}

// partTally prints as "testclasses +3 -1".
type partTally struct {
	compare.PartDiff
	owner string
}

func (p partTally) String() string {
	name := p.Name
	if name == p.owner {
		name = string(p.Include)
	}
	_, hunks, _ := strings.Cut(p.Diff, "\n@@")
	return fmt.Sprintf("%s +%d -%d", name, strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"))
}

type diffTransportArgs struct {
	transportNumberArgs
	OtherSystem string `arg:"other_system?" doc:"such as the request's target"`
}

func diffTransport(ctx context.Context, c *toolkit.Call, in diffTransportArgs) (_ string, err error) {
	number := toolkit.Canonical(in.Transport)
	var other *compare.Comparer
	words, against := versionVerdicts, "the versions before it"
	if in.OtherSystem != "" {
		if other, against, err = otherComparer(ctx, c, in.OtherSystem); err != nil {
			return "", err
		}
		words = systemVerdicts(c.System.Name, against)
	}
	request, err := c.Organizer.Request(ctx, number)
	if err != nil {
		return "", err
	}
	result, err := c.Comparer.Request(ctx, request, request.ContentsOf(number), other, c.Progress)
	if err != nil {
		return "", err
	}
	if len(result.Differences)+len(result.Failed)+len(result.Uncompared) == 0 {
		return number + " holds no objects.", nil
	}
	var r report
	r.row(number, request.Description, "against "+against)
	for _, d := range result.Differences {
		r.addDifference(d, words)
	}
	r.addFailures(result.Failed)
	r.field("Without source to compare", names(result.Uncompared, 50))
	if len(result.Failed) > 0 && len(result.Differences) == 0 {
		return "", errors.New(r.String())
	}
	for _, d := range result.Differences {
		for _, part := range d.Parts {
			r.add("%s", strings.TrimSuffix(part.Diff, "\n"))
		}
	}
	if other != nil && request.Released() {
		c.Note("the request is released, and %s is read as it is now, with any later changes.", c.System.Name)
	}
	if result.Partial && (other != nil || !request.Released()) {
		c.Note("the request carries only parts of some objects. They are compared whole, so changes of other requests can show.")
	}
	return r.String(), nil
}
