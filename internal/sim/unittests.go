package sim

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/sim/data"
)

// Alert is what ends a test method early.
type Alert struct {
	Kind     string // failedAssertion by default; or exception, abortion
	Severity string // critical by default; or tolerable
	Title    string
	Details  []string // a finding, and then its particulars

	sites []Site // innermost first
}

type alertError struct{ Alert }

func (e *alertError) Error() string { return e.Title }

// Alert ends a test method.
func (f *Frame) Alert(alert Alert) {
	alert.sites = f.x.callers()
	abort(&alertError{alert})
}

// AssertEquals plays that method of CL_ABAP_UNIT_ASSERT.
func (f *Frame) AssertEquals(actual *data.Value, expected string) {
	if data.New(actual.Type).Set(expected).Text() != actual.Text() {
		f.Alert(Alert{
			Title:   fmt.Sprintf("Critical Assertion Error: '%s: ASSERT_EQUALS'", f.procedure.name),
			Details: []string{"Different Values:", fmt.Sprintf("Expected [%s] Actual [%s]", expected, actual.Text())},
		})
	}
}

func (s *System) unitTestRoutes() []route {
	configurations := append(adtMedia(
		"abapunit.testruns.config.v1", "abapunit.testruns.config.v2", "abapunit.testruns.config.v3", "abapunit.testruns.config.v4"), mediaXML)
	results := append([]string{mediaXML}, adtMedia("abapunit.testruns.result.v2")...)
	if s.is750() {
		configurations, results = []string{mediaXML}, []string{mediaXML}
	}
	return []route{
		{
			method: http.MethodPost, path: "abapunit/testruns", produces: results, consumes: configurations, handle: s.runUnitTests,
			listed: &collection{
				workspace: "ABAP Unit", title: "ABAP Unit Testruns", term: "unittestruns", scheme: categories + "abapunit", accepts: configurations,
			},
		},
		{method: http.MethodPost, path: measurementsPath + "{id}", produces: []string{mediaXML}, consumes: []string{mediaXML}, handle: s.readCoverage},
	}
}

// objectSets names the objects of a test run or of a coverage query.
type objectSets struct {
	References []objectReference `xml:"objectSet>objectReferences>objectReference"`
}

type objectReference struct {
	URI string `xml:"uri,attr"`
}

type testConfiguration struct {
	Coverage struct {
		Active bool `xml:"active,attr"`
	} `xml:"external>coverage"`
	Risks     element    `xml:"options>testRiskLevels"`
	Durations element    `xml:"options>testDurations"`
	Objects   objectSets `xml:"objectSets"`
}

func (t testConfiguration) admits(class *testClass) bool {
	on := func(switches element, name string) bool {
		return slices.Contains(switches.Attributes, xml.Attr{Name: xml.Name{Local: name}, Value: "true"})
	}
	return on(t.Risks, class.risk) && on(t.Durations, class.duration)
}

// programsOf lists the classes, reports and function groups that are named, or lie in or below a named package.
func (s *System) programsOf(sets objectSets) ([]*object, error) {
	found, err := s.objectsOf(sets)
	return slices.DeleteFunc(found, func(o *object) bool { return o.kind != classKind && o.kind != programKind && o.kind != groupKind }), err
}

// objectsOf lists the objects that are named, or lie in or below a named package.
func (s *System) objectsOf(sets objectSets) ([]*object, error) {
	var found []*object
	for _, reference := range sets.References {
		t, err := s.resolve(reference.URI)
		if name, ok := matchPath(adtRoot+"/vit/wb/object_type/devck/object_name/{name}", reference.URI); ok {
			t, err = target{object: s.repo.get(packageKind.name, name["name"])}, nil
		}
		if err != nil {
			return nil, err
		}
		if t.object != nil {
			found = append(found, t.object)
		}
	}
	for i := 0; i < len(found); i++ {
		if p := found[i]; p.kind == packageKind {
			found = append(found, s.repo.where(func(o *object) bool { return o.pkg == p.name && !slices.Contains(found, o) })...)
		}
	}
	return found, nil
}

