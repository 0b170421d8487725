package transports

import (
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/sim/web"
)

const releaseFailed = "abortrelapifail"

// releaseRequest answers 200 whether or not it releases.
func (s *Organizer) releaseRequest(c *web.Call) (web.Reply, error) {
	number, action, served := c.Names["number"], strings.ToLower(c.Names["action"]), "newreleasejobs"
	if s.Is750() {
		served = "releasejobs"
	}
	r, task := s.find(number)
	switch {
	case action != served:
		return web.Reply{}, unsupportedAction(action)
	case r == nil:
		return web.Reply{}, s.unknownRequest(number)
	case s.Is750() && task == nil && !s.Options().ReleasesRequests:
		return web.Reply{}, nil // this release releases tasks only, and does not say so
	}
	root := web.El("tm:root", "tm:useraction", action, "tm:number", number, "xmlns:tm", nsOrganizer)
	report := web.El("chkrun:checkReport", "chkrun:reporter", "transportrelease", "chkrun:triggeringUri", RequestURI(number),
		"xmlns:chkrun", "http://www.sap.com/adt/checkrun")
	root.Add(web.El("tm:releasereports").Add(report))

	if status, reason := s.obstacle(r, task); reason != "" {
		report.Set("chkrun:status", status, "chkrun:statusText", "Release of transport request/task "+number+" has failed. See Problems view").
			Add(web.El("chkrun:checkMessageList").Add(web.El("chkrun:checkMessage", "chkrun:uri", RequestURI(number), "chkrun:type", "E", "chkrun:shortText", reason)))
		return c.XML(root.Set("tm:releasetimestamp", "0 "))
	}
	if task != nil {
		task.Status = Released
	} else { // the tasks that are still open are empty, and go
		r.Status, r.Tasks = Released, slices.DeleteFunc(r.Tasks, func(t Task) bool { return IsModifiable(t.Status) })
		s.keepVersions(r)
	}
	r.ChangedAt = web.Now()
	s.CountChange()
	report.Set("chkrun:status", "released", "chkrun:statusText", "Transport request/task "+number+" was successfully released")
	return c.XML(root.Set("tm:releasetimestamp", r.ChangedAt.Format(web.Timestamp)+" "))
}

// obstacle says why a task, or without one its request, cannot be released.
func (s *Organizer) obstacle(r *TransportRequest, task *Task) (status, reason string) {
	subject := Task{Number: r.Number, Status: r.Status, Entries: r.entries()}
	if task != nil {
		subject = *task
	}
	open := r.FindTask(func(t Task) bool { return IsModifiable(t.Status) && len(t.Entries) > 0 })
	switch {
	case !IsModifiable(subject.Status):
		return releaseFailed, alreadyReleased(subject.Number).Message
	case task != nil && len(task.Entries) == 0:
		return releaseFailed, fmt.Sprintf("Task %s is unclassified (it cannot be released)", task.Number)
	case task == nil && open != nil:
		return releaseFailed, fmt.Sprintf("Referencing task %s not yet released", open.Number)
	}
	for _, o := range s.Objects.All() {
		if e := EntryOf(o); len(o.Drafts()) > 0 && slices.Contains(subject.Entries, e) {
			return "abortrelinacobj", fmt.Sprintf("Object %s %s is inactive", e.Type, e.Name)
		}
	}
	return "", ""
}
