package sim

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
)

const nsUsages = "http://www.sap.com/adt/ris/usageReferences"

func (s *System) whereUsedRoutes() []route {
	post := func(term, title string, handle func(*call) (reply, error)) route {
		media := "repository." + strings.ToLower(term)
		return route{
			method: http.MethodPost, path: "repository/informationsystem/" + term, handle: handle,
			produces: adtMedia(media + ".result.v1"), consumes: adtMedia(media + ".request.v1"),
			listed: &collection{workspace: repositoryWorkspace, title: title, term: term, scheme: repositoryScheme},
		}
	}
	return []route{
		post("usageReferences", "Usage References", s.usageReferences),
		post("usageSnippets", "Usage Snippets", s.usageSnippets),
		{
			method: http.MethodPost, path: "repository/informationsystem/usageReferences/scope", handle: usageScope,
			produces: adtMedia("repository.usagereferences.scope.response.v1"), consumes: adtMedia("repository.usagereferences.scope.request.v1"),
		},
	}
}

// usageTarget returns what a request asks about. Of its body only the root element counts.
func (c *call) usageTarget(root string) (target, error) {
	var request element
	if err := c.decode(&request); err != nil {
		return target{}, err
	}
	if request.XMLName != (xml.Name{Space: nsUsages, Local: root}) {
		return target{}, invalidData("System expected the element '{%s}%s'", nsUsages, root)
	}
	return c.existingTarget()
}

// usageScope offers no choice of object types, because a search here always covers them all.
func usageScope(c *call) (reply, error) {
	t, err := c.usageTarget("usageScopeRequest")
	if err != nil {
		return reply{}, err
	}
	return c.xml(el("usagereferences:usageScopeResult", "localUsage", "false", "xmlns:usagereferences", nsUsages).add(
		el("usagereferences:objectIdentifier", "displayName", t.name+" ("+t.kind.label+")", "globalType", t.kind.adtType),
		el("usagereferences:grade", "definitions", "false", "elements", "false", "indirectReferences", "true"),
		el("usagereferences:objectTypes"), el("usagereferences:payload"),
	))
}

func (s *System) usageReferences(c *call) (reply, error) {
	t, err := c.usageTarget("usageReferenceRequest")
	if err != nil {
		return reply{}, err
	}
	subject := &symbol{name: t.name, fullName: globalName(t.object), adtType: t.object.kind.adtType}
	if text := t.object.source(t.part, ""); t.line > 0 && text != nil && t.kind.language == abapSource {
		if subject = s.repo.scopeOf(t.object, text).symbolAt(text, abap.Position{Line: t.line, Column: t.column}); subject == nil {
			return reply{}, invalidData("The simulator cannot resolve the name at line %d, column %d", t.line, t.column)
		}
	}

	tree := usageTree{system: s, rows: el("usagereferences:referencedObjects"), listed: map[string]bool{}}
	users := map[*object]bool{}
	for _, u := range s.repo.usages(subject.fullName) {
		users[u.object] = true
		tree.add(u, subject.fullName)
	}
	if subject.fullName == globalName(t.object) {
		for _, form := range s.repo.where(func(o *object) bool { return o.refersTo(t.object) }) {
			users[form] = true
			tree.addForm(form)
		}
	}
	return c.xml(el("usagereferences:usageReferenceResult", "xmlns:usagereferences", nsUsages, "numberOfResults", strconv.Itoa(len(users)),
		"resultDescription", fmt.Sprintf("[%s] Where-Used List: %s", s.options.SID, subject.name), "referencedObjectIdentifier", "").add(
		el("usagereferences:scope").add(
			el("usagereferences:objectIdentifier", "displayName", subject.name, "globalType", subject.adtType),
			el("usagereferences:grade", "definitions", "false", "elements", "false", "indirectReferences", "false"),
		),
		tree.rows,
	))
}

// usageTree is a flat list that parentUri makes a tree. Children come before their parents.
type usageTree struct {
	system *System
	rows   *element
	listed map[string]bool
}