// testClass is a class FOR TESTING, and after the run its result.
type testClass struct {
	*classDeclaration
	main           *object
	source         unitSource
	risk, duration string
	methods        []*testMethod
	alert          *Alert // why no method was run
}

type testMethod struct {
	name  string
	took  time.Duration
	alert *Alert
}

func forTesting(words []string) bool {
	return strings.Contains(strings.Join(words, " "), " FOR TESTING")
}

func (s *System) testClassesOf(main *object) []*testClass {
	var classes []*testClass
	for _, source := range s.activeUnit(main) {
		for _, declared := range source.declarations().classes {
			class := &testClass{
				classDeclaration: declared, main: main, source: source,
				risk:     strings.ToLower(cmp.Or(wordAfter(declared.header, "LEVEL"), "critical")),
				duration: strings.ToLower(cmp.Or(wordAfter(declared.header, "DURATION"), "short")),
			}
			for _, member := range declared.members {
				if forTesting(member.words) {
					class.methods = append(class.methods, &testMethod{name: member.name})
				}
			}
			slices.SortFunc(class.methods, func(a, b *testMethod) int { return cmp.Compare(a.name, b.name) })
			if forTesting(declared.header) && len(class.methods) > 0 {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

func (s *System) runUnitTests(c *call) (reply, error) {
	var configuration testConfiguration
	if err := c.decode(&configuration); err != nil {
		return reply{}, err
	}
	programs, err := s.programsOf(configuration.Objects)
	if err != nil {
		return reply{}, err
	}
	result, err := s.runTests(c, programs, configuration)
	if err != nil {
		return c.failedRun(err)
	}
	return c.xml(result)
}

func (s *System) runTests(c *call, programs []*object, configuration testConfiguration) (*element, error) {
	var classes []*testClass
	for _, main := range programs {
		classes = append(classes, s.testClassesOf(main)...)
	}
	classes = slices.DeleteFunc(classes, func(class *testClass) bool { return !configuration.admits(class) })

	x := c.newExecution("CL_AUNIT_ADT_RES_TEST_RUNS")
	x.testing = true
	if err := s.execute(x, func(x *execution) {
		for _, class := range classes {
			x.runTestClass(class)
		}
	}); err != nil {
		return nil, err
	}
	result := el("aunit:runResult", "xmlns:aunit", "http://www.sap.com/adt/aunit")
	if configuration.Coverage.Active {
		result.add(el("external").add(el("coverage", "adtcore:uri", s.keepCoverage(x), "xmlns:adtcore", nsCore)))
	}
	return result.add(s.testResults(classes)...), nil
}

func (x *execution) runTestClass(class *testClass) {
	if x.system.options.OnlyHarmlessTests && class.risk != "harmless" {
		class.alert = &Alert{Kind: "warning", Severity: "tolerable", Title: "No execution, risk level of test class exceeds upper limit"}
		class.methods = nil
		return
	}
	p, prefix := x.load(class.main), class.name+"=>"
	if class.alert = x.alertOf(func() { x.enterIfDefined(p, prefix+"CLASS_SETUP", nil) }); class.alert != nil {
		class.methods = nil
		return
	}
	for _, method := range class.methods {
		started, me := x.elapsed, x.instantiate(p, p.class(class.name))
		method.alert = cmp.Or(
			x.alertOf(func() {
				x.enterIfDefined(p, prefix+"SETUP", me)
				x.enter(p, prefix+method.name, me)
			}),
			x.alertOf(func() { x.enterIfDefined(p, prefix+"TEARDOWN", me) }))
		method.took = x.elapsed - started
	}
	class.alert = x.alertOf(func() { x.enterIfDefined(p, prefix+"CLASS_TEARDOWN", nil) })
}

// alertOf runs test code, and returns nil if it passes.
func (x *execution) alertOf(test func()) *Alert {
	err := x.attempt(test)
	if failed, ok := errors.AsType[*alertError](err); ok {
		return &failed.Alert
	}
	if raised, ok := errors.AsType[*raisedError](err); ok {
		return &Alert{
			Kind: "exception", Title: fmt.Sprintf("Exception Error <%s>", raised.dump.Error),
			Details: []string{raised.dump.ShortText}, sites: raised.dump.Stack,
		}
	}
	abort(err)
	return nil
}
