package runs

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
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
	// TestClass, and within it TestMethod, narrow the tests of a class. Their address is known from release 7.58 on.
	TestClass, TestMethod string
}

// TestRun asks for the unit tests in the active version of its scopes.
type TestRun struct {
	Scopes   []TestScope
	UpTo     Risk
	Coverage bool
}

// RunUnitTests runs ABAP Unit. A test that fails is no error.
func (r *Runner) RunUnitTests(ctx context.Context, run TestRun) (TestReport, error) {
	return wire.Exchange(ctx, r.session, icf.Request{
		Method: http.MethodPost, Path: object.Root + "abapunit/testruns",
		Accept: "application/xml", ContentType: "application/xml", Body: run.configuration(),
	}, parseTestReport)
}

func (run TestRun) configuration() []byte {
	risks := wire.Node("testRiskLevels")
	for risk := range Critical + 1 {
		risks = risks.With(risk.String(), strconv.FormatBool(risk <= run.UpTo))
	}
	return wire.Node("aunit:runConfiguration",
		wire.Node("external", wire.Node("coverage").With("active", strconv.FormatBool(run.Coverage))),
		wire.Node("options",
			wire.Node("uriType").With("value", "semantic"),
			wire.Node("testDeterminationStrategy").With("sameProgram", "true").With("assignedTests", "false"),
			risks,
			wire.Node("testDurations").With("short", "true").With("medium", "true").With("long", "true"),
			wire.Node("withNavigationUri").With("enabled", "true"),
		),
		objectSets(run.Scopes),
	).With("xmlns:aunit", "http://www.sap.com/adt/aunit").With("xmlns:adtcore", wire.CoreNamespace).Document()
}

func objectSets(scopes []TestScope) wire.Element {
	return wire.Node("adtcore:objectSets", ObjectSet(scopes...))
}

// ObjectSet names the objects of a run, for ABAP Unit and ATC alike.
func ObjectSet(scopes ...TestScope) wire.Element {
	references := wire.Node("adtcore:objectReferences")
	for _, s := range scopes {
		uri := s.URI()
		if s.NoResource {
			uri = object.Root + "vit/wb/object_type/devck/object_name/" + strings.ToUpper(object.Segment(s.Name))
		}
		if s.TestClass != "" {
			uri += "#testclass=" + s.TestClass
		}
		if s.TestMethod != "" {
			uri += ";testmethod=" + s.TestMethod
		}
		references.Children = append(references.Children, wire.Node("adtcore:objectReference").With("adtcore:uri", uri))
	}
	return wire.Node("objectSet", references).With("kind", "inclusive")
}
