package sim

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/abap"
)

func (s *System) elementInfoRoutes() []route {
	return []route{{
		method: http.MethodPost, path: "abapsource/codecompletion/elementinfo",
		produces: adtMedia("elementinfo"), consumes: []string{mediaText}, handle: s.elementInfo,
		listed: &collection{
			workspace: "ABAP Source", title: "Element Info", accepts: []string{mediaText},
			term: "elementinfo", scheme: categories + "abapsource/codecompletion",
		},
	}}
}

// existingTarget resolves the query parameter "uri".
func (c *call) existingTarget() (target, error) {
	uri, err := c.parameter("uri")
	if err != nil {
		return target{}, err
	}
	return c.system.resolveExisting(uri)
}

func (s *System) resolveExisting(uri string) (target, error) {
	t, err := s.resolve(uri)
	if err == nil && t.object == nil {
		err = notFound("%s %s does not exist", t.kind.label, t.name)
	}
	return t, err
}

// elementInfo describes the name at a position of the source in the body.
func (s *System) elementInfo(c *call) (reply, error) {
	t, err := c.existingTarget()
	if err != nil {
		return reply{}, err
	}
	text := newRevision(c.body, Inactive, "", now())
	found := s.repo.scopeOf(t.object, text).symbolAt(text, abap.Position{Line: t.line, Column: t.column})
	if found == nil {
		return c.xml(el("abapsource:elementInfo", "xmlns:abapsource", nsSource).add(el("abapsource:properties")))
	}
	root := info(found.adtType, found.name)
	switch {
	case found.declared != nil:
		root = declarationInfo(found.adtType, found.declared)
	case found.class != nil:
		for _, member := range found.class.members {
			if member.visibility == "public" {
				root.add(info(memberType(found.class, member.sort), member.name, "level", member.level(), "visibility", member.visibility))
			}
		}
	}
	return c.xml(root.set("xmlns:abapsource", nsSource, "xmlns:adtcore", nsCore))
}

// info starts an element. Properties come as pairs, and empty ones are left out.
func info(adtType, name string, properties ...string) *element {
	list := el("abapsource:properties")
	for pair := range slices.Chunk(properties, 2) {
		if pair[1] != "" {
			list.add(leaf("abapsource:entry", pair[1], "abapsource:key", pair[0]))
		}
	}
	return el("abapsource:elementInfo").optional("adtcore:type", adtType).set("adtcore:name", name).add(list)
}

func declarationInfo(adtType string, d *declaration) *element {
	level, visibility := d.level(), d.visibility
	if adtType == "" || visibility == "" { // a component or a variable
		level, visibility = "", ""
	}
	if d.sort == methodMember || d.sort == eventMember {
		e := info(adtType, d.name, "level", level, "visibility", visibility)
		for _, p := range parametersOf(d.words) {
			e.add(info("CLAS/OOP", p.name, "paramType", p.direction, "optional", strconv.FormatBool(p.optional),
				"byValue", strconv.FormatBool(p.byValue), "preferred", strconv.FormatBool(wordAfter(d.words, "PARAMETER") == p.name),
				"abapType", strings.Join(p.typing(), " "), "paramDefaultValue", p.defaultValue))
		}
		return e
	}
	e := info(adtType, d.name, "level", level, "visibility", visibility, "abapType", strings.Join(d.typing(), " "))
	for _, component := range d.components {
		e.add(declarationInfo("", component))
	}
	return e
}
