package writing

import (
	"encoding/xml"
	"net/http"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/transports"
	"sap-mcp/internal/sim/web"
)

func (s *Writer) moveRoutes() []web.Route {
	step := func(name string, handle web.Handler) web.Route {
		route := web.Post("refactorings", s.InTurn(handle), web.MediaXML).Consuming(web.MediaXML)
		route.Only = func(c *web.Call) bool {
			return c.Query.Get("step") == name && strings.Contains(c.Body, "changePackageDelta")
		}
		return route
	}
	return []web.Route{
		step("preview", web.Decoding(s.previewMove)), step("execute", web.Decoding(s.executeMove)),
		web.Get("refactoring/changepackage", web.Refusing(web.UnsupportedMethod(http.MethodGet))).
			ListedIn(web.Workspace{Title: "Change Package Assignment", Scheme: web.Categories + "refactoring"},
				"Change Package", "changepackage"),
	}
}

// move is the refactoring that changes the package of an object.
type move struct {
	XMLName xml.Name `xml:"http://www.sap.com/adt/refactoring/genericrefactoring genericRefactoring"`
	Object  struct {
		URI     string `xml:"http://www.sap.com/adt/core uri,attr"`
		Package string `xml:"changePackageDelta>newPackage"`
	} `xml:"affectedObjects>affectedObject"`
	Transport string `xml:"transport"`
}

type movePreview struct {
	XMLName xml.Name `xml:"http://www.sap.com/adt/refactoring/changepackagerefactoring changePackageRefactoring"`
	Move    move
}

func (s *Writer) previewMove(c *web.Call, sent movePreview) (web.Reply, error) {
	if c.Query.Get("rel") != web.Relations+"refactoring/changepackage" {
		return web.Reply{}, web.MissingParameter("rel")
	}
	t, err := s.ResolveExisting(sent.Move.Object.URI)
	if err != nil {
		return web.Reply{}, err
	}
	affected := s.Reference("generic:affectedObject", t.Object).Set("adtcore:packageName", t.Object.Pkg, "xmlns:adtcore", web.NSCore).
		Add(web.El("generic:userContent"), web.El("generic:changePackageDelta").Add(web.Leaf("generic:newPackage", sent.Move.Object.Package)))
	return c.XML(web.El("generic:genericRefactoring", "xmlns:generic", sent.Move.XMLName.Space).Add(
		web.Leaf("generic:title", "Change Package"), web.Leaf("generic:adtObjectUri", sent.Move.Object.URI),
		web.El("generic:affectedObjects").Add(affected), web.Leaf("generic:transport", sent.Move.Transport),
		web.Leaf("generic:ignoreSyntaxErrorsAllowed", "false"), web.Leaf("generic:ignoreSyntaxErrors", "false"),
		web.El("generic:userContent")))
}

// executeMove needs no lock. The keys of its refusals are SAP's; their status and wording are not known.
func (s *Writer) executeMove(c *web.Call, sent move) (web.Reply, error) {
	t, err := s.ResolveExisting(sent.Object.URI)
	if err != nil {
		return web.Reply{}, err
	}
	moved := *t.Object
	moved.Pkg = sent.Object.Package
	switch holder := s.Holder(transports.EntryOf(t.Object)); {
	case t.Kind.InGroup() || t.Kind == repo.PackageKind || !s.Exists(repo.PackageKind.Name, moved.Pkg):
		return web.Reply{}, web.InvalidData("%s cannot be assigned to package %s", moved.Title(), moved.Pkg)
	case holder != nil:
		return web.Reply{}, web.InvalidData("Object %s is locked in request %s", moved.Name, holder.Number).Keyed("TK", "760")
	case s.Transportable(&moved) && sent.Transport == "":
		return web.Reply{}, web.InvalidData("Specify a request").Keyed("TK", "136")
	}
	c.Query.Set("corrNr", sent.Transport)
	return web.Reply{}, s.Commit(c, &moved)
}
