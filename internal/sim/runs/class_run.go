package runs

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/traces"
	"sap-mcp/internal/sim/web"
)

// ClassRunMain is the method that a class run calls.
const ClassRunMain = "IF_OO_ADT_CLASSRUN~MAIN"

const nothingToRun = "Error: Class does not implement if_oo_adt_classrun~main method!"

var consoleClass = &data.Class{Name: "CL_OO_ADT_RES_CLASSRUN_OUT"}

func (s *Runtime) classRunRoutes() []web.Route {
	return []web.Route{
		web.Post("oo/classrun/{name}", s.runClass, web.MediaText),
		web.Post("oo/classrun", web.Refusing(web.MissingParameter("classname"))).
			ListedIn(web.Workspace{Title: "Classes and Interfaces", Scheme: web.Categories + "oo"}, "Run a class", "classrun").
			WithTemplate(web.Relations+"oo/classrun", "oo/classrun/{classname}{?profilerId}", web.MediaText),
	}
}

func (s *Runtime) runClass(c *web.Call) (web.Reply, error) {
	class := s.Objects.Get(repo.ClassKind.Name, c.Names["name"])
	if class == nil {
		return web.TextReply(http.StatusOK, fmt.Sprintf("Object %s of type CLAS does not exist.", c.Names["name"])), nil
	}
	if _, stale := c.Session.Activated.Load(class.Key()); stale && s.Options().StaleLoads || !runnable(class) {
		return web.TextReply(http.StatusOK, nothingToRun), nil
	}
	main := func(x *execution) {
		p := x.load(class)
		x.enter(p, class.Name+"=>"+ClassRunMain, x.instantiate(p, p.class(class.Name)), x.allocate(consoleClass))
	}
	if isRunner(class) {
		main = playRunner
	}
	x := newExecution(c, "CL_OO_ADT_RES_CLASSRUN")
	x.trace.ProfilerID = c.Query.Get("profilerId")
	if err := s.execute(x, main); err != nil {
		return s.failedRun(c, err)
	}
	return web.TextReply(http.StatusOK, x.console.String()), nil
}

// runnable reports whether the active version has the method and can be instantiated.
func runnable(class *repo.Object) bool {
	source := class.Source(repo.MainPart, repo.Active)
	declared := source.Declarations().Class(class.Name)
	if source.Version != repo.Active || declared == nil {
		return false
	}
	header := strings.Join(declared.Header, " ")
	return !strings.Contains(header, " ABSTRACT") && !strings.Contains(header, "CREATE PR") &&
		slices.ContainsFunc(source.Declarations().Procedures, func(p *syntax.Procedure) bool { return p.Name == ClassRunMain })
}

// newExecution prepares a run that the POST method of one of SAP's resource classes starts.
func newExecution(c *web.Call, resourceClass string) *execution {
	return &execution{trace: traces.Run{User: c.Session.User, Process: traces.HTTPProcess, URL: c.Path}, framework: httpFrames(resourceClass)}
}

// httpFrames are the frames of SAP's HTTP framework, as 7.58 shows them under a
// class run. Only three are of system programs, and the outermost is not.
func httpFrames(resourceClass string) []repo.CodePoint {
	method := func(class, name string, line int) repo.CodePoint {
		o := &repo.Object{Kind: repo.ClassKind, Name: class}
		return repo.CodePoint{
			Program: repo.MainProgramName(o), Include: repo.PoolName(o, "CM001"), Line: line,
			Event: "METHOD", Procedure: name, System: class == "CL_HTTP_SERVER",
			URI: fmt.Sprintf("%s/oo/classes/%s/source/main#start=%d", web.ADTRoot, web.Segment(class), line),
		}
	}
	return []repo.CodePoint{
		method(resourceClass, "EXECUTE_CLAS", 105),
		method(resourceClass, "POST", 29),
		method("CL_ADT_REST_RESOURCE", "IF_REST_HANDLER~HANDLE", 24),
		method("CL_REST_ROUTER", "IF_REST_HANDLER~HANDLE", 60),
		method("CL_REST_HTTP_HANDLER", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 99),
		method("CL_ADT_WB_RES_APP", "LIF_REQUEST_HANDLER~HANDLE_REQUEST", 19),
		method("CL_ADT_WB_RES_APP", "HANDLE_REQUEST", 319),
		method("CL_ADT_WB_RES_APP", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 23),
		method("CL_HTTP_SERVER", "EXECUTE_REQUEST", 814),
		{Program: "SAPLHTTP_RUNTIME", Include: "LHTTP_RUNTIMEU02", Line: 1627,
			Event: "FUNCTION", Procedure: "HTTP_DISPATCH_REQUEST", System: true},
		{Program: "SAPMHTTP", Include: "SAPMHTTP", Line: 12, Event: "MODULE (PBO)", Procedure: "%_HTTP_START", System: true},
		{Program: "SAPMHTTP", Include: "0010", Line: 2, Event: screenEvent, Procedure: "0010"},
	}
}

// failedRun answers for a run that ended early. SAP's page takes the context with it.
func (s *Runtime) failedRun(c *web.Call, err error) (web.Reply, error) {
	if _, refused := errors.AsType[*web.Exception](err); refused {
		return web.Reply{}, err
	}
	text := err.Error()
	if errors.Is(err, errTerminated) {
		text = "Communication failure"
	}
	if c.Context != nil {
		s.Sessions.EndContext(c.Context)
	}
	c.Header.Set("Connection", "close")
	detail := func(text string) string {
		return `<p class="detailText"> <span id="msgText">` + html.EscapeString(text) + "</span></p>\n"
	}
	return web.Reply{Status: http.StatusInternalServerError, ContentType: web.MediaHTML + web.UTF8Param,
		Body: "<!DOCTYPE html>\n<html><head>\n" +
			"<title>Application Server Error</title>\n</head>\n<body>\n<div class=\"content\">\n" +
			`<p class="errorTextHeader"> <span >500 Internal Server Error</span> </p>` + "\n" +
			detail(text) + detail("Server time: "+web.Now().Format(time.DateTime)) + "</div></body></html>"}, nil
}
