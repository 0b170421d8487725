package adt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

func TestPoolPartsAreReadAsSAPSendsThem(t *testing.T) {
	t.Parallel()
	for part, test := range map[object.Include]struct {
		body string
		want TextPool
	}{
		object.Symbols: {"@MaxLength:20\r\n001=No wind\r\n\r\n@MaxLength:12\r\nA01= a=b", TextPool{
			{Kind: Symbol, Key: "001", Text: "No wind", Length: 20}, {Kind: Symbol, Key: "A01", Text: " a=b", Length: 12},
		}},
		object.Selections: {"P_KIND  =Kite kind\r\n\r\nP_NEW   =?...\r\n\r\n@DDICReference\r\nS_DATE  =Date", TextPool{
			{Kind: SelectionText, Key: "P_KIND", Text: "Kite kind"}, {Kind: SelectionText, Key: "P_NEW"},
			{Kind: SelectionText, Key: "S_DATE", Text: "Date", FromDictionary: true},
		}},
		object.Headings: {"listHeader=Kites\r\n\r\ncolumnHeader_1=Id\r\ncolumnHeader_2=\r\ncolumnHeader_3=\r\ncolumnHeader_4=", TextPool{
			{Kind: ListHeading, Text: "Kites"}, {Kind: ColumnHeading, Key: "001", Text: "Id"},
		}},
	} {
		for _, end := range []string{"", "\r\n"} {
			if got, err := ParsePoolPart(part, test.body+end); err != nil || !slices.Equal(got, test.want) {
				t.Errorf("%s: %v, %v", part, got, err)
			}
		}
		if got, want := test.want.Format(part), strings.Replace(wire.WithLF(test.body), "P_NEW   =?...\n\n", "", 1); got != want {
			t.Errorf("%s are written as %q, want %q", part, got, want)
		}
	}
}

func TestAnUnknownLineOfAPoolIsAnError(t *testing.T) {
	t.Parallel()
	for _, part := range object.Program.PoolParts() {
		for _, body := range []string{"@Other:1\n001=A", "<?xml version=\"1.0\"?><a/>", "001", "columnHeader_5=A", "@MaxLength:many"} {
			if pool, err := ParsePoolPart(part, body); err == nil {
				t.Errorf("%q is read as %s %v", body, part, pool)
			}
		}
	}
}

func TestEveryAcceptedTextSurvivesTheWire(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 4))
	pieces := []string{"a", " ", "=", "@MaxLength:3", "?...", "ü", "語", "\n", "\r", "\t", "@DDICReference"}
	for range 500 {
		var pool TextPool
		for range 12 {
			text := PoolText{Kind: textKinds[random.IntN(len(textKinds))].kind, Key: fmt.Sprintf("%03d", random.IntN(6)), FromDictionary: random.IntN(6) == 0}
			for range random.IntN(4) {
				text.Text += pieces[random.IntN(len(pieces))]
			}
			if text.Kind == ListHeading {
				text.Key = ""
			}
			if text.Check(object.Program) == nil {
				pool = pool.With(text)
			}
		}
		for _, part := range object.Program.PoolParts() {
			if read, err := ParsePoolPart(part, pool.Format(part)); err != nil || len(read.Changes(pool.Part(part))) > 0 {
				t.Fatalf("%+v came back as %+v, %v", pool.Part(part), read, err)
			}
		}
	}
}
