package documents

import (
	"maps"
	"strings"
	"testing"

	"sap-mcp/internal/recordings"
)

func TestRecordedTechnicalSettings(t *testing.T) {
	t.Parallel()
	body := recordings.Read(t, "dictionary/technical-settings.xml")
	want := Attributes{DataClass: "APPL0", SizeCategory: "0", Buffering: "off", BufferingType: "none", BufferedKeys: "0", Logging: "false"}
	if sheet, err := ParseSheet(body); err != nil || !sheet.Draft || !maps.Equal(sheet.Attributes, want) {
		t.Errorf("got %v, %v", sheet, err)
	}
	changed, err := WithAttributes(body, Attributes{Buffering: "on", BufferingType: "single"})
	for _, part := range []string{"<ts:allowed>X</ts:allowed><ts:type>P</ts:type>", `ts:granularity="2"`, `adtcore:description="`} {
		if err != nil || !strings.Contains(string(changed), part) {
			t.Errorf("%s is missing from %s (%v)", part, changed, err)
		}
	}
}
