package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/quality"
	"sap-mcp/internal/toolkit"
)

type runATCCheckArgs struct {
	ObjectType string `arg:"object_type?" doc:"see Conventions"`
	Name       string `arg:"name?"`
	Parent     string `arg:"parent?" doc:"function group, or an include's main program"`
	Transport  string `arg:"transport?" help:"a request or task, in place of an object"`
	Variant    string `arg:"variant?" help:"default: the system's; * lists them"`
	MaxResults int    `arg:"max_results?" max:"5000" doc:"default 100"`
}

// subject also returns its name.
func (in runATCCheckArgs) subject(ctx context.Context, c *call) (string, quality.ATCSubject, error) {
	number := toolkit.Canonical(in.Transport)
	switch {
	case number != "" && in.Name == "":
		request, err := c.Organizer.Request(ctx, number)
		if err != nil {
			return "", quality.ATCSubject{}, err
		}
		subject, err := c.Checker.ATCSubjectOfEntries(ctx, request.ContentsOf(number))
		return number, subject, err
	case number != "" || in.Name == "" || in.ObjectType == "":
		return "", quality.ATCSubject{}, errors.New("give either object_type and name, or transport")
	}
	ref, err := objectArgs{in.ObjectType, in.Name, in.Parent}.ref(c)
	if err != nil {
		return "", quality.ATCSubject{}, err
	}
	subject, err := c.Checker.ATCSubject(ctx, ref)
	if err == nil && ref.HasParent() && subject.Expected[0].Name != ref.Name {
		return fmt.Sprintf("%s with all of %s", ref, names(subject.Expected, 5)), subject, nil
	}
	return ref.String(), subject, err
}

func runATCCheck(ctx context.Context, c *call, in runATCCheckArgs) (string, error) {
	if strings.Contains(in.Variant, "*") {
		variants, err := c.Checker.CheckVariants(ctx, toolkit.Canonical(in.Variant))
		if err != nil {
			return "", err
		}
		return "Nothing was checked. Variants that match: " + cmp.Or(variants, "none"), nil
	}
	what, subject, err := in.subject(ctx, c)
	if err != nil {
		return "", err
	}
	variant, err := c.Checker.CheckVariant(ctx, in.Variant)
	if err != nil {
		return "", err
	}
	if len(subject.Scopes) == 0 {
		return "", fmt.Errorf("%s holds no object that can be checked%s", what, prefixed(":\n", strings.Join(subject.Gaps, "\n")))
	}
	if variant.Doubt != nil {
		c.Note("SAP silently runs the variant DEFAULT in place of an unknown one, and %s could not be confirmed: %v", variant.Name, variant.Doubt)
	}
	if len(subject.Drafted) > 0 {
		c.Note("only the active version is checked and counts lines, and there is a draft of %s; Activate makes it active.",
			names(subject.Drafted, 5))
	}
	result, err := c.Checker.RunATC(ctx, subject, variant)
	if err != nil {
		return "", err
	}
	if len(result.Objects) == 0 {
		return "", fmt.Errorf("%s was not checked, so it is not known to be clean: SAP's worklist for variant %s lists no object. "+
			"Some systems leave out local ($) packages, SAP's own objects, and types for which the variant has no check%s",
			what, variant.Name, prefixed(". SAP says: ", strings.Join(result.Remarks, "; ")))
	}
	return describeATC(what+", variant "+variant.Name, subject, result, cmp.Or(in.MaxResults, 100)), nil
}

// describeATC puts what is missing before the findings, where a cut cannot take it away.
func describeATC(title string, subject quality.ATCSubject, result quality.ATCResult, limit int) string {
	perPriority := map[int]int{}
	for _, finding := range result.Findings {
		perPriority[finding.Priority]++
	}
	var tallies []string
	for _, priority := range slices.Sorted(maps.Keys(perPriority)) {
		tallies = append(tallies, fmt.Sprintf("%d of priority %d", perPriority[priority], priority))
	}
	var r report
	r.add("%s: %s in %s%s", title, count(len(result.Findings), "finding"), count(len(result.Objects), "checked object"),
		prefixed("; ", strings.Join(tallies, ", ")))
	if result.Incomplete {
		r.add("INCOMPLETE: SAP did not send all findings. Check fewer objects at a time.")
	}
	r.field("Not checked, as SAP does not list them", names(result.Unchecked, 30))
	r.fields("Not checked", subject.Gaps)
	r.field("SAP says", strings.Join(result.Remarks, "; "))
	for _, finding := range first(result.Findings, limit) {
		r.row(fmt.Sprintf("P%d %s", finding.Priority, position(finding.Location)), finding.Text, join(" ", finding.Check, finding.MessageID))
	}
	if len(result.Findings) > limit {
		r.add("Cut after %d of %d; raise max_results.", limit, len(result.Findings))
	}
	return r.String()
}

