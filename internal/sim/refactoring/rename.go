package refactoring

import (
	"encoding/xml"
	"net/http"
	"regexp"
	"strings"

	"sap-mcp/internal/sim/navigation"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// Only the reply to "evaluate" is known from a real system. That to "preview" follows the clients, and the refusals are our own.

const (
	nsRename  = "http://www.sap.com/adt/refactoring/renamerefactoring"
	nsGeneric = "http://www.sap.com/adt/refactoring/genericrefactoring"
	// state stands for what SAP keeps in userContent, and wants back.
	state = `<state step="evaluated"/>`
)

var abapName = regexp.MustCompile(`^([A-Za-z_/][\w/]{0,29}|<[\w/]{1,28}>)$`)

func (s *refactorer) rename(c *web.Call) (web.Reply, error) {
	step, err := c.Parameter("step")
	switch {
	case err != nil:
		return web.Reply{}, err
	case step == "execute":
		return web.Reply{}, web.Refuse(http.StatusNotImplemented, "ExceptionNotImplemented", "The simulator does not execute a rename")
	case c.Query.Get("rel") != web.Relations+"refactoring/rename":
		return web.Reply{}, web.InvalidData("Refactoring %s is not known", c.Query.Get("rel"))
	case step == "evaluate":
		return s.evaluateRename(c)
	case step == "preview":
		return s.previewRename(c)
	}
	return web.Reply{}, web.InvalidData("Step %s is not known", step)
}

func (s *refactorer) subjectAt(uri string) (*navigation.Subject, error) {
	at, err := s.cursorAt(uri, nil)
	if err != nil {
		return nil, err
	}
	subject := navigation.SubjectAt(s.Objects, at.Object, at.Revision, at.at)
	if subject == nil || !strings.Contains(uri, ";end=") {
		return nil, web.InvalidData("The selection holds nothing that can be renamed")
	}
	return subject, nil
}

func (s *refactorer) evaluateRename(c *web.Call) (web.Reply, error) {
	uri, err := c.Parameter("uri")
	if err != nil {
		return web.Reply{}, err
	}
	subject, err := s.subjectAt(uri)
	if err != nil {
		return web.Reply{}, err
	}
	return c.XML(web.El("rename:renameRefactoring", "xmlns:rename", nsRename).Add(
		web.Leaf("rename:oldName", subject.Token.Text), web.Leaf("rename:newName", subject.Token.Text),
		s.generic(uri, subject, "", ""), web.Leaf("rename:userContent", state),
	))
}

func (s *refactorer) previewRename(c *web.Call) (web.Reply, error) {
	var request struct {
		XMLName xml.Name `xml:"http://www.sap.com/adt/refactoring/renamerefactoring renameRefactoring"`
		OldName string   `xml:"http://www.sap.com/adt/refactoring/renamerefactoring oldName"`
		NewName string   `xml:"http://www.sap.com/adt/refactoring/renamerefactoring newName"`
		Generic struct {
			URI       string `xml:"adtObjectUri"`
			Transport string `xml:"transport"`
			State     string `xml:"userContent"`
		} `xml:"http://www.sap.com/adt/refactoring/genericrefactoring genericRefactoring"`
	}
	if err := c.Decode(&request); err != nil {
		return web.Reply{}, err
	}
	subject, err := s.subjectAt(request.Generic.URI)
	switch {
	case err != nil:
		return web.Reply{}, err
	case request.Generic.State != state || !subject.Token.Is(request.OldName):
		return web.Reply{}, web.InvalidData("The refactoring is not the one that was evaluated")
	case !abapName.MatchString(request.NewName):
		return web.Reply{}, web.InvalidData("%s is not a valid name", request.NewName)
	case subject.HasSibling(request.NewName):
		return web.Reply{}, web.InvalidData("%s is already declared", strings.ToUpper(request.NewName))
	}
	return c.XML(s.generic(request.Generic.URI, subject, request.NewName, request.Generic.Transport))
}

// generic lists the occurrences in the active sources. Without a new name their contents stay empty.
func (s *refactorer) generic(uri string, subject *navigation.Subject, newName, transport string) *web.Element {
	affected := web.El("generic:affectedObjects")
	add := func(o *repo.Object, uri string, deltas *web.Element) {
		affected.Add(web.El("generic:affectedObject", "adtcore:uri", uri, "adtcore:type", o.Kind.ADTType, "adtcore:name", o.Name,
			"xmlns:adtcore", web.NSCore).Add(deltas, web.El("generic:userContent")))
	}
	for _, o := range s.Objects.Where(func(o *repo.Object) bool { return o.Kind.HasSource() }) {
		if subject.IsGlobal && strings.EqualFold(o.Name, strings.Trim(subject.Token.Text, "'")) {
			add(o, s.URI(o), nil)
		}
		for _, part := range o.PartNames() {
			source := repo.UnitSource{Object: o, Part: part, Revision: o.Source(part, repo.Active)}
			if deltas := renameDeltas(subject, source, newName); len(deltas.Children) > 0 {
				add(o, s.PartURI(o, part), deltas)
			}
		}
	}
	return web.El("generic:genericRefactoring", "xmlns:generic", nsGeneric).Add(
		web.Leaf("generic:title", "Rename"), web.Leaf("generic:adtObjectUri", uri), affected, web.Leaf("generic:transport", transport),
		web.Leaf("generic:ignoreSyntaxErrorsAllowed", "false"), web.Leaf("generic:ignoreSyntaxErrors", "false"),
		web.Leaf("generic:userContent", state),
	)
}

func renameDeltas(subject *navigation.Subject, source repo.UnitSource, newName string) *web.Element {
	deltas := web.El("generic:textReplaceDeltas")
	for _, t := range subject.Occurrences(source) {
		old := t.Text
		if newName == "" {
			old = ""
		}
		deltas.Add(web.El("generic:textReplaceDelta").Add(
			web.Leaf("generic:rangeFragment", rangeOf(source.Text, t.Offset, t.End())),
			web.Leaf("generic:contentOld", old), web.Leaf("generic:contentNew", newName),
		))
	}
	return deltas
}
