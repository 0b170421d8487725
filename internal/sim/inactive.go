package sim

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

func (s *System) listInactive(c *call) (reply, error) {
	drafts := s.draftsOf(strings.ToUpper(cmp.Or(c.query.Get("USERNAME"), c.session.user)))
	if c.mediaType != mediaXML {
		return c.xml(s.inactiveObjects(drafts))
	}
	list := objectReferences()
	for _, d := range drafts {
		reference := s.reference("adtcore:objectReference", d.object)
		if d.kind == classKind {
			reference.set("adtcore:packageName", d.object.pkg)
		}
		list.add(reference)
	}
	return c.xml(list)
}

func (s *System) activandOf(o *object) activand {
	return activand{target{kind: o.kind, name: o.name, object: o}, s.uri(o)}
}

// draftsOf lists the objects in which a user has an inactive source.
func (s *System) draftsOf(user string) []activand {
	var drafts []activand
	for _, o := range s.repo.all() {
		if slices.ContainsFunc(o.drafts(), func(part string) bool { return o.parts[part].inactive.author == user }) {
			drafts = append(drafts, s.activandOf(o))
		}
	}
	return drafts
}

// preaudit lists what could be activated with a batch. The older release adds
// all other drafts of the user.
func (s *System) preaudit(c *call, batch []activand) *element {
	var offered []activand
	offer := func(a activand) {
		if len(a.object.drafts()) > 0 && !slices.ContainsFunc(offered, func(b activand) bool { return b.object == a.object }) {
			offered = append(offered, a)
		}
	}
	for _, a := range batch {
		for _, o := range s.repo.withMembers(a.object) {
			entry := s.activandOf(o)
			if a.context != "" {
				entry.uri += "?context=" + url.QueryEscape(a.context)
			}
			offer(entry)
		}
	}
	if s.is750() {
		for _, a := range s.draftsOf(c.session.user) {
			offer(a)
		}
	}
	return s.inactiveObjects(offered)
}

// inactiveObjects has an entry for each request, each object and each inactive part.
func (s *System) inactiveObjects(drafts []activand) *element {
	list := el("ioc:inactiveObjects", "xmlns:ioc", "http://www.sap.com/abapxml/inactiveCtsObjects")
	var announced []*TransportRequest
	for _, d := range drafts {
		o, transport := d.object, el("ioc:transport")
		if r := s.organizer.holder(entryOf(o)); r != nil {
			if !slices.Contains(announced, r) {
				announced = append(announced, r)
				list.add(el("ioc:entry").add(el("ioc:object"), el("ioc:transport", "ioc:user", r.Owner, "ioc:linked", "false").
					add(inactiveRef(requestURI(r.Number), "/RQ", r.Number, "").set("adtcore:description", r.Description))))
			}
			task := r.findTask(func(t Task) bool { return s.organizer.entered[taskEntry{t.Number, entryOf(o)}] })
			transport.set("ioc:user", task.Owner, "ioc:linked", "true").add(inactiveRef(requestURI(task.Number), "/RQ", task.Number, requestURI(r.Number)))
		}
		entry := func(user string, ref, transport *element) {
			list.add(el("ioc:entry").add(el("ioc:object", "ioc:user", user, "ioc:deleted", "false").add(ref), transport))
		}
		author, parent := o.latest(Inactive).author, ""
		if o.kind.inGroup() {
			parent = s.uri(&object{kind: groupKind, name: o.group})
		}
		entry(author, inactiveRef(d.uri, o.kind.adtType, o.name, parent), transport)
		switch o.kind {
		case groupKind:
			main := s.partURI(o, mainPart)
			entry("", inactiveRef(main, o.kind.adtType, o.name, main), el("ioc:transport"))
		case classKind:
			for _, part := range o.drafts() {
				for _, ref := range s.classPartRefs(o, part) {
					entry(o.parts[part].inactive.author, ref, el("ioc:transport"))
				}
			}
		}
	}
	return list
}

// classPartRefs points at an include, or for the main source at its methods.
func (s *System) classPartRefs(o *object, part string) []*element {
	if part != mainPart {
		return []*element{inactiveRef(s.partURI(o, part), "CLAS/OCN/"+part, o.name, s.uri(o))}
	}
	var refs []*element
	for _, method := range o.source(part, Inactive).declarations().procedures {
		uri := s.partURI(o, part) + "#type=CLAS%2FOM;name=" + escape(method.name)
		refs = append(refs, inactiveRef(uri, "CLAS/OM/public", fmt.Sprintf("%-30s%s", o.name, method.name), s.uri(o)))
	}
	return refs
}

func inactiveRef(uri, adtType, name, parentURI string) *element {
	return el("ioc:ref", "adtcore:uri", uri, "adtcore:type", adtType, "adtcore:name", name).
		optional("adtcore:parentUri", parentURI).set("xmlns:adtcore", nsCore)
}