func qualityTools() []tool {
	return inGroup(toolkit.Quality, toolkit.Full, []tool{
		reads("RunATCCheck", runATCCheck, tool{
			Rest:        "Lower max_results, or check fewer objects",
			Description: "Run the ABAP Test Cockpit on an active object, a package (DEVC) or a transport request. Returns findings with positions.",
			Details: "Findings are a result, the most severe first; exempted ones are left out. The call fails when SAP checked nothing. " +
				"See [Quality](quality.md).",
		}),
		reads("GetAPIReleaseState", getAPIReleaseState, tool{
			Description: "Show whether an object is a released API (clean core), under which contract, and its successor.",
		}),
		reads("GetContext", getContext, tool{
			Rest: "Lower max_objects, and read the others with GetSource",
			Description: "Get the signatures of the methods, types, function modules and tables that an object uses. " +
				"Far shorter than reading those objects.",
			Details: "See [Quality](quality.md) for what is shown and what is missed.",
		}),
	})
}

var contractTitles = map[string]string{
	"C0": "extend", "C1": "use system-internally", "C2": "use as remote API", "C3": "manage configuration content", "C4": "use in AMDP",
}

func getAPIReleaseState(ctx context.Context, c *call, in objectArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	contracts, err := c.Checker.Contracts(ctx, ref)
	if err != nil {
		return "", err
	}
	var r report
	r.add("%s%s", ref, when(len(contracts) == 0, " has no release contract, so it is not a released API."))
	for _, contract := range contracts {
		r.row(join(" ", contract.Name, contractTitles[contract.Name]), contract.State,
			prefixed("for ", join(" and ", when(contract.InCloud, "cloud development"), when(contract.InKeyUserApps, "key user apps"))),
			successorOf(contract), contract.Comment)
	}
	return r.String(), nil
}

func successorOf(contract adt.Contract) string {
	successor := join(", ", strings.TrimSpace(names(contract.Successors, len(contract.Successors))), contract.SuccessorConcept)
	if successor == "" && contract.State == "DEPRECATED" {
		return "no successor is named"
	}
	return prefixed("successor: ", successor)
}

func checkTools() []tool {
	return []tool{
		reads("SyntaxCheck", syntaxCheck, tool{
			Description: "Run SAP's syntax check on an existing object, or on unsaved source for it.",
			Details:     "Findings are a result. The call fails when SAP did not check, which is not the same as clean.",
		}),
		reads("PrettyPrint", prettyPrint, tool{
			Rest:        "Format a part at a time, and do not save this one",
			Description: "Format ABAP with the user's Pretty Printer settings. Saves nothing.",
		}),
	}
}

type syntaxCheckArgs struct {
	partArgs
	Source string `arg:"source?" doc:"checked in place of the stored source"`
}

func syntaxCheck(ctx context.Context, c *call, in syntaxCheckArgs) (string, error) {
	ref, include, err := in.part(c)
	if err != nil {
		return "", err
	}
	var unsaved *string
	if in.Source != "" {
		unsaved = &in.Source
	}
	checked, err := c.Checker.Check(ctx, ref, include, unsaved)
	if err != nil {
		return "", err
	}
	if !checked.Processed {
		return "", fmt.Errorf("%s was not checked, so nothing is known about its syntax. SAP says: %s%s", ref, checked.Status,
			when(checked.Part.Type == object.ProgramInclude, ". An include is checked within a main program: name one as parent"))
	}
	what := string(checked.Version) + " version"
	if unsaved != nil {
		what = "unsaved source"
	}
	var r report
	r.add("%s (%s%s): %s", ref, what, prefixed(", in ", checked.MainProgram.Name), tally(checked.Messages))
	r.addMessages(checked.Messages)
	return r.String(), nil
}

// tally counts errors and warnings.
func tally(messages []adt.Message) string {
	counts := map[string]int{}
	for _, m := range messages {
		counts[severity(m)]++
	}
	errors := "no errors"
	if counts["error"] > 0 {
		errors = count(counts["error"], "error")
	}
	return join(", ", errors, when(counts["warning"] > 0, count(counts["warning"], "warning")))
}

type prettyPrintArgs struct {
	Source string `arg:"source"`
}

func prettyPrint(ctx context.Context, c *call, in prettyPrintArgs) (string, error) {
	return c.SAP.PrettyPrint(ctx, in.Source)
}
