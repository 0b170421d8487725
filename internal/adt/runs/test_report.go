package runs

import (
	"encoding/xml"
	"slices"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// TestReport is the result of a run of ABAP Unit, which SAP sends with 200
// whatever became of the tests.
type TestReport struct {
	// Outcomes holds every test method, and each level above that has alerts.
	Outcomes []TestOutcome
	// Measurement is the URI of the coverage, if the run measured it.
	Measurement string
}

// TestOutcome is what became of a test method. Without Method it concerns a
// whole test class, without Class a program, and without Program the run.
type TestOutcome struct {
	Program, Class, Method string
	Seconds                float64
	Alerts                 []TestAlert
}

// TestAlert is a finding of ABAP Unit. Its texts are in the logon language.
type TestAlert struct {
	Kind, Severity string
	Title          string
	Details        []string // nested ones follow their parent on its line
	Stack          []TestFrame
}

// TestFrame is a place on the way to an alert, innermost first.
type TestFrame struct {
	object.Location
	Description string
}

// Verdict sums up the alerts of an outcome.
type Verdict int

// The verdicts, from the best.
const (
	Passed  Verdict = iota
	Warned          // with alerts that SAP tolerates, a tolerable assertion among them
	Skipped         // by the test itself
	Failed
)

// Verdict is the worst that the alerts say. A severity not known here fails.
func (o TestOutcome) Verdict() Verdict {
	verdict := Passed
	for _, alert := range o.Alerts {
		switch {
		case !slices.Contains([]string{"tolerable", "tolerant"}, alert.Severity):
			return Failed
		case alert.Kind == "abortion":
			verdict = Skipped
		default:
			verdict = max(verdict, Warned)
		}
	}
	return verdict
}

// Methods counts the test methods that have a verdict.
func (r TestReport) Methods(verdict Verdict) int {
	n := 0
	for _, outcome := range r.Outcomes {
		if outcome.Method != "" && outcome.Verdict() == verdict {
			n++
		}
	}
	return n
}

// testNode is a program, a test class or a test method.
type testNode struct {
	Name    string      `xml:"name,attr"`
	Seconds float64     `xml:"executionTime,attr"`
	Alerts  []testAlert `xml:"alerts>alert"`
	Classes []testNode  `xml:"testClasses>testClass"`
	Methods []testNode  `xml:"testMethods>testMethod"`
}

type testAlert struct {
	Kind     string           `xml:"kind,attr"`
	Severity string           `xml:"severity,attr"`
	Title    string           `xml:"title"`
	Details  []testDetail     `xml:"details>detail"`
	Stack    []wire.Reference `xml:"stack>stackEntry"`
}

type testDetail struct {
	Text    string       `xml:"text,attr"`
	Details []testDetail `xml:"details>detail"`
}

func parseTestReport(body []byte) (TestReport, error) {
	run, err := wire.ParseXML[struct {
		XMLName  xml.Name       `xml:"runResult"`
		Coverage wire.Reference `xml:"external>coverage"`
		Alerts   []testAlert    `xml:"alerts>alert"`
		Programs []testNode     `xml:"program"`
	}](body)
	if err != nil {
		return TestReport{}, err
	}
	report := TestReport{Measurement: run.Coverage.URI}
	report.add(TestOutcome{}, run.Alerts)
	for _, program := range run.Programs {
		report.add(TestOutcome{Program: program.Name}, program.Alerts)
		for _, class := range program.Classes {
			report.add(TestOutcome{Program: program.Name, Class: class.Name}, class.Alerts)
			for _, method := range class.Methods {
				outcome := TestOutcome{Program: program.Name, Class: class.Name, Method: method.Name, Seconds: method.Seconds}
				report.add(outcome, method.Alerts)
			}
		}
	}
	return report, nil
}

func (r *TestReport) add(outcome TestOutcome, alerts []testAlert) {
	for _, alert := range alerts {
		outcome.Alerts = append(outcome.Alerts, alert.read())
	}
	if outcome.Method != "" || len(alerts) > 0 {
		r.Outcomes = append(r.Outcomes, outcome)
	}
}

func (a testAlert) read() TestAlert {
	alert := TestAlert{Kind: a.Kind, Severity: a.Severity, Title: strings.TrimSpace(a.Title)}
	for _, detail := range a.Details {
		alert.Details = append(alert.Details, detail.line())
	}
	for _, entry := range a.Stack {
		alert.Stack = append(alert.Stack, TestFrame{object.ParseURI(entry.URI), entry.Description})
	}
	return alert
}

func (d testDetail) line() string {
	if len(d.Details) == 0 {
		return d.Text
	}
	nested := make([]string, len(d.Details))
	for i, detail := range d.Details {
		nested[i] = detail.line()
	}
	return strings.TrimSuffix(d.Text, ":") + ": " + strings.Join(nested, "; ")
}
