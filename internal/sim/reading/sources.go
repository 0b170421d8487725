// Package reading serves sources, metadata, packages, the object tree and the search by name.
package reading

import (
	"net/http"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

type reader struct{ *repo.Repository }

// Serve adds the routes of this area.
func Serve(repository *repo.Repository) {
	s := &reader{Repository: repository}
	s.Serve(s.objectRoutes(), []web.Route{
		s.CollectionRoute(repo.PackageKind).Since758(),
		web.Get("packages/{name}", s.readPackage, repo.PackageKind.Media...).Since758(),
		web.Post("repository/nodestructure", s.nodeStructure, web.MediaASX).
			ListedIn(web.RepositoryInformation, "Node Structure", "nodestructure"),
		web.Get("repository/informationsystem/search", s.quickSearch, web.MediaXML).ListedIn(web.RepositoryInformation, "Search", "search"),
	})
}

// objectRoutes are the resources of every kind that has source.
func (s *reader) objectRoutes() []web.Route {
	var routes []web.Route
	for _, k := range repo.Kinds {
		if !k.HasSource() || !s.Serves(k) {
			continue
		}
		get := func(path string, produces []string, handle repo.ObjectHandler) {
			routes = append(routes, web.Get(k.Collection+"/{name}"+path, s.WithObject(k, handle), produces...))
		}
		get("/source/main", []string{web.MediaText}, s.readSource)
		get("", s.MediaOf(k), s.metadata)
		switch k {
		case repo.ClassKind:
			get("/includes/{part}", []string{web.MediaText}, s.readSource)
		case repo.IncludeKind, repo.GroupIncludeKind:
			get("/mainprograms", web.ADTMedia("programs.includes.mainprograms"), s.listMainPrograms)
		}
		if !k.InGroup() {
			routes = append(routes, s.CollectionRoute(k))
		}
	}
	return routes
}

func (s *reader) readSource(c *web.Call, o *repo.Object) (web.Reply, error) {
	part := repo.AskedPart(c)
	version, err := repo.AskedVersion(c)
	if err != nil {
		return web.Reply{}, err
	}
	r := o.Source(part, version)
	if r == nil {
		return web.Reply{}, repo.MissingPart(o, part)
	}
	c.Header.Set("ETag", r.ETag())
	c.Header.Set("Last-Modified", r.ChangedAt.Format(http.TimeFormat))
	if c.Request.Header.Get("If-None-Match") == r.ETag() {
		return web.Reply{Status: http.StatusNotModified}, nil
	}
	return web.TextReply(http.StatusOK, web.CRLF(s.Spelled(o, r.Text))), nil
}

func (s *reader) listMainPrograms(c *web.Call, include *repo.Object) (web.Reply, error) {
	list := repo.ObjectReferences()
	for _, main := range s.Objects.MainPrograms(include) {
		list.Add(s.Reference("adtcore:objectReference", main))
	}
	return c.XML(list)
}
