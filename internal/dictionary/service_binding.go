package dictionary

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ServiceBinding is a SRVB. Whether it is published is a state of the system, and no part of it.
type ServiceBinding struct {
	Description string
	Binding     Binding
	Services    []Service
}

// Binding is the protocol by which services are offered.
type Binding struct {
	Type, Version string // such as ODATA and V4
	WebAPI        bool   // rather than for a UI
}

// Service is one version of a service.
type Service struct {
	Name, Version string
	Definition    string // the SRVD
}

func (b Binding) String() string {
	if b.WebAPI {
		return b.Type + " " + b.Version + " API"
	}
	return b.Type + " " + b.Version + " UI"
}

// ParseServiceBinding reads the text of a service binding.
func ParseServiceBinding(text string) (ServiceBinding, error) {
	var b ServiceBinding
	err := parse(text, b.fields())
	return b, err
}

// Format implements Definition.
func (b ServiceBinding) Format() string { return format(b.fields()) }

// Title implements Definition.
func (b ServiceBinding) Title() string { return b.Description }

func (b *ServiceBinding) fields() []field {
	return []field{
		description(&b.Description),
		single("binding", b.Binding.String, b.Binding.read).needed(),
		{key: "service", required: true, repeats: true, hasArgument: true, show: b.showServices, read: b.readService},
	}
}

var (
	bindingPattern = regexp.MustCompile(`^(\w+) +(\w+) +(UI|API)$`)
	servicePattern = regexp.MustCompile(`^(\S+) +(\d{4})$`)
)

func (b *Binding) read(value string) error {
	match := bindingPattern.FindStringSubmatch(strings.ToUpper(value))
	if match == nil {
		return fmt.Errorf(`%.40q is not a binding such as "ODATA V4 UI" or "ODATA V2 API"`, value)
	}
	*b = Binding{Type: match[1], Version: match[2], WebAPI: match[3] == "API"}
	return nil
}

func (b *ServiceBinding) showServices() (lines []string) {
	for _, s := range b.Services {
		lines = append(lines, " "+s.Name+" "+s.Version+": "+s.Definition)
	}
	return lines
}

func (b *ServiceBinding) readService(head, definition string) (err error) {
	const maxServiceName, maxServices = 40, 999
	match := servicePattern.FindStringSubmatch(head)
	if match == nil {
		return errors.New(`a service reads "service NAME 0001: SERVICE_DEFINITION"`)
	}
	s := Service{Version: match[2]}
	if s.Name, err = parseName(match[1], maxServiceName); err != nil {
		return err
	}
	switch {
	case len(b.Services) == maxServices:
		return fmt.Errorf("a binding has at most %d services", maxServices)
	case slices.ContainsFunc(b.Services, func(other Service) bool { return other.Name == s.Name && other.Version == s.Version }):
		return fmt.Errorf("service %s %s is given twice", s.Name, s.Version)
	}
	s.Definition, err = parseName(definition, maxName)
	b.Services = append(b.Services, s)
	return err
}
