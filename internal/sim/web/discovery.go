package web

import (
	"net/http"
	"slices"
)

const (
	mediaService = "application/atomsvc+xml"
	Categories   = "http://www.sap.com/adt/categories/"

	RepositoryScheme    = Categories + "respository" //nolint:misspell // SAP spells it this way
	RepositoryWorkspace = "Repository Information"
)

// Collection is how the discovery document describes a resource.
type Collection struct {
	Workspace, Title string
	Term, Scheme     string
	Accepts          []string
	Templates        []Template
}

type Template struct{ Rel, Path, MediaType string }

func (s *Server) discoveryRoutes() []Route {
	routes := []Route{
		{Method: http.MethodGet, Path: "discovery", Produces: []string{mediaService}, Handle: s.discovery},
		{Method: http.MethodGet, Path: "compatibility/graph", Produces: []string{MediaXML}, Handle: compatibilityGraph},
	}
	if s.options.NoCoreDiscovery {
		return routes
	}
	return append(routes, Route{Method: http.MethodGet, Path: "core/discovery", Produces: []string{mediaService}, Handle: coreDiscovery})
}

// discovery is made from the route table, so it lists only what is served.
func (s *Server) discovery(c *Call) (Reply, error) { return c.XML(serviceDocument(s.routes)) }

func coreDiscovery(c *Call) (Reply, error) {
	return c.XML(serviceDocument([]Route{{Path: "compatibility/graph", Listed: &Collection{
		Workspace: "Compatibility", Title: "Compatibility graph", Term: "graph", Scheme: Categories + "compatibility",
	}}}))
}

func compatibilityGraph(c *Call) (Reply, error) {
	return c.XML(El("compatibility:graph", "xmlns:compatibility", "http://www.sap.com/adt/compatibility").Add(El("nodes"), El("edges")))
}

func serviceDocument(routes []Route) *Element {
	service := El("app:service", "xmlns:app", "http://www.w3.org/2007/app", "xmlns:atom", NSAtom)
	var titles []string
	for _, r := range routes {
		if r.Listed == nil {
			continue
		}
		if !slices.Contains(titles, r.Listed.Workspace) {
			titles = append(titles, r.Listed.Workspace)
			service.Add(El("app:workspace").Add(Leaf("atom:title", r.Listed.Workspace)))
		}
		service.Children[slices.Index(titles, r.Listed.Workspace)].Add(r.Listed.element(r.Path))
	}
	return service
}

func (c *Collection) element(path string) *Element {
	e := El("app:collection", "href", ADTRoot+"/"+path).Add(Leaf("atom:title", c.Title))
	for _, mediaType := range c.Accepts {
		e.Add(Leaf("app:accept", mediaType))
	}
	templates := El("adtcomp:templateLinks", "xmlns:adtcomp", "http://www.sap.com/adt/compatibility")
	for _, t := range c.Templates {
		templates.Add(El("adtcomp:templateLink", "rel", t.Rel, "template", ADTRoot+"/"+t.Path).Optional("type", t.MediaType))
	}
	return e.Add(El("atom:category", "term", c.Term, "scheme", c.Scheme), templates)
}
