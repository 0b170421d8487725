package sim

import (
	"cmp"
	"slices"
	"strings"
)

const timestamp = "20060102150405"

type requestCategory struct{ requestType, element, title string }

var requestCategories = []requestCategory{
	{workbenchRequest, "tm:workbench", "Workbench"},
	{"W", "tm:customizing", "Customizing"},
	{"T", "tm:transportofcopies", "Transport of Copies"},
}

// listRequests nests a user's requests by category, target and status.
func (s *System) listRequests(c *call) (reply, error) {
	if uri := c.query.Get("configUri"); uri != "" {
		return reply{}, notFound("Configuration %s does not exist", uri)
	}
	user := strings.ToUpper(cmp.Or(c.query.Get("user"), c.session.user))
	types, states := cmp.Or(c.query.Get("requestType"), "KWT"), c.query.Get("requestStatus")
	switch {
	case s.options.ListsOnlyReleased:
		states = Released
	case s.is750():
		states = cmp.Or(states, Modifiable)
	default:
		states = cmp.Or(states, Released)
	}
	root := el("tm:root", "adtcore:name", user, "xmlns:tm", nsOrganizer, "xmlns:adtcore", nsCore)
	for _, category := range requestCategories {
		for _, r := range s.organizer.requests {
			state, folder, title := Released, "tm:released", "Released"
			if modifiable(r.Status) {
				state, folder, title = Modifiable, "tm:modifiable", "Modifiable"
			}
			if r.Type != category.requestType || !strings.Contains(types, r.Type) || !strings.Contains(states, state) || user != "*" && !r.involves(user) {
				continue
			}
			parent := root.folder(category.element, "tm:category", category.title)
			if c.query.Get("targets") == "true" {
				parent = parent.folder("tm:target", "tm:name", cmp.Or(r.Target, "Local Change Requests"))
			}
			parent.folder(folder, "tm:status", title).add(s.requestElement(r).add(s.taskElements(r)...))
		}
	}
	return c.xml(root)
}

// folder returns the child that an attribute's value stands for, and adds it if need be.
func (e *element) folder(name, attribute, value string) *element {
	i := slices.IndexFunc(e.Children, func(child *element) bool { return child.Attributes[0].Value == value })
	if i < 0 {
		i = len(e.Children)
		e.add(el(name, attribute, value))
	}
	return e.Children[i]
}

func listSavedSearches(c *call) (reply, error) {
	return c.xml(el("configurations:configurations", "xmlns:configurations", "http://www.sap.com/adt/configurations"))
}

func (s *System) readRequest(c *call) (reply, error) {
	number := c.names["number"]
	r, task := s.organizer.find(number)
	switch {
	case s.is750(): // ignores the number
		return s.listRequests(c)
	case r == nil:
		return reply{}, s.unknownRequest(number)
	}
	root := el("tm:root", "adtcore:name", number, "xmlns:tm", nsOrganizer, "xmlns:adtcore", nsCore)
	if task != nil { // the task stands beside its request, not inside it
		return c.xml(root.set("tm:object_type", "T").add(s.requestElement(r), s.taskElement(r, *task)))
	}
	all := el("tm:all_objects").add(s.entryElements(r, r.entries())...)
	return c.xml(root.set("tm:object_type", "R").add(s.requestElement(r).add(all).add(s.taskElements(r)...)))
}

func organizerElement(name string, r *TransportRequest, number string, attributes ...string) *element {
	return el(name, "tm:number", number).set(attributes...).
		set("tm:desc", r.Description, "tm:target_desc", "", "tm:cts_project", "", "tm:cts_project_desc", "",
			"tm:lastchanged_timestamp", r.ChangedAt.Format(timestamp), "tm:uri", guiURI("%20%20%20%20rq", number)).
		add(el("tm:long_desc"), link(requestURI(number), "http://www.sap.com/cts/relations/adturi",
			"type", mediaADT+"transportrequests.v1+xml", "title", "Transport Organizer ADT URI"))
}

func (s *System) requestElement(r *TransportRequest) *element {
	return organizerElement("tm:request", r, r.Number, "tm:parent", "", "tm:owner", r.Owner, "tm:type", r.Type, "tm:status", r.Status, "tm:target", r.Target).
		add(s.entryElements(r, r.ownEntries())...)
}

func (s *System) taskElements(r *TransportRequest) []*element {
	var elements []*element
	for _, task := range r.Tasks {
		elements = append(elements, s.taskElement(r, task))
	}
	return elements
}

func (s *System) taskElement(r *TransportRequest, task Task) *element {
	_, taskType := r.taskType(task)
	return organizerElement("tm:task", r, task.Number, "tm:parent", r.Number, "tm:owner", task.Owner, "tm:type", taskType, "tm:status", task.Status, "tm:target", "").
		add(s.entryElements(r, task.Entries)...)
}

func (s *System) entryElements(r *TransportRequest, entries []Entry) []*element {
	var elements []*element
	for _, e := range entries {
		o := cmp.Or(s.repo.get(e.Type, e.Name), &object{kind: kindNamed(e.Type)})
		elements = append(elements, el("tm:abap_object", "tm:pgmid", "R3TR", "tm:type", e.Type, "tm:name", e.Name,
			"tm:wbtype", o.kind.adtType, "tm:lock_status", abapBool(r.locksEntries())))
	}
	return elements
}
