package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/find"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/toolkit"
)

func grepTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(grepObjects, toolkit.Tool{
			Name: "GrepObjects", Effect: toolkit.ReadsOnly,
			Description: "Search all source of objects, with class includes and function modules, by regular expression.",
			Details:     "Patterns are RE2 and match within one line, comments included. Drafts are searched where they exist.",
		}),
		toolkit.Define(grepPackages, toolkit.Tool{
			Name: "GrepPackages", Effect: toolkit.ReadsOnly,
			Description: "Search all source in packages and their subpackages by regular expression.",
			Details: "Ends with the counts of matching lines and of objects searched, failed, left, and holding code that ADT does not serve. " +
				"A search that reaches `max_results`, the output limit or its time gives a `cursor`.",
		}),
		toolkit.Define(grepObject, toolkit.Tool{
			Name: "GrepObject", Effect: toolkit.ReadsOnly, Mode: toolkit.Expert, Description: "GrepObjects for one object.",
		}),
		toolkit.Define(grepPackage, toolkit.Tool{
			Name: "GrepPackage", Effect: toolkit.ReadsOnly, Mode: toolkit.Expert, Description: "GrepPackages for one package.",
		}),
	}
}

type grepArgs struct {
	Pattern       string `arg:"pattern" doc:"at most 50,000 elements once repeats are written out"`
	CaseSensitive bool   `arg:"case_sensitive?"`
	ContextLines  int    `arg:"context_lines?" max:"50"`
	MaxResults    int    `arg:"max_results?" doc:"matching lines; default 100"`
	Cursor        string `arg:"cursor?" doc:"from a cut result"`
}

func (in grepArgs) grep(c *toolkit.Call) (find.Grep, error) {
	pattern, err := find.ParsePattern(in.Pattern, in.CaseSensitive)
	if err != nil {
		return find.Grep{}, fmt.Errorf("pattern: %w", err)
	}
	cursor, err := source.ParseCursor(in.Cursor)
	return find.Grep{
		Pattern: pattern, ContextLines: in.ContextLines, MaxMatches: cmp.Or(in.MaxResults, 100),
		MaxChars: c.MaxOutput - min(c.MaxOutput/2, 5000), // the rest is for the closing lines
		Deadline: c.Deadline(), Cursor: cursor, Progress: c.Progress,
	}, err
}

type grepObjectsArgs struct {
	Objects []string `arg:"objects" help:"such as \"CLAS ZCL_X\""`
	grepArgs
}

func grepObjects(ctx context.Context, c *toolkit.Call, in grepObjectsArgs) (string, error) {
	refs, err := parseAll(in.Objects, object.ParseRef)
	if err != nil {
		return "", err
	}
	return grepRefs(ctx, c, refs, in.grepArgs)
}

type grepObjectArgs struct {
	objectArgs
	grepArgs
}

func grepObject(ctx context.Context, c *toolkit.Call, in grepObjectArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	return grepRefs(ctx, c, []object.Ref{ref}, in.grepArgs)
}

func grepRefs(ctx context.Context, c *toolkit.Call, refs []object.Ref, in grepArgs) (string, error) {
	grep, err := in.grep(c)
	if err != nil {
		return "", err
	}
	result, err := c.Finder.GrepObjects(ctx, refs, grep)
	if err != nil {
		return "", err
	}
	return grepReport(result, in, nil)
}

type grepTreeArgs struct {
	grepArgs
	IncludeSubpackages *bool    `arg:"include_subpackages?" doc:"default true"`
	ObjectTypes        []string `arg:"object_types?"`
}

type grepPackagesArgs struct {
	Packages []string `arg:"packages"`
	grepTreeArgs
}

func grepPackages(ctx context.Context, c *toolkit.Call, in grepPackagesArgs) (string, error) {
	packages, err := parseAll(in.Packages, object.ParseName)
	if err != nil {
		return "", err
	}
	labels, err := parseAll(in.ObjectTypes, object.ParseLabel)
	if err != nil {
		return "", err
	}
	if len(labels) > 0 && !slices.ContainsFunc(labels, func(label string) bool { return label != "DEVC" }) {
		return "", errors.New("object_types: DEVC has no source; name types such as CLAS, or none for all")
	}
	grep, err := in.grep(c)
	if err != nil {
		return "", err
	}
	tree, err := c.Sources.Tree(ctx, packages, valueOr(in.IncludeSubpackages, true))
	if err != nil {
		return "", err
	}
	grep.Deadline = c.Deadline() // listing may have used up the time
	result, err := c.Finder.GrepTree(ctx, tree, labels, grep)
	if err != nil {
		return "", err
	}
	return grepReport(result, in.grepArgs, tree.Problems)
}

type grepPackageArgs struct {
	nameArgs
	grepTreeArgs
}

func grepPackage(ctx context.Context, c *toolkit.Call, in grepPackageArgs) (string, error) {
	return grepPackages(ctx, c, grepPackagesArgs{Packages: []string{in.Name}, grepTreeArgs: in.grepTreeArgs})
}

// grepReport fails if not one object could be read: that is no search without matches.
func grepReport(result find.GrepResult, in grepArgs, problems []string) (string, error) {
	var r report
	for _, hits := range result.Hits {
		r.add("%s%s", hits.Part, when(hits.Draft, " (draft)"))
		for i, line := range hits.Lines {
			if in.ContextLines > 0 && i > 0 && line.Number > hits.Lines[i-1].Number+1 {
				r.add("--")
			}
			r.add("%d%s %s", line.Number, cmp.Or(when(line.Matched, ":"), "-"), line.Text)
		}
	}
	for _, problem := range problems {
		r.add("INCOMPLETE: %s", problem)
	}
	r.addFailures(result.Failed)
	if result.Matches == 0 && (strings.Contains(in.Pattern, `\n`) || strings.Contains(in.Pattern, "\n")) {
		r.add("A pattern matches within one line, never across a line break.")
	}
	r.field("Not searched, since ADT serves no source for their code", names(result.Unreadable, 30))
	if result.Left > 0 {
		r.add("Cut; go on with the same arguments and cursor=%q", result.Next)
	}
	r.add("%s; %s searched, %d failed, %d left, %d with unreadable code",
		count(result.Matches, "match"), count(result.Searched, "object"), len(result.Failed), result.Left, len(result.Unreadable))
	if len(result.Failed) > 0 && result.Searched+result.Matches == 0 {
		return "", errors.New(r.String())
	}
	return r.String(), nil
}

// addFailures gives the causes of the first failures and the names of the rest.
func (r *report) addFailures(failures []source.Failure) {
	const explained = 5
	for _, failure := range failures[:min(explained, len(failures))] {
		r.add("Could not read %s: %v", failure.Object, failure.Cause)
	}
	if len(failures) > explained {
		r.add("Could not read either: %s", names(failures[explained:], 50))
	}
}
