package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestSearchReadsRecording(t *testing.T) {
	t.Parallel()
	got, err := parseSearch([]byte(adttest.Recording(t, "search/quick-search-t000.xml").Body))
	adttest.WantRead(t, got, err, []Entry{ // each description is that of another row
		{Object: object.Object{Type: object.Structure, Name: "T000_0001"}, Package: "STRM_DB"},
		{Object: object.Object{Type: object.Structure, Name: "T000_0002"}, Package: "STRM_DB"},
		{Object: object.Object{Type: object.Table, Name: "T000"}, Package: "STRM_T000"},
	})
}

func TestSearchHitsNameTheirObject(t *testing.T) {
	t.Parallel()
	for attributes, want := range map[string]object.Object{
		`c:uri="/sap/bc/adt/ddic/structures/ztab" c:type="TABL/DT" c:name="ZTAB (Database Table)"`:              {Type: object.Table, Name: "ZTAB", Group: ""},
		`c:uri="/sap/bc/adt/functions/groups/%2fabc%2ffg/fmodules/%2fabc%2ff" c:type="FUGR/FF" c:name="/ABC/F"`: {Type: object.FunctionModule, Name: "/ABC/F", Group: "/ABC/FG"},
		`c:uri="/sap/bc/adt/programs/includes/zshared" c:type="FUGR/I" c:name="ZSHARED"`:                        {Type: object.ProgramInclude, Name: "ZSHARED", Group: ""},
		`c:uri="/sap/bc/adt/programs/programs/zmain" c:name="zmain"`:                                            {Type: object.Program, Name: "ZMAIN", Group: ""},
		`c:uri="/sap/bc/adt/vit/wb/object_type/trant/object_name/SE80" c:type="TRAN/T" c:name="SE80"`:           {Type: "TRAN/T", Name: "SE80", Group: ""},
	} {
		got, err := parseEntries([]byte(`<c:objectReferences xmlns:c="http://www.sap.com/adt/core"><c:objectReference ` + attributes + `/></c:objectReferences>`))
		adttest.WantRead(t, got, err, []Entry{{Object: want}})
	}
}

func TestSearchWithoutHitsIsEmpty(t *testing.T) {
	t.Parallel()
	got, err := parseEntries([]byte(`<c:objectReferences xmlns:c="http://www.sap.com/adt/core"/>`))
	adttest.WantRead(t, len(got), err, 0)
}
