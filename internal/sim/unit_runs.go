package sim

import (
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"net/http"
)

// testRun is a run of the asynchronous ABAP Unit API. Here it has ended before its start is answered.
type testRun struct{ status, result *element }

const testResultMedia = mediaADT + "api.abapunit.run-result.v1+xml"

func (s *System) testRunRoutes() []route {
	if s.is750() {
		return nil
	}
	get := func(path, media string, view func(testRun) *element) route {
		return route{method: http.MethodGet, path: path, produces: []string{media}, handle: func(c *call) (reply, error) {
			run, ok := s.testRuns.Load(c.names["id"])
			if !ok {
				return reply{}, notFound("Run %s does not exist", c.names["id"])
			}
			return c.xml(view(run.(testRun)))
		}}
	}
	return []route{
		{method: http.MethodPost, path: "abapunit/runs", consumes: adtMedia("api.abapunit.run.v1", "api.abapunit.run.v2"), handle: s.startTestRun},
		get("abapunit/runs/{id}", mediaADT+"api.abapunit.run-status.v1+xml", func(run testRun) *element { return run.status }),
		get("abapunit/results/{id}", testResultMedia, func(run testRun) *element { return run.result }),
	}
}

type testRunRequest struct {
	XMLName      xml.Name `xml:"http://www.sap.com/adt/api/aunit run"`
	Title        string   `xml:"title,attr"`
	Context      string   `xml:"context,attr"`
	Risks        element  `xml:"options>riskLevel"`
	Durations    element  `xml:"options>duration"`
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

func (s *System) startTestRun(c *call) (reply, error) {
	var request testRunRequest
	if err := c.decode(&request); err != nil {
		return reply{}, err
	}
	configuration := testConfiguration{Risks: request.Risks, Durations: request.Durations}
	configuration.Coverage.Active = request.Measurements.Type == "coverage"
	include := func(o *object) {
		if o != nil {
			configuration.Objects.References = append(configuration.Objects.References, objectReference{s.uri(o)})
		}
	}
	for _, named := range request.Objects {
		include(s.repo.get(named.Type, named.Name))
	}
	for _, property := range request.Properties {
		if property.Key != "package" {
			return reply{}, invalidData("The simulator cannot select objects by %s", property.Key)
		}
		include(s.repo.get(packageKind.name, property.Value))
	}
	programs, err := s.programsOf(configuration.Objects)
	if err != nil {
		return reply{}, err
	}
	result, err := s.runTests(c, programs, configuration)
	if err != nil {
		return c.failedRun(err)
	}
	id := fmt.Sprintf("%X", rand.Text()[:16])
	status := el("aunit:run", "title", request.Title, "context", request.Context, "xmlns:aunit", request.XMLName.Space).add(
		el("aunit:progress", "status", "FINISHED", "percentage", "100"),
		el("aunit:executedBy", "user", c.session.user),
		link(adtRoot+"/abapunit/results/"+id, relations+"api/abapunit/run-result", "type", testResultMedia),
	)
	s.testRuns.Store(id, testRun{status, result})
	c.header.Set("Location", adtRoot+"/abapunit/runs/"+id)
	return reply{status: http.StatusCreated}, nil
}
