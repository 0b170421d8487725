package transports

import (
	"cmp"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// checkTransport tells whether a change needs a request, and which ones would do.
func (s *Organizer) checkTransport(c *web.Call) (web.Reply, error) {
	var asked transportData
	if err := c.Decode(&asked); err != nil {
		return web.Reply{}, err
	}
	t, err := s.Resolve(asked.URI)
	if err != nil {
		return web.Reply{}, err
	}
	o := cmp.Or(t.Object, &repo.Object{Kind: t.Kind, Name: t.Name, Group: t.Group, Pkg: asked.Package})
	e, p := EntryOf(o), s.HomePackage(o)
	if t.Object == nil && t.Kind == repo.PackageKind {
		p = s.Objects.Get(repo.PackageKind.Name, asked.Package)
	}
	transportable := p != nil && s.Transportable(p)
	if p == nil {
		p = &repo.Object{} // an unknown package looks like a local one without a name
	}
	holder, requests, locks := s.Holder(e), web.El("REQUESTS"), web.El("LOCKS")
	if holder != nil {
		locks.Add(s.objectLock(e, holder))
	}
	recording := transportable && holder == nil
	for _, r := range s.RequestList {
		if recording && IsModifiable(r.Status) && r.Type == workbenchRequest && r.involves(c.Session.User) {
			requests.Add(web.El("CTS_REQUEST").Add(s.requestHeader(r), web.El("REQ_ATTRS"), web.El("TASK_HEADERS")))
		}
	}
	return c.Data("com.sap.adt.transport.service.checkData",
		web.Leaf("PGMID", "R3TR"), web.Leaf("OBJECT", e.Type), web.Leaf("OBJECTNAME", e.Name), web.Leaf("OPERATION", asked.Operation),
		web.Leaf("DEVCLASS", p.Name), web.Leaf("CTEXT", p.Description), web.Leaf("KORRFLAG", web.ABAPBool(transportable)), web.Leaf("AS4USER", p.CreatedBy),
		web.Leaf("PDEVCLASS", p.Transport.Layer), web.Leaf("DLVUNIT", p.Transport.Component), web.El("NAMESPACE"), web.El("SUPER_PACKAGE"),
		web.Leaf("RESULT", "S"), web.Leaf("RECORDING", web.ABAPBool(recording)), web.El("EXISTING_REQ_ONLY"), web.El("MESSAGES"),
		requests, locks, web.Leaf("TADIRDEVC", p.Name), web.Leaf("URI", asked.URI), web.El("CTS_PROJECTS"),
	)
}

func (s *Organizer) objectLock(e Entry, holder *TransportRequest) *web.Element {
	tasks := web.El("TASK_HEADERS")
	for _, task := range holder.Tasks {
		function, _ := holder.TaskType(task)
		tasks.Add(web.El("CTS_TASK_HEADER").Add(
			web.Leaf("TRKORR", task.Number), web.Leaf("TRFUNCTION", function), web.Leaf("TRSTATUS", task.Status),
			web.Leaf("AS4USER", task.Owner), web.Leaf("AS4TEXT", holder.Description),
		))
	}
	return web.El("CTS_OBJECT_LOCK").Add(
		web.El("OBJECT_KEY").Add(web.Leaf("PGMID", "R3TR"), web.Leaf("OBJECT", e.Type), web.Leaf("OBJ_NAME", e.Name)),
		web.El("LOCK_HOLDER").Add(s.requestHeader(holder), web.El("REQ_ATTRS"), tasks),
	)
}

func (s *Organizer) requestHeader(r *TransportRequest) *web.Element {
	return web.El("REQ_HEADER").Add(
		web.Leaf("TRKORR", r.Number), web.Leaf("TRFUNCTION", r.Type), web.Leaf("TRSTATUS", r.Status), web.Leaf("TARSYSTEM", r.Target), web.Leaf("AS4USER", r.Owner),
		web.Leaf("AS4DATE", r.ChangedAt.Format(time.DateOnly)), web.Leaf("AS4TIME", r.ChangedAt.Format(time.TimeOnly)),
		web.Leaf("AS4TEXT", r.Description), web.Leaf("CLIENT", s.Options().Client), web.El("REPOID"),
	)
}
