package web

const mediaService = "application/atomsvc+xml"

// Categories begins most schemes of the discovery document.
const Categories = "http://www.sap.com/adt/categories/"

// Workspace is a heading of the discovery document, with the scheme of the terms below it.
type Workspace struct{ Title, Scheme string }

// RepositoryInformation is the one workspace that several areas share.
var RepositoryInformation = Workspace{"Repository Information", Categories + "respository"} //nolint:misspell // SAP spells it this way

// collection is how the discovery document describes a resource.
type collection struct {
	workspace   Workspace
	title, term string
	accepts     []string
	templates   []*Element
}

// ListedIn puts the route into the discovery document.
func (r Route) ListedIn(workspace Workspace, title, term string, accepts ...string) Route {
	r.listed = &collection{workspace: workspace, title: title, term: term, accepts: accepts}
	return r
}

// WithTemplate gives a listed route its template link. The media type may be empty.
func (r Route) WithTemplate(rel, path, mediaType string) Route {
	r.listed.templates = []*Element{El("adtcomp:templateLink", "rel", rel, "template", ADTRoot+"/"+path).Optional("type", mediaType)}
	return r
}

func (s *Server) discoveryRoutes() []Route {
	routes := []Route{Get("discovery", s.discovery, mediaService), Get("compatibility/graph", compatibilityGraph, MediaXML)}
	if s.options.NoCoreDiscovery {
		return routes
	}
	return append(routes, Get("core/discovery", coreDiscovery, mediaService))
}

// discovery is made from the route table, so it lists only what is served.
func (s *Server) discovery(c *Call) (Reply, error) { return c.XML(serviceDocument(s.routes)) }

func coreDiscovery(c *Call) (Reply, error) {
	graph := Get("compatibility/graph", nil).ListedIn(Workspace{"Compatibility", Categories + "compatibility"}, "Compatibility graph", "graph")
	return c.XML(serviceDocument([]Route{graph}))
}

func compatibilityGraph(c *Call) (Reply, error) {
	return c.XML(El("compatibility:graph", "xmlns:compatibility", "http://www.sap.com/adt/compatibility").Add(El("nodes"), El("edges")))
}

func serviceDocument(routes []Route) *Element {
	service := El("app:service", "xmlns:app", "http://www.w3.org/2007/app", "xmlns:atom", NSAtom)
	workspaces := map[string]*Element{}
	for _, r := range routes {
		if r.listed == nil {
			continue
		}
		title := r.listed.workspace.Title
		if workspaces[title] == nil {
			workspaces[title] = El("app:workspace").Add(Leaf("atom:title", title))
			service.Add(workspaces[title])
		}
		workspaces[title].Add(r.listed.element(r.Path))
	}
	return service
}

func (c *collection) element(path string) *Element {
	e := El("app:collection", "href", ADTRoot+"/"+path).Add(Leaf("atom:title", c.title))
	for _, mediaType := range c.accepts {
		e.Add(Leaf("app:accept", mediaType))
	}
	return e.Add(El("atom:category", "term", c.term, "scheme", c.workspace.Scheme),
		El("adtcomp:templateLinks", "xmlns:adtcomp", "http://www.sap.com/adt/compatibility").Add(c.templates...))
}
