package runs

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

// testResults renders the classes of a run under their programs.
func (s *Runtime) testResults(classes []*testClass) []*web.Element {
	if len(classes) == 0 {
		return s.alertElements(&Alert{Kind: "noTestClasses", Severity: "tolerable", Title: "The task definition does not refer to any test"}, "")
	}
	var programs []*web.Element
	var list *web.Element
	for i, class := range classes {
		if i == 0 || class.main != classes[i-1].main {
			list = web.El("testClasses")
			programs = append(programs,
				s.since758(s.Reference("program", class.main), "uriType", "semantic").Set("xmlns:adtcore", web.NSCore).
					Add(s.alertElements(nil, "")...).Add(list))
		}
		list.Add(s.testClassElement(class))
	}
	return programs
}

// since758 sets attributes that the older release lacks.
func (s *Runtime) since758(e *web.Element, attributes ...string) *web.Element {
	if s.Is750() {
		return e
	}
	return e.Set(attributes...)
}

func (s *Runtime) testClassElement(class *testClass) *web.Element {
	source, program := s.PartURI(class.source.Object, class.source.Part), repo.MainProgramName(class.main)
	uri := func(fragment string, at syntax.Span) string {
		if s.Is750() {
			return fmt.Sprintf("%s#start=%d,%d", source, at.From.Line, at.From.Column)
		}
		return s.URI(class.main) + "#testclass=" + class.Name + fragment
	}
	methods := web.El("testMethods")
	for _, m := range class.methods {
		e := web.El("testMethod", "adtcore:uri", uri(";testmethod="+m.name, syntax.Named(class.Members, m.name).Identifier),
			"adtcore:type", "CLAS/OLI", "adtcore:name", m.name, "unit", "s",
			"executionTime", strconv.FormatFloat(m.took.Round(10*time.Millisecond).Seconds(), 'f', -1, 64))
		s.since758(e, "uriType", "semantic", "navigationUri",
			source+"#type=CLAS%2FOLD;name="+web.Escape(fmt.Sprintf("%-30s%s", class.Name, m.name)))
		methods.Add(e.Add(s.alertElements(m.alert, fmt.Sprintf("Test '%s->%s' in Main Program '%s'.", class.Name, m.name, program))...))
	}
	e := web.El("testClass", "adtcore:uri", uri("", class.Identifier), "adtcore:type", "CLAS/OL", "adtcore:name", class.Name)
	s.since758(e, "uriType", "semantic", "navigationUri", source+"#type=CLAS%2FOCL;name="+web.Escape(class.Name),
		"durationCategory", class.duration, "riskLevel", class.risk).Add(s.alertElements(class.alert, "")...)
	if len(class.methods) > 0 || s.Is750() {
		e.Add(methods)
	}
	return e
}

// alertElements renders an alert, which may be nil. Only 7.50 sends empty containers.
func (s *Runtime) alertElements(alert *Alert, test string) []*web.Element {
	if alert == nil && s.Is750() {
		return []*web.Element{web.El("alerts")}
	}
	if alert == nil {
		return nil
	}
	detail := func(text string) *web.Element { return web.El("detail", "text", text) }
	details, stack := web.El("details"), web.El("stack").Add(web.Each(alert.sites, s.testStackEntry)...)
	if len(alert.Details) > 0 {
		particulars := web.El("details").Add(web.Each(alert.Details[1:], detail)...)
		details.Add(s.addFilled(detail(alert.Details[0]), particulars))
	}
	if test != "" {
		details.Add(detail(test))
	}
	e := web.El("alert", "kind", cmp.Or(alert.Kind, "failedAssertion"), "severity", cmp.Or(alert.Severity, "critical")).
		Add(web.Leaf("title", alert.Title))
	return []*web.Element{web.El("alerts").Add(s.addFilled(e, details, stack))}
}

func (s *Runtime) addFilled(parent *web.Element, containers ...*web.Element) *web.Element {
	for _, container := range containers {
		if len(container.Children) > 0 || s.Is750() {
			parent.Add(container)
		}
	}
	return parent
}

func (s *Runtime) testStackEntry(site repo.Site) *web.Element {
	at, adtType := s.PointAt(site), repo.KindNamed(site.Type).ADTType
	if site.Include != repo.MainPart {
		adtType = "CLAS/OCN/" + site.Include
	}
	_, method, _ := strings.Cut(at.Procedure, "=>")
	return web.El("stackEntry", "adtcore:uri", at.URI+",0", "adtcore:type", adtType, "adtcore:name", site.Name,
		"adtcore:description", fmt.Sprintf("Include: <%s> Line: <%d> (%s)", at.Include, at.Line, cmp.Or(method, at.Procedure)))
}
