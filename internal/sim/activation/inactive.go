package activation

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/transports"
	"sap-mcp/internal/sim/web"
)

func (s *activator) listInactive(c *web.Call) (web.Reply, error) {
	drafts := s.draftsOf(strings.ToUpper(cmp.Or(c.Query.Get("USERNAME"), c.Session.User)))
	if c.MediaType != web.MediaXML {
		return c.XML(s.inactiveObjects(drafts))
	}
	list := repo.ObjectReferences()
	for _, d := range drafts {
		reference := s.Reference("adtcore:objectReference", d.Object)
		if d.Kind == repo.ClassKind {
			reference.Set("adtcore:packageName", d.Object.Pkg)
		}
		list.Add(reference)
	}
	return c.XML(list)
}

func (s *activator) itemOf(o *repo.Object) activationItem {
	return activationItem{repo.Target{Kind: o.Kind, Name: o.Name, Object: o}, s.URI(o)}
}

// draftsOf lists the objects in which a user has an inactive source.
func (s *activator) draftsOf(user string) []activationItem {
	var drafts []activationItem
	for _, o := range s.Objects.All() {
		if slices.ContainsFunc(o.Drafts(), func(part string) bool { return o.Parts[part].Inactive.Author == user }) {
			drafts = append(drafts, s.itemOf(o))
		}
	}
	return drafts
}

// preaudit lists what could be activated with a batch. The older release adds
// all other drafts of the user.
func (s *activator) preaudit(c *web.Call, batch []activationItem) *web.Element {
	var offered []activationItem
	offer := func(a activationItem) {
		if len(a.Object.Drafts()) > 0 && !slices.ContainsFunc(offered, func(b activationItem) bool { return b.Object == a.Object }) {
			offered = append(offered, a)
		}
	}
	for _, a := range batch {
		for _, o := range s.Objects.WithMembers(a.Object) {
			entry := s.itemOf(o)
			if a.Context != "" {
				entry.uri += "?context=" + url.QueryEscape(a.Context)
			}
			offer(entry)
		}
	}
	if s.Is750() {
		for _, a := range s.draftsOf(c.Session.User) {
			offer(a)
		}
	}
	return s.inactiveObjects(offered)
}

// inactiveObjects has an entry for each request, each object and each inactive part.
func (s *activator) inactiveObjects(drafts []activationItem) *web.Element {
	list := web.El("ioc:inactiveObjects", "xmlns:ioc", "http://www.sap.com/abapxml/inactiveCtsObjects")
	var announced []*transports.TransportRequest
	for _, d := range drafts {
		o, transport := d.Object, web.El("ioc:transport")
		if r := s.Holder(transports.EntryOf(o)); r != nil {
			if !slices.Contains(announced, r) {
				announced = append(announced, r)
				list.Add(web.El("ioc:entry").Add(web.El("ioc:object"), web.El("ioc:transport", "ioc:user", r.Owner, "ioc:linked", "false").
					Add(inactiveRef(transports.RequestURI(r.Number), "/RQ", r.Number, "").Set("adtcore:description", r.Description))))
			}
			task := r.FindTask(func(t transports.Task) bool {
				return s.Entered[transports.TaskEntry{Task: t.Number, Entry: transports.EntryOf(o)}]
			})
			transport.Set("ioc:user", task.Owner, "ioc:linked", "true").
				Add(inactiveRef(transports.RequestURI(task.Number), "/RQ", task.Number, transports.RequestURI(r.Number)))
		}
		entry := func(user string, ref, transport *web.Element) {
			list.Add(web.El("ioc:entry").Add(web.El("ioc:object", "ioc:user", user, "ioc:deleted", "false").Add(ref), transport))
		}
		author, parent := o.Latest(repo.Inactive).Author, ""
		if o.Kind.InGroup() {
			parent = s.URI(&repo.Object{Kind: repo.GroupKind, Name: o.Group})
		}
		entry(author, inactiveRef(d.uri, o.Kind.ADTType, o.Name, parent), transport)
		switch o.Kind {
		case repo.GroupKind:
			main := s.PartURI(o, repo.MainPart)
			entry("", inactiveRef(main, o.Kind.ADTType, o.Name, main), web.El("ioc:transport"))
		case repo.ClassKind:
			for _, part := range o.Drafts() {
				for _, ref := range s.classPartRefs(o, part) {
					entry(o.Parts[part].Inactive.Author, ref, web.El("ioc:transport"))
				}
			}
		}
	}
	return list
}

// classPartRefs points at an include, or for the main source at its methods.
func (s *activator) classPartRefs(o *repo.Object, part string) []*web.Element {
	if part != repo.MainPart {
		return []*web.Element{inactiveRef(s.PartURI(o, part), "CLAS/OCN/"+part, o.Name, s.URI(o))}
	}
	var refs []*web.Element
	for _, method := range o.Source(part, repo.Inactive).Declarations().Procedures {
		uri := s.PartURI(o, part) + "#type=CLAS%2FOM;name=" + web.Escape(method.Name)
		refs = append(refs, inactiveRef(uri, "CLAS/OM/public", fmt.Sprintf("%-30s%s", o.Name, method.Name), s.URI(o)))
	}
	return refs
}

func inactiveRef(uri, adtType, name, parentURI string) *web.Element {
	return web.El("ioc:ref", "adtcore:uri", uri, "adtcore:type", adtType, "adtcore:name", name).
		Optional("adtcore:parentUri", parentURI).Set("xmlns:adtcore", web.NSCore)
}
