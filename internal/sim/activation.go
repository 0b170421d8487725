package sim

import (
	"encoding/xml"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/sqldb"
)

const inactiveMedia = mediaADT + "inactivectsobjects.v1+xml"

func (s *System) activationRoutes() []route {
	const scheme = categories + "activation"
	listMedia := []string{inactiveMedia, mediaXML}
	if s.is750() {
		listMedia = []string{mediaXML}
	}
	return []route{
		{
			method: http.MethodPost, path: "activation", produces: []string{mediaXML}, handle: s.inTurn(s.activate),
			listed: &collection{workspace: "Activation", title: "Activation", term: "activationruns", scheme: scheme},
		},
		{
			method: http.MethodGet, path: "activation/inactiveobjects", produces: listMedia, handle: s.inTurn(s.listInactive),
			listed: &collection{
				workspace: "Activation", title: "Inactive Objects", term: "inactiveobjects", scheme: scheme,
				templates: []template{{rel: relations + "activation/inactiveobjects", path: "activation/inactiveobjects{?USERNAME}"}},
			},
		},
	}
}

// activand is one reference of an activation request.
type activand struct {
	target
	uri string
}

// wholeGroup reports whether the reference stands for a group and not for its main source.
func (a activand) wholeGroup() bool {
	return a.kind == groupKind && !strings.Contains(a.uri, "/"+partPath(mainPart))
}

// activate activates all that is asked for, or nothing.
func (s *System) activate(c *call) (reply, error) {
	batch, err := s.readBatch(c)
	if err != nil {
		return reply{}, err
	}
	if s.options.SilentActivation {
		return s.activationVerdict(c, false, false)
	}
	switch inDictionary := countDictionaryObjects(batch); {
	case s.options.WorkProcesses > 0 && inDictionary > s.options.WorkProcesses:
		return reply{status: http.StatusServiceUnavailable, body: "No free work process"}, nil
	case s.options.FailsDictionaryBatches && inDictionary > 1:
		return c.xml(checklist().add(activationMessage("E", "", 0, "", "No next/previous object found").set("code", "ED(064)")))
	}
	if messages := s.referenceErrors(batch); len(messages) > 0 {
		return s.cancelActivation(c, false, messages)
	}
	if c.query.Get("preauditRequested") == "true" && slices.ContainsFunc(batch, s.needsPreaudit) {
		c.mediaType = inactiveMedia // whatever was accepted: clients tell this reply from a verdict by its type
		return c.xml(s.preaudit(c, batch))
	}
	var pending []*object
	for _, a := range batch {
		if !a.wholeGroup() && len(a.object.drafts()) > 0 && !slices.Contains(pending, a.object) {
			pending = append(pending, a.object)
		}
	}
	if messages := s.sourceErrors(pending); len(messages) > 0 {
		return s.cancelActivation(c, false, messages)
	}
	if messages := append(s.dictionaryErrors(pending), s.formErrors(pending)...); len(messages) > 0 {
		return s.cancelActivation(c, true, messages)
	}
	for _, o := range pending {
		s.makeActive(o)
		c.session.activated.Store(o.key(), true)
	}
	done := s.activatePools(batch) || len(pending) > 0
	if done {
		s.meter.change()
	}
	if s.options.FalseDictionaryErrors && countDictionaryObjects(batch) > 0 {
		return c.xml(checklist().add(activationMessage("E", batch[0].object.title(), 1, batch[0].uri, batch[0].name+" was not activated")))
	}
	return s.activationVerdict(c, done, true)
}

// activationVerdict is empty on the older release, whatever happened.
func (s *System) activationVerdict(c *call, activated, generated bool) (reply, error) {
	if s.is750() {
		return reply{}, nil
	}
	return c.xml(checklist().add(activationProperties(activated, activated, generated)))
}

func countDictionaryObjects(batch []activand) (n int) {
	for _, a := range batch {
		if slices.Contains([]*kind{domainKind, dataElementKind, structureKind, tableKind, tableTypeKind}, a.kind) {
			n++
		}
	}
	return n
}

