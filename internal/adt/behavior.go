package adt

import (
	"errors"
	"regexp"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt/wire"
)

var behaviorExtension = regexp.MustCompile(`(?i)^extension\b( using interface\b)?(?:.*?\bextend behavior for ([\w/]+))?`)

// extendedBehavior names what the source of a behavior definition extends, if it is an extension.
func extendedBehavior(source string) (string, error) {
	match := behaviorExtension.FindStringSubmatch(abap.Condensed(source))
	switch {
	case match == nil:
		return "", nil
	case match[1] != "" || match[2] == "":
		return "", errors.New("the source does not name the behavior definition that it extends, " +
			"so create the empty BDEF extension in Eclipse first")
	default:
		return strings.ToUpper(match[2]), nil
	}
}

// behaviorTemplate tells SAP of an extension, which it does not take from the source. After the package, SAP ignores it.
func behaviorTemplate(source string) []wire.Element {
	base, _ := extendedBehavior(source) // Validate has reported the error
	if base == "" {
		return nil
	}
	return []wire.Element{wire.Node("adtcore:adtTemplate", wire.Leaf("adtcore:adtProperty", base).With("adtcore:key", "base_bdef"))}
}