func (t usageTree) add(u *usage, fullName string) {
	s := t.system
	uri, parent, described := s.uri(u.object), t.parentOf(u.object), t.describe(u.object)
	if u.label != "" { // a part of a class has a label and no type
		uri, parent = s.partURI(u.object, u.part)+u.fragment, u.object
		described = el("usagereferences:adtObject", "xmlns:adtcore", nsCore, "adtcore:name", u.label).add(s.packageRef(u.object.pkg))
	}
	code := "includeProductive"
	if u.part == testPart {
		code = "includeTest"
	}
	t.listed[uri] = true
	t.row(uri, parent).set("usageInformation", u.grade(fullName)+","+code).add(described, leaf("objectIdentifier", u.identifier(fullName)))
	t.addContainers(parent)
}

// addForm lists a user that has no lines to show.
func (t usageTree) addForm(o *object) {
	t.row(t.system.uri(o), t.parentOf(o)).set("usageInformation", "gradeDirect,includeProductive").add(t.describe(o))
	t.addContainers(t.parentOf(o))
}

func (t usageTree) addContainers(parent *object) {
	s := t.system
	for ; parent != nil && !t.listed[s.uri(parent)]; parent = t.parentOf(parent) {
		t.listed[s.uri(parent)] = true
		t.row(s.uri(parent), t.parentOf(parent)).add(t.describe(parent))
	}
}

func (t usageTree) row(uri string, parent *object) *element {
	row := el("usagereferences:referencedObject", "uri", uri)
	if parent != nil {
		row.set("parentUri", t.system.uri(parent))
	}
	t.rows.add(row.set("isResult", "false", "canHaveChildren", "true"))
	return row
}

func (t usageTree) parentOf(o *object) *object {
	switch {
	case o.kind == packageKind:
		return nil
	case o.kind.inGroup():
		return t.system.repo.get(groupKind.name, o.group)
	}
	return t.system.repo.get(packageKind.name, o.pkg)
}

func (t usageTree) describe(o *object) *element {
	return el("usagereferences:adtObject", "xmlns:adtcore", nsCore, "adtcore:responsible", o.createdBy,
		"adtcore:name", o.name, "adtcore:type", o.kind.adtType).add(t.system.packageRef(t.system.repo.packageOf(o)))
}

func (s *System) usageSnippets(c *call) (reply, error) {
	var request struct {
		XMLName     xml.Name `xml:"http://www.sap.com/adt/ris/usageReferences usageSnippetRequest"`
		Identifiers []string `xml:"http://www.sap.com/adt/ris/usageReferences objectIdentifiers>objectIdentifier"`
	}
	if err := c.decode(&request); err != nil {
		return reply{}, err
	}
	objects := el("usagereferences:codeSnippetObjects")
	searched := map[string][]*usage{}
	for _, identifier := range request.Identifiers {
		fullName := identifier[strings.LastIndex(identifier, ";")+1:]
		if _, ok := searched[fullName]; !ok {
			searched[fullName] = s.repo.usages(fullName)
		}
		for _, u := range searched[fullName] {
			if u.identifier(fullName) == identifier {
				objects.add(el("usagereferences:codeSnippetObject").add(leaf("objectIdentifier", identifier), s.snippets(u, fullName)))
			}
		}
	}
	return c.xml(el("usagereferences:usageSnippetResult", "xmlns:usagereferences", nsUsages).add(objects))
}

func (s *System) snippets(u *usage, fullName string) *element {
	snippets := el("usagereferences:codeSnippets")
	lines := abap.Lines(u.text)
	for _, at := range u.positions {
		end := at.Column + utf8.RuneCountInString(lastName(fullName))
		fragment := span{at, abap.Position{Line: at.Line, Column: end}}.fragment()
		if u.offset > 0 { // a method's lines count from its start
			fragment = fmt.Sprintf("%s;start=%d,%d", u.fragment, at.Line-u.offset, at.Column)
		}
		snippets.add(el("usagereferences:codeSnippet", "uri", s.partURI(u.object, u.part)+fragment,
			"matches", fmt.Sprintf("%d-%d,accessRead,%s", at.Column, end, u.grade(fullName))).
			add(leaf("content", lines[at.Line-1]), el("description")))
	}
	return snippets
}
