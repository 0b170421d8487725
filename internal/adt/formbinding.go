package adt

import (
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
)

const uiCategory, webAPICategory = "0", "1"

func readServiceBinding(document *wire.Element) (dictionary.ServiceBinding, error) {
	b := dictionary.ServiceBinding{Description: document.Core("description")}
	if document.Index("binding") < 0 {
		return b, errors.New("it holds no binding")
	}
	binding := document.Child("binding")
	b.Binding = dictionary.Binding{Type: binding.Attribute("type"), Version: binding.Attribute("version"), WebAPI: binding.Attribute("category") == webAPICategory}
	for _, service := range document.All("services") {
		for _, content := range service.All("content") {
			b.Services = append(b.Services, serviceOf(service, content))
		}
	}
	return b, nil
}

func serviceOf(service, content *wire.Element) dictionary.Service {
	return dictionary.Service{Name: service.Attribute("name"), Version: content.Attribute("version"), Definition: content.Child("serviceDefinition").Core("name")}
}

func writeServiceBinding(document *wire.Element, old, b dictionary.ServiceBinding) error {
	switch {
	case b.Binding != old.Binding:
		return fmt.Errorf("it is a binding for %s, and SAP is not known to convert one. Create another binding", old.Binding)
	case slices.Equal(b.Services, old.Services):
		return nil
	case document.Attribute("published") == "true":
		return errors.New("it is published, and changing its services could leave an endpoint behind. Unpublish it first with PublishServiceBinding")
	}
	document.Replace("services", serviceElements(document, b.Services)...)
	return nil
}

// serviceElements groups the versions of each service, and keeps those that the document has.
func serviceElements(document *wire.Element, wanted []dictionary.Service) (services []wire.Element) {
	kept := map[dictionary.Service]wire.Element{}
	for _, service := range document.All("services") {
		for _, content := range service.All("content") {
			kept[serviceOf(service, content)] = *content
		}
	}
	for _, s := range wanted {
		content, exists := kept[s]
		if !exists {
			content = wire.Node(document.Own("content"), named(document.Own("serviceDefinition"), s.Definition).With("adtcore:type", string(object.ServiceDefinition))).
				With(document.Own("version"), s.Version).With(document.Own("releaseState"), "NOT_RELEASED")
		}
		i := slices.IndexFunc(services, func(service wire.Element) bool { return service.Attribute("name") == s.Name })
		if i < 0 {
			i, services = len(services), append(services, wire.Node(document.Own("services")).With(document.Own("name"), s.Name))
		}
		services[i].Children = append(services[i].Children, content)
	}
	return services
}

// bindingElements are the content of a new binding, which cannot be created empty.
func bindingElements(document *wire.Element, b dictionary.ServiceBinding) []wire.Element {
	category := uiCategory
	if b.Binding.WebAPI {
		category = webAPICategory
	}
	binding := wire.Node(document.Own("binding"), named(document.Own("implementation"), "")).
		With(document.Own("type"), b.Binding.Type).With(document.Own("version"), b.Binding.Version).With(document.Own("category"), category)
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
