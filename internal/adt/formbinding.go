package adt

import (
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
)

const uiCategory, webAPICategory = "0", "1"

func readServiceBinding(document *element) (dictionary.ServiceBinding, error) {
	b := dictionary.ServiceBinding{Description: document.core("description")}
	if document.index("binding") < 0 {
		return b, errors.New("it holds no binding")
	}
	binding := document.child("binding")
	b.Binding = dictionary.Binding{Type: binding.attribute("type"), Version: binding.attribute("version"), WebAPI: binding.attribute("category") == webAPICategory}
	for _, service := range document.all("services") {
		for _, content := range service.all("content") {
			b.Services = append(b.Services, serviceOf(service, content))
		}
	}
	return b, nil
}

func serviceOf(service, content *element) dictionary.Service {
	return dictionary.Service{Name: service.attribute("name"), Version: content.attribute("version"), Definition: content.child("serviceDefinition").core("name")}
}

func writeServiceBinding(document *element, old, b dictionary.ServiceBinding) error {
	switch {
	case b.Binding != old.Binding:
		return fmt.Errorf("it is a binding for %s, and SAP is not known to convert one. Create another binding", old.Binding)
	case slices.Equal(b.Services, old.Services):
		return nil
	case document.attribute("published") == "true":
		return errors.New("it is published, and changing its services could leave an endpoint behind. Unpublish it first with PublishServiceBinding")
	}
	document.replace("services", serviceElements(document, b.Services)...)
	return nil
}

// serviceElements groups the versions of each service, and keeps those that the document has.
func serviceElements(document *element, wanted []dictionary.Service) (services []element) {
	kept := map[dictionary.Service]element{}
	for _, service := range document.all("services") {
		for _, content := range service.all("content") {
			kept[serviceOf(service, content)] = *content
		}
	}
	for _, s := range wanted {
		content, exists := kept[s]
		if !exists {
			content = node(document.own("content"), named(document.own("serviceDefinition"), s.Definition).with("adtcore:type", string(object.ServiceDefinition))).
				with(document.own("version"), s.Version).with(document.own("releaseState"), "NOT_RELEASED")
		}
		i := slices.IndexFunc(services, func(service element) bool { return service.attribute("name") == s.Name })
		if i < 0 {
			i, services = len(services), append(services, node(document.own("services")).with(document.own("name"), s.Name))
		}
		services[i].Children = append(services[i].Children, content)
	}
	return services
}

// bindingElements are the content of a new binding, which cannot be created empty.
func bindingElements(document *element, b dictionary.ServiceBinding) []element {
	category := uiCategory
	if b.Binding.WebAPI {
		category = webAPICategory
	}
	binding := node(document.own("binding"), named(document.own("implementation"), "")).
		with(document.own("type"), b.Binding.Type).with(document.own("version"), b.Binding.Version).with(document.own("category"), category)
	return append(serviceElements(document, b.Services), binding)
}

// validateBinding refuses a new binding that lacks its content, or is of a kind whose document is unknown.
func validateBinding(b dictionary.ServiceBinding) error {
	if len(b.Services) == 0 {
		return fmt.Errorf("a service binding cannot be empty. WriteSource creates one from a text such as:\n%s", dictionary.Example("SRVB"))
	}
	return requireOData(b.Binding)
}

func requireOData(b dictionary.Binding) error {
	if b.Type != "ODATA" || b.Version != "V2" && b.Version != "V4" {
		return fmt.Errorf("only bindings for ODATA V2 and V4 can be created and published here, not for %s %s", b.Type, b.Version)
	}
	return nil
}
