package quality

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/object"
)

// TestName is "CLASS->METHOD", or one name that may be either. Empty names every test.
type TestName string

// ParseTestName brings a caller's word into SAP's form.
func ParseTestName(text string) TestName {
	return TestName(strings.Replace(strings.ToUpper(strings.TrimSpace(text)), "=>", "->", 1))
}

// Covers reports whether a test method is meant.
func (n TestName) Covers(class, method string) bool {
	return n == "" || slices.Contains([]string{class, method, class + "->" + method}, string(n))
}

// Pick leaves of a report the named tests, and the alerts of what encloses them.
func (n TestName) Pick(report runs.TestReport) runs.TestReport {
	class, _, qualified := strings.Cut(string(n), "->")
	report.Outcomes = slices.DeleteFunc(slices.Clone(report.Outcomes), func(o runs.TestOutcome) bool {
		if o.Method == "" { // a class that ran no method may hold the one that is named
			return qualified && o.Class != "" && o.Class != class
		}
		return !n.Covers(o.Class, o.Method)
	})
	return report
}

// Narrow returns the subject with only the named tests' classes, and the scopes to run for them. Where
// SAP cannot be asked for single tests those are all, which is refused unless they are harmless.
func (c *Checker) Narrow(ctx context.Context, subject TestSubject, name TestName, upTo runs.Risk) (TestSubject, []runs.TestScope, error) {
	if name == "" {
		return subject, subject.Scopes, nil
	}
	var scopes []runs.TestScope
	var classes []TestClass
	for _, class := range subject.Classes {
		at := slices.IndexFunc(class.Methods, func(method string) bool { return name.Covers(class.Name, method) })
		if at < 0 {
			continue
		}
		scope := runs.TestScope{Object: object.Object{Type: object.Class, Name: class.Program}, TestClass: class.Name}
		if string(name) != class.Name {
			scope.TestMethod = class.Methods[at]
		}
		scopes, classes = append(scopes, scope), append(classes, class)
	}
	subject.Classes = classes
	switch {
	case len(scopes) > 0 && subject.OnlyClasses() && c.release(ctx) >= "758":
		return subject, scopes, nil
	case upTo > runs.Harmless:
		return subject, nil, fmt.Errorf("nothing was run: %.70s cannot be run alone, and all other tests up to risk=%s would run with it. "+
			"Only a test that a global class declares can, from release 7.58 on. Leave test out to run them all", name, upTo)
	default:
		return subject, subject.Scopes, nil
	}
}

// release is such as 758, or empty if SAP does not tell, which callers take for the oldest.
func (c *Checker) release(ctx context.Context) string {
	components, _ := c.sap.Components(ctx)
	return adt.SystemInfo{Components: components}.Release()
}
