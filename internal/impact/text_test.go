package impact

import (
	"testing"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func TestASnippetIsPlacedHoweverSAPCountsItsLine(t *testing.T) {
	class := object.Object{Type: object.Class, Name: "ZCL_A"}.Main()
	text := newText(adt.Source{Part: class, Text: "CLASS zcl_a IMPLEMENTATION.\n\n\nMETHOD run.\n go( ).\n go( ).\n stop( ).\nENDMETHOD.\nENDCLASS.\n"})
	for _, c := range []struct {
		text       string
		sent, want int
	}{{"go( ).", 3, 6}, {"go( ).", 5, 5}, {"stop( ).", 1, 7}, {"go( ).", 1, 0}, {"gone( ).", 2, 0}} {
		if got := text.lineOf(adt.Snippet{Location: object.Location{Part: class, Method: "RUN", Line: c.sent}, Text: c.text}); got != c.want {
			t.Errorf("%q, sent as line %d, is placed at %d, want %d", c.text, c.sent, got, c.want)
		}
	}
}
