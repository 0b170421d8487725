package navigation

import (
	"slices"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

func (s *navigator) outlineRoutes() []web.Route {
	media := web.ADTMedia("objectstructure.v2")
	if s.Is750() {
		media = web.ADTMedia("objectstructure")
	}
	get := func(k *repo.Kind, handle repo.ObjectHandler) web.Route {
		return web.Get(k.Collection+"/{name}/objectstructure", s.WithObject(k, handle), media...)
	}
	return []web.Route{
		get(repo.ClassKind, s.classOutline), get(repo.InterfaceKind, s.classOutline), get(repo.GroupKind, s.groupOutline).Since758(),
	}
}

func outlineElement(adtType, name string) *web.Element {
	return web.El("abapsource:objectStructureElement", "adtcore:type", adtType, "adtcore:name", name)
}

func outlineRoot(o *repo.Object, base string) *web.Element {
	return outlineElement(o.Kind.ADTType, o.Name).
		Set("xml:base", base, "xmlns:adtcore", web.NSCore, "xmlns:abapsource", web.NSSource, "xmlns:atom", web.NSAtom)
}

func outlineLink(rel, href string) *web.Element {
	return web.El("atom:link", "rel", web.Relations+"source/"+rel, "href", href)
}

func (s *navigator) groupOutline(c *web.Call, group *repo.Object) (web.Reply, error) {
	entry := func(e *web.Element, uri string) *web.Element { return e.Add(outlineLink("definitionIdentifier", uri)) }
	source := s.PartURI(group, repo.MainPart)
	root := entry(outlineRoot(group, source), source)
	for _, o := range s.Objects.MembersOf(group) {
		root.Add(entry(outlineElement(o.Kind.ADTType, o.Name), s.PartURI(o, repo.MainPart)))
	}
	texts := web.ADTRoot + "/textelements/functiongroups/" + web.Segment(group.Name) + "/source/symbols"
	return c.XML(root.Add(entry(outlineElement("FUGR/PX", repo.GroupProgram(group.Name)), texts)))
}

// classOutliner writes the outline of a global class or interface.
type classOutliner struct {
	object *repo.Object
	split  bool // a method's definition and implementation are two elements
}

func (s *navigator) classOutline(c *web.Call, o *repo.Object) (web.Reply, error) {
	version, err := repo.AskedVersion(c)
	if err != nil {
		return web.Reply{}, err
	}
	root := outlineRoot(o, c.Request.URL.RequestURI()).Set("visibility", "public")
	declared := o.Source(repo.MainPart, version).Declarations()
	class := declared.Class(o.Name)
	if class == nil {
		return c.XML(root)
	}
	w := classOutliner{object: o, split: s.Is750()}
	root.Flag("final", slices.Contains(class.Header, "FINAL")).Flag("abstract", slices.Contains(class.Header, "ABSTRACT"))
	w.link(root, "definitionIdentifier", class.Identifier)
	w.link(root, "implementationIdentifier", class.ImplementationName)
	w.link(root, "definitionBlock", class.Block)
	w.link(root, "implementationBlock", class.Implementation)
	root.Add(w.members(class, declared.Procedures)...)
	if o.Kind == repo.ClassKind && !s.Is750() {
		root.Add(outlineElement("CLAS/OCX", o.Name).Set("isExternalRef", "true", "description", "Text Elements").
			Add(outlineLink("definitionIdentifier", web.ADTRoot+"/textelements/classes/"+web.Segment(o.Name))))
	}
	return c.XML(root)
}

// link adds a position to an element, if the source has it.
func (w classOutliner) link(e *web.Element, rel string, at syntax.Span) {
	if at != (syntax.Span{}) {
		e.Add(outlineLink(rel, "./../"+web.Segment(w.object.Name)+"/source/main"+at.Fragment()))
	}
}

func (w classOutliner) members(class *syntax.ClassDeclaration, procedures []*syntax.Procedure) []*web.Element {
	var elements []*web.Element
	bodies := slices.DeleteFunc(slices.Clone(procedures), func(p *syntax.Procedure) bool { return p.Owner != class })
	for _, member := range class.Members {
		if member.Sort != syntax.MethodMember {
			e := w.member(syntax.MemberType(class, member.Sort), member)
			w.link(e, "definitionIdentifier", member.Identifier)
			w.link(e, "definitionBlock", member.Block)
			elements = append(elements, e)
			continue
		}
		body := &syntax.Procedure{}
		if i := slices.IndexFunc(bodies, func(p *syntax.Procedure) bool { return p.Name == member.Name }); i >= 0 {
			body = bodies[i]
			bodies = slices.Delete(bodies, i, i+1)
		}
		elements = append(elements, w.method(class, member, body)...)
	}
	for _, body := range bodies { // of interfaces, so the class does not define them
		member := &syntax.Declaration{Sort: syntax.MethodMember, Name: body.Name, Words: []string{"METHODS"}, Visibility: "public"}
		elements = append(elements, w.method(class, member, body)...)
	}
	return elements
}

func (w classOutliner) member(adtType string, d *syntax.Declaration) *web.Element {
	return outlineElement(adtType, d.Name).Flag("constant", d.Constant()).Optional("level", d.Level()).
		Flag("readOnly", d.Constant() || d.Has("READ-ONLY")).Flag("abstract", d.Has("ABSTRACT")).Flag("final", d.Has("FINAL")).
		Flag("constructor", d.Name == "CONSTRUCTOR" || d.Name == "CLASS_CONSTRUCTOR").Set("visibility", d.Visibility)
}

func (w classOutliner) method(class *syntax.ClassDeclaration, d *syntax.Declaration, body *syntax.Procedure) []*web.Element {
	half := func(adtType string, definition, implementation syntax.Span) *web.Element {
		e := w.member(adtType, d)
		w.link(e, "definitionIdentifier", d.Identifier)
		w.link(e, "implementationIdentifier", body.Identifier)
		w.link(e, "definitionBlock", definition)
		w.link(e, "implementationBlock", implementation)
		return e
	}
	if !w.split || class.IsInterface() {
		return []*web.Element{half(syntax.MemberType(class, syntax.MethodMember), d.Block, body.Block).Set("clif_name", class.Name)}
	}
	var halves []*web.Element
	if d.Block != (syntax.Span{}) {
		halves = append(halves, half("CLAS/OO", d.Block, syntax.Span{}))
	}
	if body.Block != (syntax.Span{}) {
		halves = append(halves, half("CLAS/OM", syntax.Span{}, body.Block))
	}
	return halves
}
