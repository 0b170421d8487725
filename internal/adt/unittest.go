package adt

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Risk is what a test class declares that it may do to the system.
type Risk int

// The risk levels, from the lowest.
const (
	Harmless  Risk = iota // changes nothing
	Dangerous             // may change data
	Critical              // may change settings
)

func (r Risk) String() string { return [...]string{"harmless", "dangerous", "critical"}[r] }

// TestScope is a class, a program, a function group, or a package with its subpackages.
type TestScope struct {
	object.Object
	// NoResource marks a package on a release without the package resource,
	// which knows it only by its link into SAP GUI.
	NoResource bool
}

// TestRun asks for the unit tests in the active version of its scope.
type TestRun struct {
	Scope    TestScope
	UpTo     Risk
	Coverage bool
}

// RunUnitTests runs ABAP Unit. A test that fails is no error.
func (r *Runner) RunUnitTests(ctx context.Context, run TestRun) (TestReport, error) {
	return exchange(ctx, r.session, icf.Request{
		Method: http.MethodPost, Path: object.Root + "abapunit/testruns",
		Accept: "application/xml", ContentType: "application/xml", Body: run.configuration(),
	}, parseTestReport)
}

func (run TestRun) configuration() []byte {
	risks := node("testRiskLevels")
	for risk := range Critical + 1 {
		risks = risks.with(risk.String(), strconv.FormatBool(risk <= run.UpTo))
	}
	return node("aunit:runConfiguration",
		node("external", node("coverage").with("active", strconv.FormatBool(run.Coverage))),
		node("options",
			node("uriType").with("value", "semantic"),
			node("testDeterminationStrategy").with("sameProgram", "true").with("assignedTests", "false"),
			risks,
			node("testDurations").with("short", "true").with("medium", "true").with("long", "true"),
			node("withNavigationUri").with("enabled", "true"),
		),
		run.Scope.objectSets(),
	).with("xmlns:aunit", "http://www.sap.com/adt/aunit").with("xmlns:adtcore", coreNamespace).document()
}

func (s TestScope) objectSets() element { return node("adtcore:objectSets", objectSet(s)) }

func objectSet(scopes ...TestScope) element {
	references := node("adtcore:objectReferences")
	for _, s := range scopes {
		uri := s.URI()
		if s.NoResource {
			uri = object.Root + "vit/wb/object_type/devck/object_name/" + strings.ToUpper(object.Segment(s.Name))
		}
		references.Children = append(references.Children, node("adtcore:objectReference").with("adtcore:uri", uri))
	}
	return node("objectSet", references).with("kind", "inclusive")
}
