package abapgit

import (
	"regexp"

	"sap-mcp/internal/abap"
)

// cdsSourceTypes are the values of SAP's domain DDDDLSRCTYPE, by how a definition begins. The first match counts.
var cdsSourceTypes = []struct {
	code  string
	start *regexp.Regexp
}{
	{"X", definitionStart(`extend (view|custom|abstract) entity`)},
	{"E", definitionStart(`extend view`)},
	{"P", definitionStart(`(transient )?view [^{]* as projection on`)},
	{"W", definitionStart(`view entity`)},
	{"V", definitionStart(`view`)},
	{"F", definitionStart(`table function`)},
	{"T", definitionStart(`table entity`)},
	{"A", definitionStart(`abstract entity`)},
	{"Q", definitionStart(`custom entity`)},
	{"H", definitionStart(`hierarchy`)},
	{"O", definitionStart(`external entity`)},
}

func definitionStart(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(define )?(root )?` + words + `\b`)
}

// cdsSourceType is empty for a source that is of no known type.
func cdsSourceType(source string) string {
	condensed := abap.Condensed(source)
	for _, t := range cdsSourceTypes {
		if t.start.MatchString(condensed) {
			return t.code
		}
	}
	return ""
}

var serviceExtension = definitionStart(`extend service`)

// serviceSourceType tells an extension from a definition.
func serviceSourceType(source string) string {
	if serviceExtension.MatchString(abap.Condensed(source)) {
		return "X"
	}
	return "S"
}
