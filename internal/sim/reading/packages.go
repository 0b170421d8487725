package reading

import (
	"strconv"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

func (s *reader) packageRoutes() []web.Route {
	return []web.Route{
		s.CollectionRoute(repo.PackageKind).Since758(), web.Get("packages/{name}", s.readPackage, repo.PackageKind.Media...).Since758(),
	}
}

func (s *reader) readPackage(c *web.Call) (web.Reply, error) {
	name := c.Names["name"]
	p := s.Objects.Get(repo.PackageKind.Name, name)
	if p == nil {
		return web.Reply{}, web.NotFound("Error while importing object %s from the database", name).Keyed("SWB_TOOL", "025", name)
	}
	described := func(element string, o *repo.Object) *web.Element {
		return s.Reference(element, o).Optional("adtcore:description", o.Description)
	}
	setting := func(element, value string) *web.Element {
		return web.El(element, "pak:name", value, "pak:description", "", "pak:isVisible", "true", "pak:isEditable", "true")
	}
	super := web.El("pak:superPackage")
	if parent := s.Objects.Get(repo.PackageKind.Name, p.Pkg); parent != nil {
		super = described("pak:superPackage", parent)
	}
	subpackages := web.El("pak:subPackages")
	for _, sub := range s.Objects.Where(func(o *repo.Object) bool { return o.Kind == repo.PackageKind && o.Pkg == name }) {
		subpackages.Add(described("pak:packageRef", sub))
	}

	root := web.El("pak:package", "xmlns:pak", "http://www.sap.com/adt/packages", "xmlns:adtcore", web.NSCore)
	s.Describe(c, root, p, &repo.Revision{Version: repo.Active, Author: p.CreatedBy, ChangedAt: p.CreatedAt})
	return c.XML(root.Add(
		web.Link(repo.GUIURI(repo.PackageKind.ADTType, name), "self", "type", "application/vnd.sap.sapgui", "title", "Representation in SAP Gui"),
		described("adtcore:packageRef", p),
		web.El("pak:attributes", "pak:packageType", "development", "pak:isAddingObjectsAllowed", "true", "pak:isEncapsulated", "false",
			"pak:recordChanges", strconv.FormatBool(p.Transport.Component != repo.LocalComponent)),
		super,
		setting("pak:applicationComponent", ""),
		web.El("pak:transport").Add(setting("pak:softwareComponent", p.Transport.Component), setting("pak:transportLayer", p.Transport.Layer)),
		web.El("pak:useAccesses", "pak:isVisible", "true"),
		web.El("pak:packageInterfaces", "pak:isVisible", "true"),
		subpackages,
	))
}
