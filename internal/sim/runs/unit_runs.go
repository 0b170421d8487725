package runs

import (
	"encoding/xml"
	"net/http"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// testRun is a run of the asynchronous ABAP Unit API. Here it has ended before its start is answered.
type testRun struct{ status, result *web.Element }

const testResultMedia = web.MediaADT + "api.abapunit.run-result.v1+xml"

func (s *Runtime) testRunRoutes() []web.Route {
	get := func(path, media string, view func(testRun) *web.Element) web.Route {
		return web.Get(path, func(c *web.Call) (web.Reply, error) {
			run, ok := s.testRuns.Load(c.Names["id"])
			if !ok {
				return web.Reply{}, web.NotFound("Run %s does not exist", c.Names["id"])
			}
			return c.XML(view(run.(testRun)))
		}, media).Since758()
	}
	return []web.Route{
		web.Post("abapunit/runs", web.Decoding(s.startTestRun)).
			Consuming(web.ADTMedia("api.abapunit.run.v1", "api.abapunit.run.v2")...).Since758(),
		get("abapunit/runs/{id}", web.MediaADT+"api.abapunit.run-status.v1+xml", func(run testRun) *web.Element { return run.status }),
		get("abapunit/results/{id}", testResultMedia, func(run testRun) *web.Element { return run.result }),
	}
}

type testRunRequest struct {
	XMLName      xml.Name    `xml:"http://www.sap.com/adt/api/aunit run"`
	Title        string      `xml:"title,attr"`
	Context      string      `xml:"context,attr"`
	Risks        web.Element `xml:"options>riskLevel"`
	Durations    web.Element `xml:"options>duration"`
	Measurements struct {
		Type string `xml:"type,attr"`
	} `xml:"options>measurements"`
	Objects []struct {
		Type string `xml:"type,attr"`
		Name string `xml:"name,attr"`
	} `xml:"objectSet>object"`
	Properties []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:"value,attr"`
	} `xml:"objectSet>property"`
}

func (s *Runtime) startTestRun(c *web.Call, request testRunRequest) (web.Reply, error) {
	configuration := testConfiguration{Risks: request.Risks, Durations: request.Durations}
	configuration.Coverage.Active = request.Measurements.Type == "coverage"
	include := func(o *repo.Object) {
		if o != nil {
			configuration.Objects.References = append(configuration.Objects.References, repo.ObjectReference{URI: s.URI(o)})
		}
	}
	for _, named := range request.Objects {
		include(s.Objects.Get(named.Type, named.Name))
	}
	for _, property := range request.Properties {
		if property.Key != "package" {
			return web.Reply{}, web.InvalidData("The simulator cannot select objects by %s", property.Key)
		}
		include(s.Objects.Get(repo.PackageKind.Name, property.Value))
	}
	result, err := s.runTests(c, configuration)
	if err != nil {
		return s.failedRun(c, err)
	}
	id := web.NewGUID()
	status := web.El("aunit:run", "title", request.Title, "context", request.Context, "xmlns:aunit", request.XMLName.Space).Add(
		web.El("aunit:progress", "status", "FINISHED", "percentage", "100"),
		web.El("aunit:executedBy", "user", c.Session.User),
		web.Link(web.ADTRoot+"/abapunit/results/"+id, web.Relations+"api/abapunit/run-result", "type", testResultMedia),
	)
	s.testRuns.Store(id, testRun{status, result})
	c.Header.Set("Location", web.ADTRoot+"/abapunit/runs/"+id)
	return web.Reply{Status: http.StatusCreated}, nil
}
