package transports

import (
	"net/http"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// HomePackage returns the package whose settings apply to an object.
func (s *Organizer) HomePackage(o *repo.Object) *repo.Object {
	if o.Kind == repo.PackageKind {
		return o
	}
	return s.Objects.Get(repo.PackageKind.Name, s.Objects.PackageOf(o))
}

func (s *Organizer) Transportable(o *repo.Object) bool {
	return s.HomePackage(o).Transport.Component != repo.LocalComponent
}

// targetOf is the system that a package's changes go to, if any.
func targetOf(p *repo.Object) string {
	if p.Transport.Layer == "" {
		return ""
	}
	return transportTarget
}

// Record enters the change of a transportable object into the caller's task
// in the request that corrNr names.
func (s *Organizer) Record(c *web.Call, o *repo.Object) error {
	if !s.Transportable(o) {
		return nil
	}
	r, err := s.requestFor(c, o)
	if err != nil {
		return err
	}
	user := c.Session.User
	task := r.FindTask(func(t Task) bool { return t.Owner == user && IsModifiable(t.Status) })
	if task == nil {
		r.Tasks = append(r.Tasks, Task{Number: s.nextNumber(), Owner: user, Status: Modifiable})
		task = &r.Tasks[len(r.Tasks)-1]
	}
	if added := s.enter(r, task, EntryOf(o)); added {
		r.ChangedAt = web.Now()
	}
	return nil
}

func (s *Organizer) requestFor(c *web.Call, o *repo.Object) (*TransportRequest, error) {
	number, holder := strings.ToUpper(c.Query.Get("corrNr")), s.Holder(EntryOf(o))
	r, task := s.find(number)
	switch {
	case number == "" && s.Options().RequiresCorrNr:
		return nil, web.MissingParameter("corrNr")
	case holder != nil && number != holder.Number:
		return nil, s.heldBy(holder, o)
	case number == "":
		return s.addRequest(TransportRequest{Owner: c.Session.User, Description: "Generated Request for Change Recording", Target: targetOf(s.HomePackage(o))}), nil
	case r == nil:
		return nil, s.unknownRequest(number)
	case task != nil:
		return nil, web.Refuse(http.StatusConflict, "ExceptionResourceLockConflict", "%s is a task of request %s, and not a request", number, r.Number)
	case !IsModifiable(r.Status):
		return nil, alreadyReleased(number)
	case r.Type != workbenchRequest:
		return nil, organizerError("Request %s is not a workbench request", number)
	}
	return r, nil
}

func (s *Organizer) heldBy(holder *TransportRequest, o *repo.Object) *web.Exception {
	e := EntryOf(o)
	status, id, number := http.StatusConflict, "ExceptionResourceLockConflict", "020"
	if o.Kind.InGroup() && !s.Exists(o.Kind.Name, o.Name) {
		status, id, number = http.StatusForbidden, "ExceptionResourceNoAccess", "019"
	}
	refusal := web.Refuse(status, id, "Object R3TR %s %s is already locked in request %s of user %s", e.Type, e.Name, holder.Number, holder.Owner).
		Keyed("CTS_WBO_API", number, "R3TR "+e.Type, e.Name, holder.Number, holder.Owner)
	refusal.CorrNr = holder.Number
	return refusal
}

func organizerError(format string, args ...any) *web.Exception {
	e := web.Refuse(http.StatusBadRequest, "ADT_TM_COMMON_EXCEPTION", format, args...)
	e.Namespace = "com.sap.adt.tm"
	return e
}

func (s *Organizer) unknownRequest(number string) *web.Exception {
	return organizerError("Task/request %s does not exist in system %s", number, s.Options().SID)
}

func alreadyReleased(number string) *web.Exception {
	return organizerError("Request/task %s already released (not modifiable)", number)
}

func RequestURI(number string) string { return web.ADTRoot + "/" + requestsPath + "/" + number }
