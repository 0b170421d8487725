package sim

import (
	"fmt"
	"slices"
	"strings"
)

const releaseFailed = "abortrelapifail"

// release answers 200 whether or not it releases.
func (s *System) release(c *call) (reply, error) {
	number, action, served := c.names["number"], strings.ToLower(c.names["action"]), "newreleasejobs"
	if s.is750() {
		served = "releasejobs"
	}
	r, task := s.organizer.find(number)
	switch {
	case action != served:
		return reply{}, unsupportedAction(action)
	case r == nil:
		return reply{}, s.unknownRequest(number)
	case s.is750() && task == nil && !s.options.ReleasesRequests:
		return reply{}, nil // this release releases tasks only, and does not say so
	}
	root := el("tm:root", "tm:useraction", action, "tm:number", number, "xmlns:tm", nsOrganizer)
	report := el("chkrun:checkReport", "chkrun:reporter", "transportrelease", "chkrun:triggeringUri", requestURI(number),
		"xmlns:chkrun", "http://www.sap.com/adt/checkrun")
	root.add(el("tm:releasereports").add(report))

	if status, reason := s.obstacle(r, task); reason != "" {
		report.set("chkrun:status", status, "chkrun:statusText", "Release of transport request/task "+number+" has failed. See Problems view").
			add(el("chkrun:checkMessageList").add(el("chkrun:checkMessage", "chkrun:uri", requestURI(number), "chkrun:type", "E", "chkrun:shortText", reason)))
		return c.xml(root.set("tm:releasetimestamp", "0 "))
	}
	if task != nil {
		task.Status = Released
	} else { // the tasks that are still open are empty, and go
		r.Status, r.Tasks = Released, slices.DeleteFunc(r.Tasks, func(t Task) bool { return modifiable(t.Status) })
		s.keepVersions(r)
	}
	r.ChangedAt = now()
	s.meter.change()
	report.set("chkrun:status", "released", "chkrun:statusText", "Transport request/task "+number+" was successfully released")
	return c.xml(root.set("tm:releasetimestamp", r.ChangedAt.Format(timestamp)+" "))
}

// obstacle says why a task, or without one its request, cannot be released.
func (s *System) obstacle(r *TransportRequest, task *Task) (status, reason string) {
	subject := Task{Number: r.Number, Status: r.Status, Entries: r.entries()}
	if task != nil {
		subject = *task
	}
	open := r.findTask(func(t Task) bool { return modifiable(t.Status) && len(t.Entries) > 0 })
	switch {
	case !modifiable(subject.Status):
		return releaseFailed, alreadyReleased(subject.Number).message
	case task != nil && len(task.Entries) == 0:
		return releaseFailed, fmt.Sprintf("Task %s is unclassified (it cannot be released)", task.Number)
	case task == nil && open != nil:
		return releaseFailed, fmt.Sprintf("Referencing task %s not yet released", open.Number)
	}
	for _, o := range s.repo.all() {
		if e := entryOf(o); len(o.drafts()) > 0 && slices.Contains(subject.Entries, e) {
			return "abortrelinacobj", fmt.Sprintf("Object %s %s is inactive", e.Type, e.Name)
		}
	}
	return "", ""
}
