package sim

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/sim/data"
)

// ClassRunMain is the method that a class run calls.
const ClassRunMain = "IF_OO_ADT_CLASSRUN~MAIN"

const nothingToRun = "Error: Class does not implement if_oo_adt_classrun~main method!"

var consoleClass = &data.Class{Name: "CL_OO_ADT_RES_CLASSRUN_OUT"}

func (s *System) classRunRoutes() []route {
	return []route{
		{method: http.MethodPost, path: "oo/classrun/{name}", produces: []string{mediaText}, handle: s.runClass},
		{
			method: http.MethodPost, path: "oo/classrun",
			handle: func(*call) (reply, error) { return reply{}, missingParameter("classname") },
			listed: &collection{
				workspace: "Classes and Interfaces", title: "Run a class", term: "classrun", scheme: categories + "oo",
				templates: []template{{relations + "oo/classrun", "oo/classrun/{classname}{?profilerId}", mediaText}},
			},
		},
	}
}

func (s *System) runClass(c *call) (reply, error) {
	class := s.repo.get(classKind.name, c.names["name"])
	if class == nil {
		return textReply(http.StatusOK, fmt.Sprintf("Object %s of type CLAS does not exist.", c.names["name"])), nil
	}
	if _, stale := c.session.activated.Load(class.key()); stale && s.options.StaleLoads || !runnable(class) {
		return textReply(http.StatusOK, nothingToRun), nil
	}
	if isRunner(class) {
		return c.console(playRunner)
	}
	return c.console(func(x *execution) {
		p := x.load(class)
		x.enter(p, class.name+"=>"+ClassRunMain, x.instantiate(p, p.class(class.name)), x.allocate(consoleClass))
	})
}

// runnable reports whether the active version has the method and can be instantiated.
func runnable(class *object) bool {
	source := class.source(mainPart, Active)
	declared := source.declarations().class(class.name)
	if source.version != Active || declared == nil {
		return false
	}
	header := strings.Join(declared.header, " ")
	return !strings.Contains(header, " ABSTRACT") && !strings.Contains(header, "CREATE PR") &&
		slices.ContainsFunc(source.declarations().procedures, func(p *procedure) bool { return p.name == ClassRunMain })
}

// console runs code as the main method of a class, and answers with what it wrote.
func (c *call) console(main func(*execution)) (reply, error) {
	x := c.newExecution("CL_OO_ADT_RES_CLASSRUN")
	x.trace.profilerID = c.query.Get("profilerId")
	if err := c.system.execute(x, main); err != nil {
		return c.failedRun(err)
	}
	return textReply(http.StatusOK, x.console.String()), nil
}

// newExecution prepares a run that the POST method of one of SAP's resource classes starts.
func (c *call) newExecution(resourceClass string) *execution {
	return &execution{trace: tracedRun{user: c.session.user, process: httpProcess, url: c.path}, framework: httpFrames(resourceClass)}
}

// httpFrames are the frames of SAP's HTTP framework, as 7.58 shows them under a
// class run. Only three are of system programs, and the outermost is not.
func httpFrames(resourceClass string) []codePoint {
	method := func(class, name string, line int) codePoint {
		o := &object{kind: classKind, name: class}
		return codePoint{
			program: mainProgramName(o), include: poolName(o, "CM001"), line: line, event: "METHOD", procedure: name, system: class == "CL_HTTP_SERVER",
			uri: fmt.Sprintf("%s/oo/classes/%s/source/main#start=%d", adtRoot, segment(class), line),
		}
	}
	return []codePoint{
		method(resourceClass, "EXECUTE_CLAS", 105),
		method(resourceClass, "POST", 29),
		method("CL_ADT_REST_RESOURCE", "IF_REST_HANDLER~HANDLE", 24),
		method("CL_REST_ROUTER", "IF_REST_HANDLER~HANDLE", 60),
		method("CL_REST_HTTP_HANDLER", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 99),
		method("CL_ADT_WB_RES_APP", "LIF_REQUEST_HANDLER~HANDLE_REQUEST", 19),
		method("CL_ADT_WB_RES_APP", "HANDLE_REQUEST", 319),
		method("CL_ADT_WB_RES_APP", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 23),
		method("CL_HTTP_SERVER", "EXECUTE_REQUEST", 814),
		{program: "SAPLHTTP_RUNTIME", include: "LHTTP_RUNTIMEU02", line: 1627, event: "FUNCTION", procedure: "HTTP_DISPATCH_REQUEST", system: true},
		{program: "SAPMHTTP", include: "SAPMHTTP", line: 12, event: "MODULE (PBO)", procedure: "%_HTTP_START", system: true},
		{program: "SAPMHTTP", include: "0010", line: 2, event: screenEvent, procedure: "0010"},
	}
}

// failedRun answers for a run that ended early. SAP's page takes the context with it.
func (c *call) failedRun(err error) (reply, error) {
	if _, refused := errors.AsType[*exception](err); refused {
		return reply{}, err
	}
	text := err.Error()
	if errors.Is(err, errTerminated) {
		text = "Communication failure"
	}
	if c.context != nil {
		c.system.sessions.endContext(c.context)
	}
	c.header.Set("Connection", "close")
	detail := func(text string) string {
		return `<p class="detailText"> <span id="msgText">` + html.EscapeString(text) + "</span></p>\n"
	}
	return reply{http.StatusInternalServerError, mediaHTML + utf8Param, "<!DOCTYPE html>\n<html><head>\n" +
		"<title>Application Server Error</title>\n</head>\n<body>\n<div class=\"content\">\n" +
		`<p class="errorTextHeader"> <span >500 Internal Server Error</span> </p>` + "\n" +
		detail(text) + detail("Server time: "+now().Format(time.DateTime)) + "</div></body></html>"}, nil
}
