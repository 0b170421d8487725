package sim

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

var (
	bindingWord    = matching(`\w+`, strings.ToUpper)
	serviceName    = nameOf(1, 40)
	serviceVersion = matching(`\d{4}`, unchanged)
	definitionName = nameOf(1, 30)
)

func showBinding(root *element, form Form, o *object) {
	root.set("srvb:contract", "C1", "srvb:releaseSupported", "false", "srvb:published", strconv.FormatBool(o.extras.Published),
		"srvb:bindingCreated", strconv.FormatBool(o.parts[mainPart].active != nil))
	services := map[string]*element{}
	for _, row := range form.Rows {
		name, definition := row["SERVICE"], row["SRVD"]
		if services[name] == nil {
			services[name] = el("srvb:services", "srvb:name", name)
			root.add(services[name])
		}
		services[name].add(el("srvb:content", "srvb:version", row["VERSION"], "srvb:releaseState", "NOT_RELEASED").add(el("srvb:serviceDefinition",
			"adtcore:uri", adtRoot+"/ddic/srvd/sources/"+segment(definition), "adtcore:type", "SRVD/SRV", "adtcore:name", definition)))
	}
	f := form.Fields
	root.add(el("srvb:binding", "srvb:type", f["TYPE"], "srvb:version", f["VERSION"], "srvb:category", cmp.Or(f.ifSet("WEB_API", "1"), "0")).
		add(el("srvb:implementation", "adtcore:name", o.name)))
}

func (e sent) takeBinding(form *Form) {
	binding := e.ordered("packageRef", "services", "binding").child("binding")
	binding.child("implementation")
	form.Fields["TYPE"] = binding.checked(bindingWord, binding.attribute("srvb:type"))
	form.Fields["VERSION"] = binding.checked(bindingWord, binding.attribute("srvb:version"))
	form.Fields["WEB_API"] = abapBool(binding.attribute("srvb:category") == "1")
	for _, service := range e.all("services") {
		for _, content := range service.all("content") {
			name, version := service.checked(serviceName, service.attribute("srvb:name")), content.checked(serviceVersion, content.attribute("srvb:version"))
			content.require(!form.hasService(name, version), "Service %s %s is there twice", name, version)
			definition := content.checked(definitionName, content.child("serviceDefinition").attribute("adtcore:name"))
			form.Rows = append(form.Rows, Fields{"SERVICE": name, "VERSION": version, "SRVD": definition})
		}
	}
	e.require(len(form.Rows) >= 1 && len(form.Rows) <= 999, "A binding has from 1 to 999 services")
}

func (f Form) hasService(name, version string) bool {
	return slices.ContainsFunc(f.Rows, func(row Fields) bool { return row["SERVICE"] == name && row["VERSION"] == version })
}

func (s *System) publishRoutes() (routes []route) {
	if !s.serves(bindingKind) {
		return nil
	}
	for _, version := range []string{"V2", "V4"} {
		for job, publish := range map[string]bool{"publishjobs": true, "unpublishjobs": false} {
			routes = append(routes, route{
				method: http.MethodPost, path: "businessservices/odata" + strings.ToLower(version) + "/" + job,
				consumes: []string{mediaXML}, produces: []string{mediaASX},
				handle: s.inTurn(func(c *call) (reply, error) { return s.publish(c, version, publish) }),
			})
		}
	}
	return routes
}

// publish answers 200 to a job that fails, too.
func (s *System) publish(c *call, version string, publish bool) (reply, error) {
	var job struct {
		XMLName xml.Name `xml:"http://www.sap.com/adt/core objectReferences"`
		Binding coreName `xml:"http://www.sap.com/adt/core objectReference"`
	}
	if err := c.decode(&job); err != nil {
		return reply{}, err
	}
	result := func(severity, text string) (reply, error) {
		return c.data("com.sap.adt.StatusMessage", leaf("SEVERITY", severity), leaf("SHORT_TEXT", text), el("LONG_TEXT"))
	}
	o := s.repo.get(bindingKind.name, job.Binding.Name)
	if o == nil || o.parts[mainPart].active == nil {
		return result("ERROR", "Service binding "+job.Binding.Name+" has no active version")
	}
	form := o.form(Active)
	if form.Fields["VERSION"] != version || version == "V2" && !form.hasService(c.query.Get("servicename"), c.query.Get("serviceversion")) {
		return result("ERROR", "Service binding "+o.name+" has no such service for OData "+version)
	}
	changed := *o
	changed.extras.Published = publish
	s.repo.put(&changed)
	s.meter.change()
	return result("OK", "The local service endpoint of "+o.name+" was changed")
}
