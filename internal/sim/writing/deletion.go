package writing

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strconv"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

func (s *Writer) deletionRoutes() []web.Route {
	request, response := web.ADTMedia("deletion.request.v1"), web.ADTMedia("deletion.response.v1")
	return []web.Route{web.Post("deletion/delete", s.InTurn(web.Decoding(s.deleteUnlocked)), response...).Consuming(request...).
		ListedIn(web.Workspace{Title: "Deletion", Scheme: web.Categories + "deletion"}, "Deletion", "delete", request...).Since758()}
}

type deletionRequest struct {
	XMLName xml.Name `xml:"http://www.sap.com/adt/deletion deletionRequest"`
	Objects []struct {
		URI     string `xml:"http://www.sap.com/adt/core uri,attr"`
		Request string `xml:"http://www.sap.com/adt/deletion transportNumber"`
	} `xml:"http://www.sap.com/adt/deletion object"`
}

// deleteUnlocked deletes objects that nobody edits. It answers 200 whether or not it deletes.
func (s *Writer) deleteUnlocked(c *web.Call, request deletionRequest) (web.Reply, error) {
	result := web.El("del:deletionResult", "xmlns:del", "http://www.sap.com/adt/deletion")
	for _, wanted := range request.Objects {
		row, severity, text := web.El("del:object", "adtcore:uri", wanted.URI), "S", ""
		t, err := s.ResolveExisting(wanted.URI)
		if err == nil {
			row, err = s.Reference("del:object", t.Object), s.CheckUnlocked(t.Object)
		}
		if err == nil {
			c.Query.Set("corrNr", wanted.Request)
			err = s.remove(c, t.Object)
		}
		if err != nil {
			severity, text = "E", err.Error()
		}
		result.Add(row.Set("del:isDeleted", strconv.FormatBool(err == nil), "xmlns:adtcore", web.NSCore).
			Add(web.El("del:message", "del:priority", "0", "del:type", severity).Add(web.Leaf("del:text", text))))
	}
	return c.XML(result)
}

// DeleteObject deletes an object whose lock the caller holds.
func (s *Writer) DeleteObject(c *web.Call, o *repo.Object) (web.Reply, error) {
	if err := s.CheckHandle(c, o); err != nil {
		return web.Reply{}, err
	}
	return web.Reply{}, s.remove(c, o)
}

// remove deletes an object with its members. The caller has seen to the object's own lock.
func (s *Writer) remove(c *web.Call, o *repo.Object) error {
	doomed := s.Objects.WithMembers(o)
	if err := s.CheckUnlocked(doomed[1:]...); err != nil {
		return err
	}
	if o.Kind == repo.PackageKind && s.hasContent(o) {
		return web.Refuse(http.StatusBadRequest, "ExceptionResourceDeletionFailure",
			"Package %s still contains objects and cannot be deleted", o.Name)
	}
	if s.Options().KeepsDeleted {
		return nil
	}
	if err := s.Record(c, o); err != nil {
		return err
	}
	for _, gone := range doomed {
		s.Objects.Remove(gone)
	}
	delete(s.locks, o.Key())
	s.CountChange()
	if o.Kind == repo.TableKind || o.Kind == repo.StructureKind || o.Kind == repo.ViewKind {
		return s.DB.Drop(s.Running, o.Name)
	}
	return nil
}

func (s *Writer) hasContent(p *repo.Object) bool {
	return slices.ContainsFunc(slices.Concat(s.Objects.All(), s.AwaitingRemoval()), func(o *repo.Object) bool { return o.Pkg == p.Name })
}
