package quality

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// TestSubject is an object whose unit tests can be run.
type TestSubject struct {
	runs.TestScope
	// Drafted are those of its parts that are known to have a draft.
	Drafted []object.Object
	// Classes are the test classes in the active source of a class or in the
	// main source of a program. SAP leaves out in silence those that it skips.
	Classes []TestClass
}

// TestClass is a class with test methods.
type TestClass struct {
	Name string
	Risk string // as declared, in lower case; may be empty
}

// ParseRisk checks the name of a risk level. Empty means harmless.
func ParseRisk(word string) (runs.Risk, error) {
	for risk := range runs.Critical + 1 {
		if strings.EqualFold(cmp.Or(strings.TrimSpace(word), runs.Harmless.String()), risk.String()) {
			return risk, nil
		}
	}
	return 0, fmt.Errorf("unknown risk %.40q; use harmless, dangerous or critical", word)
}

// TestSubject finds the object that holds the tests of the named one. SAP
// would answer a run for an unknown object like one for an object without tests.
func (c *Checker) TestSubject(ctx context.Context, ref object.Ref) (TestSubject, error) {
	if !ref.Kind().Is(object.HoldsTests) {
		return TestSubject{}, fmt.Errorf("%s cannot hold unit tests; name the class, program, function group or package that tests it", ref)
	}
	var subject TestSubject
	var members []adt.Entry
	var drafts []adt.Draft
	var classes []TestClass
	err := parallel.Together(
		func() (err error) { subject, members, err = c.enclosingSubject(ctx, ref); return err },
		func() (err error) { classes, err = c.declaredTests(ctx, ref); return err },
		func() error { drafts, _ = c.sap.Drafts(ctx); return nil }, // only a hint
	)
	subject.Classes = classes
	for _, draft := range drafts {
		isPart := draft.BelongsTo(subject.Object) || slices.ContainsFunc(members, func(e adt.Entry) bool { return draft.BelongsTo(e.Object) })
		if isPart {
			subject.Drafted = addOnce(subject.Drafted, draft.Object)
		}
	}
	return subject, err
}

// enclosingSubject also returns the members of a package.
func (c *Checker) enclosingSubject(ctx context.Context, ref object.Ref) (subject TestSubject, members []adt.Entry, err error) {
	if ref.Label == "DEVC" {
		contents, err := c.sources.Package(ctx, ref.Name)
		subject.Object, subject.NoResource = contents.Object, contents.State == adt.PartState{}
		return subject, contents.Objects, err
	}
	metadata, err := c.sources.Describe(ctx, ref)
	if err != nil {
		return subject, nil, err
	}
	subject.Object = metadata.Owner()
	if len(metadata.Drafts()) > 0 { // also a colleague's, which the list of drafts lacks
		subject.Drafted = []object.Object{metadata.Object}
	}
	if metadata.Type == object.ProgramInclude {
		subject.Object, err = c.sources.MainProgram(ctx, metadata.Object, ref.Parent)
		if err == nil && subject.Name == "" {
			err = fmt.Errorf("no active program uses %s, and an include's tests run with its main program", ref)
		}
	}
	return subject, nil, err
}

func (c *Checker) declaredTests(ctx context.Context, ref object.Ref) ([]TestClass, error) {
	include, readable := map[string]object.Include{"CLAS": object.TestClasses, "PROG": object.Main}[ref.Label]
	if !readable {
		return nil, nil
	}
	source, err := c.sap.Source(ctx, object.Part{Object: object.Object{Type: ref.Types()[0], Name: ref.Name}, Include: include}, object.Active)
	if adt.IsNotFound(err) {
		return nil, nil
	}
	return runnableTestClasses(source.Text), err
}

// runnableTestClasses leaves out test doubles and abstract bases, which are
// FOR TESTING too.
func runnableTestClasses(source string) []TestClass {
	var classes []TestClass
	var definition []string
	hasTests := map[string]bool{}
	for _, statement := range abap.Statements(source) {
		switch words := statement.Words(); {
		case statement.StartsWith("CLASS") && wordAfter(words, "FOR") == "TESTING":
			definition = words
			hasTests[words[1]] = hasTests[wordAfter(words, "FROM")]
		case definition == nil:
		case statement.StartsWith("METHODS") && wordAfter(words, "FOR") == "TESTING":
			hasTests[definition[1]] = true
		case statement.StartsWith("ENDCLASS"):
			if hasTests[definition[1]] && !slices.Contains(definition[2:], "ABSTRACT") {
				classes = append(classes, TestClass{definition[1], strings.ToLower(wordAfter(definition, "LEVEL"))})
			}
			definition = nil
		}
	}
	return classes
}

func wordAfter(words []string, keyword string) string {
	if i := slices.Index(words, keyword); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}

// LeftOut lists the subject's test classes that a report does not mention.
func (s TestSubject) LeftOut(report runs.TestReport) []TestClass {
	return slices.DeleteFunc(slices.Clone(s.Classes), func(class TestClass) bool {
		return slices.ContainsFunc(report.Outcomes, func(o runs.TestOutcome) bool { return strings.EqualFold(o.Class, class.Name) })
	})
}

// Coverage reads what a run of the subject's tests executed.
func (c *Checker) Coverage(ctx context.Context, subject TestSubject, report runs.TestReport) ([]runs.Coverage, error) {
	if report.Measurement == "" {
		return nil, fmt.Errorf("%s did not measure it", c.system)
	}
	return c.sap.Coverage.Read(ctx, report.Measurement, subject.TestScope)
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
