package adt

import (
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestReadingParsersRefuseACutReply(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		parse func([]byte) error
		whole string // the recording of that name, if empty
	}{
		"checks/error.xml":                      {parse: func(b []byte) error { return adttest.OnlyError(parseCheckReports(b)) }},
		"data-preview/t000.xml":                 {parse: func(b []byte) error { return adttest.OnlyError(parseRows(b)) }},
		"discovery/basis-740.xml":               {parse: func(b []byte) error { return adttest.OnlyError(parseDiscovery(b)) }},
		"elementinfo/method.xml":                {parse: func(b []byte) error { return adttest.OnlyError(parseElement(b)) }},
		"nodestructure/package-subpackages.xml": {parse: func(b []byte) error { return adttest.OnlyError(parseNodeTree(b)) }},
		"objects/class-750.xml":                 {parse: func(b []byte) error { return adttest.OnlyError(parseMetadata(b)) }},
		"objects/class-structure-758.xml":       {parse: func(b []byte) error { return adttest.OnlyError(parseOutline(b)) }},
		"search/quick-search-t000.xml":          {parse: func(b []byte) error { return adttest.OnlyError(parseEntries(b)) }},
		"where-used/class-references.xml":       {parse: func(b []byte) error { return adttest.OnlyError(parseUsages(b, object.Object{})) }},
		"snippets":                              {func(b []byte) error { return adttest.OnlyError(parseSnippets(b)) }, cannedSnippets},
		"components":                            {func(b []byte) error { return adttest.OnlyError(parseTitles(b)) }, cannedComponents},
		"identity":                              {func(b []byte) error { return adttest.OnlyError(parseIdentity(b)) }, cannedIdentity},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.whole == "" {
				c.whole = adttest.Recording(t, name).Body
			}
			whole := []byte(strings.TrimSpace(c.whole))
			if err := c.parse(whole); err != nil {
				t.Fatal(err)
			}
			for length := len(whole) - 1; length > 0; length -= 1 + len(whole)/100 {
				if c.parse(whole[:length]) == nil {
					t.Fatalf("the first %d of %d bytes were accepted", length, len(whole))
				}
			}
		})
	}
}

// The scope of a where-used search shares namespace and children with its result.
func TestARecordedScopeIsNoWhereUsedList(t *testing.T) {
	t.Parallel()
	if got, err := parseUsages([]byte(adttest.Recording(t, "where-used/scope.xml").Body), object.Object{}); err == nil {
		t.Errorf("got %+v", got)
	}
}
