package adt

import (
	"fmt"
	"regexp"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/object"
)

var (
	serviceExtension  = regexp.MustCompile(`(?i)^extend service ([\w/]+)`)
	behaviorExtension = regexp.MustCompile(`(?i)^extension\b( using interface\b)?(?:.*?\bextend behavior for ([\w/]+))?`)
)

// Extended names what the source of a service or behavior definition extends, and is empty for
// any other source. SAP has to be told at the creation, and does not take it from the source.
func Extended(t object.Type, source string) (string, error) {
	switch t {
	case object.ServiceDefinition:
		if match := serviceExtension.FindStringSubmatch(abap.Condensed(source)); match != nil {
			return strings.ToUpper(match[1]), nil
		}
	case object.Behavior:
		match := behaviorExtension.FindStringSubmatch(abap.Condensed(source))
		if match == nil {
			break
		}
		if match[1] != "" || match[2] == "" {
			return "", fmt.Errorf("the source does not name the behavior definition that it extends, so create the empty %s extension in Eclipse first", t.Label())
		}
		return strings.ToUpper(match[2]), nil
	}
	return "", nil
}