func (s *System) readBatch(c *call) ([]activand, error) {
	if c.query.Get("method") != "activate" {
		return nil, missingParameter("method")
	}
	var request struct {
		XMLName    xml.Name `xml:"http://www.sap.com/adt/core objectReferences"`
		References []struct {
			URI string `xml:"http://www.sap.com/adt/core uri,attr"`
		} `xml:"http://www.sap.com/adt/core objectReference"`
	}
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	var batch []activand
	for _, reference := range request.References {
		t, err := s.resolveActivand(reference.URI)
		if err == nil && t.object != nil {
			err = s.checkUnlocked(s.repo.withMembers(t.object)...)
		}
		if err != nil {
			return nil, err
		}
		batch = append(batch, activand{t, reference.URI})
	}
	return batch, nil
}

func (s *System) referenceErrors(batch []activand) []*element {
	var messages []*element
	for _, a := range batch {
		switch {
		case a.object == nil:
			messages = append(messages, activationMessage("E", "", 0, "", a.kind.label+" "+a.name+" does not exist"))
		case a.kind == includeKind && !s.isMainProgram(a.context):
			messages = append(messages, activationMessage("E", a.object.title(), 0, "", "Select a main program for include "+a.name))
		}
	}
	return messages
}

func (s *System) needsPreaudit(a activand) bool {
	if a.wholeGroup() {
		return slices.ContainsFunc(s.repo.withMembers(a.object), func(o *object) bool { return len(o.drafts()) > 0 })
	}
	return len(a.object.drafts()) > 1
}

func (s *System) sourceErrors(pending []*object) []*element {
	var messages []*element
	for _, o := range pending {
		for _, part := range o.drafts() {
			draft := o.source(part, Inactive)
			if (o.kind.language == ddlSource || o.kind.language == xmlSource) && strings.TrimSpace(draft.text) == "" {
				messages = append(messages, activationMessage("E", o.title(), len(messages)+1, s.partURI(o, part), "The source is empty"))
			}
			for _, f := range syntaxErrors(o.kind.language, draft) {
				message := activationMessage("E", o.title(), len(messages)+1, s.partURI(o, part)+f.at.fragment(), f.text)
				messages = append(messages, message.set("forceSupported", "true"))
			}
		}
	}
	return messages
}

// dictionaryErrors tries the tables out on a database of their own.
func (s *System) dictionaryErrors(pending []*object) []*element {
	var messages []*element
	for _, o := range pending {
		if o.kind != tableKind {
			continue
		}
		err := sqldb.New(s.options.Client).Define(s.running, o.source(mainPart, Inactive).text)
		if e, ok := errors.AsType[*sqldb.SyntaxError](err); ok {
			href := s.partURI(o, mainPart)
			messages = append(messages,
				activationMessage("E", o.title(), len(messages)+1, href, e.Message),
				activationMessage("E", o.title(), len(messages)+2, href, "TABL "+o.name+" was not activated").set("code", "D0(408)"))
		}
	}
	return messages
}

func (s *System) makeActive(o *object) {
	for _, name := range o.drafts() {
		p := o.parts[name]
		o = o.withPart(name, part{active: newRevision(o.computed(name), Active, p.inactive.author, p.nextChange())})
	}
	s.repo.put(o)
	_ = s.define(o.kind, o.source(mainPart, Active).text) // a table beyond the simulator's database is served as source only
}

// cancelActivation is a failure with status 200. The dictionary even says that
// the activation was executed.
func (s *System) cancelActivation(c *call, inDictionary bool, messages []*element) (reply, error) {
	list, severity := checklist(), "W"
	if inDictionary {
		severity = "E"
	}
	if !s.is750() {
		list.add(activationProperties(true, inDictionary, false))
	}
	return c.xml(list.add(activationMessage(severity, "", 0, "", "Activation was cancelled.")).add(messages...))
}

func checklist() *element {
	return el("chkl:messages", "xmlns:chkl", "http://www.sap.com/abapxml/checklist")
}

func activationProperties(checked, activated, generated bool) *element {
	return el("chkl:properties", "checkExecuted", strconv.FormatBool(checked),
		"activationExecuted", strconv.FormatBool(activated), "generationExecuted", strconv.FormatBool(generated))
}

// activationMessage has its own number in the attribute "line". The line of
// the source is in href.
func activationMessage(severity, object string, number int, href, text string) *element {
	return el("msg", "objDescr", object, "type", severity, "line", strconv.Itoa(number), "href", href).
		add(el("shortText").add(leaf("txt", text)))
}

func (o *object) title() string { return o.kind.label + " " + o.name }
