package navigation

import (
	"cmp"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

func (s *navigator) targetRoutes() []web.Route {
	return []web.Route{web.Post("navigation/target", s.target, "application/xml").Consuming(web.MediaText)}
}

// target finds the definition of the name at a position. Like SAP, it echoes the position if it cannot.
func (s *navigator) target(c *web.Call) (web.Reply, error) {
	t, err := s.existingTarget(c)
	if err != nil {
		return web.Reply{}, err
	}
	if filter := c.Query.Get("filter"); filter != "definition" {
		return web.Reply{}, web.InvalidData("The simulator does not have the filter %q", filter)
	}
	sent := repo.UnitSource{Object: t.Object, Part: t.Part, Revision: repo.NewRevision(c.Body, repo.Inactive, "", web.Now())}
	found := scopeOf(s.Objects, t.Object, sent.Revision).symbolAt(sent.Revision, abap.Position{Line: t.Line, Column: t.Column})
	uri := cmp.Or(s.definitionOf(found, sent), c.Query.Get("uri"))
	return c.XML(web.El("adtcore:objectReference", "adtcore:uri", uri, "xmlns:adtcore", web.NSCore))
}

// definitionOf is the first mention of a symbol in its owner's sources that is not a call.
func (s *navigator) definitionOf(y *symbol, sent repo.UnitSource) string {
	if y == nil {
		return ""
	}
	if isGlobal(y.fullName) && y.class == nil {
		for _, o := range s.Objects.Where(func(o *repo.Object) bool { return o.Name == y.name && o.Kind.ADTType == y.adtType }) {
			return s.URI(o)
		}
	}
	owner := scopeOf(s.Objects, sent.Object, sent.Revision).object
	if y.scope != nil {
		owner = y.scope.object
	}
	unsaved := map[repo.PartKey]*repo.Revision{{Object: sent.Object.Key(), Part: sent.Part}: sent.Revision}
	for _, source := range s.Objects.CompilationUnit(owner, repo.Active, unsaved) {
		for _, mention := range mentions(s.Objects, source, y.fullName) {
			if y.isDefinedAt(mention) {
				end := abap.Position{Line: mention.Line, Column: mention.Column + len(y.name)}
				return s.PartURI(source.Object, source.Part) + syntax.Span{From: mention.Position, To: end}.Fragment()
			}
		}
	}
	return ""
}

func (y *symbol) isDefinedAt(m mention) bool {
	switch {
	case y.class != nil:
		return y.class.Identifier.From == m.Position
	case y.declared != nil && y.declared.Identifier != syntax.Span{}:
		return y.declared.Identifier.From == m.Position
	default: // a form or a parameter
		return m.keyword == "FORM" || m.keyword == "FUNCTION" || strings.HasSuffix(m.keyword, "METHODS") || strings.HasSuffix(m.keyword, "EVENTS")
	}
}
