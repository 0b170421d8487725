package sim

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strconv"
)

func (s *System) deletionRoutes() []route {
	if s.is750() {
		return nil
	}
	request := adtMedia("deletion.request.v1")
	return []route{{
		method: http.MethodPost, path: "deletion/delete", handle: s.inTurn(s.deleteUnlocked),
		produces: adtMedia("deletion.response.v1"), consumes: request,
		listed: &collection{workspace: "Deletion", title: "Deletion", term: "delete", scheme: categories + "deletion", accepts: request},
	}}
}

// deleteUnlocked deletes objects that nobody edits. It answers 200 whether or not it deletes.
func (s *System) deleteUnlocked(c *call) (reply, error) {
	var request struct {
		XMLName xml.Name `xml:"http://www.sap.com/adt/deletion deletionRequest"`
		Objects []struct {
			URI     string `xml:"http://www.sap.com/adt/core uri,attr"`
			Request string `xml:"http://www.sap.com/adt/deletion transportNumber"`
		} `xml:"http://www.sap.com/adt/deletion object"`
	}
	if err := c.decode(&request); err != nil {
		return reply{}, err
	}
	result := el("del:deletionResult", "xmlns:del", "http://www.sap.com/adt/deletion")
	for _, wanted := range request.Objects {
		row, severity, text := el("del:object", "adtcore:uri", wanted.URI), "S", ""
		t, err := s.resolveExisting(wanted.URI)
		if err == nil {
			row, err = s.reference("del:object", t.object), s.checkUnlocked(t.object)
		}
		if err == nil {
			c.query.Set("corrNr", wanted.Request)
			err = s.remove(c, t.object)
		}
		if err != nil {
			severity, text = "E", err.Error()
		}
		result.add(row.set("del:isDeleted", strconv.FormatBool(err == nil), "xmlns:adtcore", nsCore).
			add(el("del:message", "del:priority", "0", "del:type", severity).add(leaf("del:text", text))))
	}
	return c.xml(result)
}

func (s *System) deleteObject(c *call, o *object) (reply, error) {
	if err := c.checkHandle(o); err != nil {
		return reply{}, err
	}
	return reply{}, s.remove(c, o)
}

// remove deletes an object with its members. The caller has seen to the object's own lock.
func (s *System) remove(c *call, o *object) error {
	doomed := s.repo.withMembers(o)
	if err := s.checkUnlocked(doomed[1:]...); err != nil {
		return err
	}
	if o.kind == packageKind && s.hasContent(o) {
		return refuse(http.StatusBadRequest, "ExceptionResourceDeletionFailure", "Package %s still contains objects and cannot be deleted", o.name)
	}
	if s.options.KeepsDeleted {
		return nil
	}
	if err := s.record(c, o); err != nil {
		return err
	}
	for _, gone := range doomed {
		s.repo.remove(gone)
	}
	delete(s.locks, o.key())
	s.meter.change()
	if o.kind == tableKind || o.kind == structureKind || o.kind == viewKind {
		return s.db.Drop(s.running, o.name)
	}
	return nil
}

func (s *System) hasContent(p *object) bool {
	return slices.ContainsFunc(slices.Concat(s.repo.all(), s.awaitingRemoval()), func(o *object) bool { return o.pkg == p.name })
}

// awaitingRemoval lists deleted objects whose request is still open. They keep
// their directory entries until it is released.
func (s *System) awaitingRemoval() []*object {
	var objects []*object
	for _, r := range s.organizer.requests {
		for _, e := range r.entries() {
			if o := s.repo.lastRemoved(e.key()); o != nil && r.locksEntries() && !s.Exists(e.Type, e.Name) {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
