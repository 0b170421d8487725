package icf_test

import (
	"testing"

	"sap-mcp/internal/icf"
)

func TestForbiddenCharactersComeThroughAsTheyAre(t *testing.T) {
	t.Parallel()
	type document struct {
		Attribute string `xml:"a,attr"`
		Text      string `xml:",chardata"`
	}
	for sent, want := range map[string]string{
		"a\x0fb\x00": "a\x0fb\x00", "&#15;&#x1F;&#x0;": "\x0f\x1f\x00", "\uFFFE&#xFFFF;": "\uFFFE\uFFFF",
		"ü\xed\xa0\x80\uFFFD":  "ü\xed\xa0\x80\uFFFD",
		"&amp;#15; &#65;&#xA;": "&#15; A\n", "\uFDD0\u010F&#xFDD0;\uFDD0": "\uFDD0\u010F\uFDD0\uFDD0",
	} {
		var got document
		must(t, icf.UnmarshalXML([]byte(`<d a="`+sent+`">`+sent+`</d>`), &got))
		equal(t, "document", got, document{want, want})
	}
	var got document
	must(t, icf.UnmarshalXML([]byte("<d><![CDATA[<&#15;\x0f]]>&#15;</d>"), &got))
	equal(t, "text", got.Text, "<&#15;\x0f\x0f")
}
