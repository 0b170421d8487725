package documents

import (
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
)

const uiCategory, webAPICategory = "0", "1"

func readServiceBinding(document element) (dictionary.ServiceBinding, error) {
	b := dictionary.ServiceBinding{Description: document.core("description")}
	if !document.has("binding") {
		return b, errors.New("it holds no binding")
	}
	binding := document.child("binding")
	b.Binding = dictionary.Binding{
		Type: binding.attribute("type"), Version: binding.attribute("version"), WebAPI: binding.attribute("category") == webAPICategory,
	}
	for _, service := range document.all("services") {
		for _, content := range service.all("content") {
			b.Services = append(b.Services, serviceOf(service, content))
		}
	}
	return b, nil
}

func serviceOf(service, content element) dictionary.Service {
	return dictionary.Service{
		Name: service.attribute("name"), Version: content.attribute("version"), Definition: content.child("serviceDefinition").core("name"),
	}
}

func writeServiceBinding(document element, old, b dictionary.ServiceBinding) error {
	switch {
	case b.Binding != old.Binding:
		return fmt.Errorf("it is a binding for %s, and SAP is not known to convert one. Create another binding", old.Binding)
	case slices.Equal(b.Services, old.Services):
		return nil
	case document.attribute("published") == "true":
		return errors.New("it is published, and changing its services could leave an endpoint behind. " +
			"Unpublish it first with PublishServiceBinding")
	}
	document.replace("services", serviceElements(document, b.Services)...)
	return nil
}

// serviceElements groups the versions of each service, and keeps those that the document has.
func serviceElements(document element, wanted []dictionary.Service) (services []element) {
	kept := map[dictionary.Service]element{}
	for _, service := range document.all("services") {
		for _, content := range service.all("content") {
			kept[serviceOf(service, content)] = content
		}
	}
	for _, s := range wanted {
		content, exists := kept[s]
		if !exists {
			content = document.create("content").set("version", s.Version).set("releaseState", "NOT_RELEASED")
			content.child("serviceDefinition").setCore("name", s.Definition).setCore("type", string(object.ServiceDefinition))
		}
		i := slices.IndexFunc(services, func(service element) bool { return service.attribute("name") == s.Name })
		if i < 0 {
			i, services = len(services), append(services, document.create("services").set("name", s.Name))
		}
		services[i].AddChild(content.Copy())
	}
	return services
}

// WithBinding completes the document of a new binding, which cannot be created empty.
func WithBinding(body []byte, b dictionary.ServiceBinding) ([]byte, error) {
	document, err := parseTree(body)
	if err != nil {
		return nil, err
	}
	category := uiCategory
	if b.Binding.WebAPI {
		category = webAPICategory
	}
	document.replace("services", serviceElements(document, b.Services)...)
	binding := document.child("binding").set("type", b.Binding.Type).set("version", b.Binding.Version).set("category", category)
	binding.child("implementation").setCore("name", "")
	return document.bytes(), nil
}

// ValidateBinding refuses a new binding that lacks its content, or is of a kind whose document is unknown.
func ValidateBinding(b dictionary.ServiceBinding) error {
	if len(b.Services) == 0 {
		return fmt.Errorf("a service binding cannot be empty. WriteSource creates one from a text such as:\n%s", dictionary.Example("SRVB"))
	}
	return RequireOData(b.Binding)
}

// RequireOData refuses the kinds of binding whose document and jobs are unknown.
func RequireOData(b dictionary.Binding) error {
	if b.Type != "ODATA" || b.Version != "V2" && b.Version != "V4" {
		return fmt.Errorf("only bindings for ODATA V2 and V4 can be created and published here, not for %s %s", b.Type, b.Version)
	}
	return nil
}
