// Package checks serves the syntax check, ATC, release states and the pretty printer.
package checks

import (
	"encoding/base64"
	"encoding/xml"
	"strings"
	"sync"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// Checker holds the worklists of ATC and the release states.
type Checker struct {
	*repo.Repository
	worklists sync.Map // of *worklist, by id
	apiStates sync.Map // of APIState, by repo.ObjectKey
}

// New returns an empty Checker and adds its routes.
func New(repository *repo.Repository) *Checker {
	s := &Checker{Repository: repository}
	s.Serve(s.checkRoutes(), s.atcRoutes(), s.apiReleaseRoutes(), s.prettyPrinterRoutes())
	return s
}

const syntaxReporter = "abapCheckRun"

type checkObject struct {
	URI       string `xml:"http://www.sap.com/adt/core uri,attr"`
	Version   string `xml:"http://www.sap.com/adt/checkrun version,attr"`
	Artifacts []struct {
		URI     string `xml:"http://www.sap.com/adt/checkrun uri,attr"`
		Content string `xml:"http://www.sap.com/adt/checkrun content"`
	} `xml:"http://www.sap.com/adt/checkrun artifacts>artifact"`
}

func (s *Checker) checkRoutes() []web.Route {
	return []web.Route{web.Post("checkruns", web.Decoding(s.checkRun), web.ADTMedia("checkmessages")...).
		Consuming(web.ADTMedia("checkobjects")...).
		ListedIn(web.Workspace{Title: "Activation", Scheme: web.Categories + "check"}, "Check", "checkruns")}
}

type checkObjectList struct {
	XMLName xml.Name      `xml:"http://www.sap.com/adt/checkrun checkObjectList"`
	Objects []checkObject `xml:"http://www.sap.com/adt/checkrun checkObject"`
}

func (s *Checker) checkRun(c *web.Call, request checkObjectList) (web.Reply, error) {
	reports := web.El("chkrun:checkRunReports", "xmlns:chkrun", "http://www.sap.com/adt/checkrun")
	for _, wanted := range request.Objects {
		report, err := s.check(wanted)
		if err != nil {
			return web.Reply{}, err
		}
		reports.Add(report)
	}
	return c.XML(reports)
}

func (s *Checker) check(wanted checkObject) (*web.Element, error) {
	t, err := s.Resolve(wanted.URI)
	if err != nil {
		return nil, err
	}
	report := func(status, text string) *web.Element {
		return web.El("chkrun:checkReport", "chkrun:reporter", syntaxReporter, "chkrun:triggeringUri", wanted.URI,
			"chkrun:status", status, "chkrun:statusText", text)
	}
	switch {
	case t.Object == nil:
		return report("notProcessed", t.Kind.Label+" "+t.Name+" does not exist"), nil
	case t.Kind == repo.IncludeKind && !s.IsMainProgram(t.Context):
		return report("notProcessed", "No main program is known for include "+t.Name), nil
	}
	unsaved, err := s.artifacts(wanted)
	if err != nil {
		return nil, err
	}
	checked := report("processed", "Object "+t.Name+" has been checked")
	messages := web.El("chkrun:checkMessageList")
	for _, source := range s.Objects.CompilationUnit(t.Object, wanted.Version, unsaved) {
		for _, f := range repo.SyntaxErrors(source.Object.Kind.Language, source.Revision) {
			messages.Add(web.El("chkrun:checkMessage", "chkrun:uri", s.PartURI(source.Object, source.Part)+f.At.Fragment(),
				"chkrun:type", "E", "chkrun:shortText", f.Text))
		}
	}
	if len(messages.Children) > 0 {
		checked.Add(messages)
	}
	return checked, nil
}

// artifacts decodes the unsaved sources that come with a check.
func (s *Checker) artifacts(wanted checkObject) (map[repo.PartKey]*repo.Revision, error) {
	unsaved := map[repo.PartKey]*repo.Revision{}
	for _, artifact := range wanted.Artifacts {
		t, err := s.Resolve(artifact.URI)
		if err != nil {
			return nil, err
		}
		text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(artifact.Content))
		if err != nil {
			return nil, web.InvalidData("The content of %s is not valid base64", artifact.URI)
		}
		unsaved[repo.PartKey{Object: repo.KeyOf(t.Kind.Name, t.Name), Part: t.Part}] = repo.NewRevision(string(text),
			repo.Inactive, "", web.Now())
	}
	return unsaved, nil
}
