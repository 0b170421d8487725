package sim

import (
	"net/http"
	"strings"
)

// home returns the package whose settings apply to an object.
func (s *System) home(o *object) *object {
	if o.kind == packageKind {
		return o
	}
	return s.repo.get(packageKind.name, s.repo.packageOf(o))
}

func (s *System) transportable(o *object) bool {
	return s.home(o).transport.component != localComponent
}

// targetOf is the system that a package's changes go to, if any.
func targetOf(p *object) string {
	if p.transport.layer == "" {
		return ""
	}
	return transportTarget
}

// record enters the change of a transportable object into the caller's task
// in the request that corrNr names.
func (s *System) record(c *call, o *object) error {
	if !s.transportable(o) {
		return nil
	}
	r, err := s.requestFor(c, o)
	if err != nil {
		return err
	}
	user := c.session.user
	task := r.findTask(func(t Task) bool { return t.Owner == user && modifiable(t.Status) })
	if task == nil {
		r.Tasks = append(r.Tasks, Task{Number: s.nextNumber(), Owner: user, Status: Modifiable})
		task = &r.Tasks[len(r.Tasks)-1]
	}
	if added := s.organizer.enter(r, task, entryOf(o)); added {
		r.ChangedAt = now()
	}
	return nil
}

func (s *System) requestFor(c *call, o *object) (*TransportRequest, error) {
	number, holder := strings.ToUpper(c.query.Get("corrNr")), s.organizer.holder(entryOf(o))
	r, task := s.organizer.find(number)
	switch {
	case number == "" && s.options.RequiresCorrNr:
		return nil, missingParameter("corrNr")
	case holder != nil && number != holder.Number:
		return nil, s.heldBy(holder, o)
	case number == "":
		return s.addRequest(TransportRequest{Owner: c.session.user, Description: "Generated Request for Change Recording", Target: targetOf(s.home(o))}), nil
	case r == nil:
		return nil, s.unknownRequest(number)
	case task != nil:
		return nil, refuse(http.StatusConflict, "ExceptionResourceLockConflict", "%s is a task of request %s, and not a request", number, r.Number)
	case !modifiable(r.Status):
		return nil, alreadyReleased(number)
	case r.Type != workbenchRequest:
		return nil, organizerError("Request %s is not a workbench request", number)
	}
	return r, nil
}

func (s *System) heldBy(holder *TransportRequest, o *object) *exception {
	e := entryOf(o)
	status, id, number := http.StatusConflict, "ExceptionResourceLockConflict", "020"
	if o.kind.inGroup() && !s.Exists(o.kind.name, o.name) {
		status, id, number = http.StatusForbidden, "ExceptionResourceNoAccess", "019"
	}
	refusal := refuse(status, id, "Object R3TR %s %s is already locked in request %s of user %s", e.Type, e.Name, holder.Number, holder.Owner).
		keyed("CTS_WBO_API", number, "R3TR "+e.Type, e.Name, holder.Number, holder.Owner)
	refusal.corrNr = holder.Number
	return refusal
}

func organizerError(format string, args ...any) *exception {
	e := refuse(http.StatusBadRequest, "ADT_TM_COMMON_EXCEPTION", format, args...)
	e.namespace = "com.sap.adt.tm"
	return e
}

func (s *System) unknownRequest(number string) *exception {
	return organizerError("Task/request %s does not exist in system %s", number, s.options.SID)
}

func alreadyReleased(number string) *exception {
	return organizerError("Request/task %s already released (not modifiable)", number)
}

func requestURI(number string) string { return adtRoot + "/" + requestsPath + "/" + number }
