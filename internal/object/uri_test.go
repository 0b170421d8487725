package object_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestObjectURIsAndBack(t *testing.T) {
	t.Parallel()
	for path, obj := range map[string]object.Object{
		"programs/programs/zdemo":                           {Type: object.Program, Name: "ZDEMO", Group: ""},
		"programs/programs/z%252f":                          {Type: object.Program, Name: "Z%2F", Group: ""},
		"programs/programs/z%20a%2bb%3f%23":                 {Type: object.Program, Name: "Z A+B?#", Group: ""},
		"programs/includes/%3cicon%3e":                      {Type: object.ProgramInclude, Name: "<ICON>", Group: ""},
		"programs/includes/zcl_a%3d%3dccau":                 {Type: object.ProgramInclude, Name: "ZCL_A==CCAU", Group: ""},
		"oo/classes/%2fdmo%2fcl_flight":                     {Type: object.Class, Name: "/DMO/CL_FLIGHT", Group: ""},
		"oo/classes/zcl_exactly_thirty_characters_":         {Type: object.Class, Name: "ZCL_EXACTLY_THIRTY_CHARACTERS_", Group: ""},
		"oo/classes/includes":                               {Type: object.Class, Name: "INCLUDES", Group: ""},
		"oo/interfaces/zif_a":                               {Type: object.Interface, Name: "ZIF_A", Group: ""},
		"functions/groups/zfg":                              {Type: object.FunctionGroup, Name: "ZFG", Group: ""},
		"functions/groups/%2fabc%2ffg/fmodules/%2fabc%2fgo": {Type: object.FunctionModule, Name: "/ABC/GO", Group: "/ABC/FG"},
		"functions/groups/zfg/includes/lzfg%2401":           {Type: object.GroupInclude, Name: "LZFG$01", Group: "ZFG"},
		"ddic/ddl/sources/zi_a":                             {Type: object.DataDefinition, Name: "ZI_A", Group: ""},
		"acm/dcl/sources/zi_a":                              {Type: object.AccessControl, Name: "ZI_A", Group: ""},
		"ddic/ddlx/sources/zi_a":                            {Type: object.MetadataExtension, Name: "ZI_A", Group: ""},
		"bo/behaviordefinitions/zi_a":                       {Type: object.Behavior, Name: "ZI_A", Group: ""},
		"ddic/srvd/sources/zui_a":                           {Type: object.ServiceDefinition, Name: "ZUI_A", Group: ""},
		"ddic/tables/t000":                                  {Type: object.Table, Name: "T000", Group: ""},
		"ddic/structures/bapiret2":                          {Type: object.Structure, Name: "BAPIRET2", Group: ""},
		"packages/%24tmp":                                   {Type: object.Package, Name: "$TMP", Group: ""},
	} {
		adttest.WantValue(t, obj.URI(), "/sap/bc/adt/"+path)
		adttest.WantValue(t, object.ParseURI("/sap/bc/adt/"+path), object.Location{Part: obj.Main()})
	}
}

func TestParseURI(t *testing.T) {
	t.Parallel()
	const class = "/sap/bc/adt/oo/classes/zcl_a"
	main := adttest.Class("ZCL_A").Main()
	for uri, want := range map[string]object.Location{
		class + "/source/main#start=9,12;end=11,25":   {Part: main, Line: 9, Column: 12, EndLine: 11},
		class + "/source/main?version=active#start=9": {Part: main, Line: 9},
		class + "/includes/testclasses#start=3,0": {Part: object.Part{Object: main.Object,
			Include: object.TestClasses}, Line: 3},
		class + "/includes/main/versions":                                {Part: main},
		class + "/source/main#type=CLAS%2FOM;name=zif_a%7erun;start=2,4": {Part: main, Method: "ZIF_A~RUN", Line: 2, Column: 4},
		class + "/source/main#type=CLAS%2FOSU;name=ZCL_A;start=2,4":      {Part: main},
		class + "/source/main#start=x,y":                                 {Part: main},
		"https://sap.example.com:44300" + class:                          {Part: main},
		"/sap/bc/adt/oo/classes/%2FDMO%2FCL_A":                           {Part: adttest.Class("/DMO/CL_A").Main()},
		"/sap/bc/adt/oo/classes/z%":                                      {Part: adttest.Class("Z%").Main()},
		"/sap/bc/adt/programs/includes/zi/source/main?context=/sap/bc/adt/programs/programs/zp#start=1,0": {
			Part: object.Object{Type: object.ProgramInclude, Name: "ZI"}.Main(), Line: 1,
		},
	} {
		if got := object.ParseURI(uri); got != want {
			t.Errorf("%s:\n got %#v\nwant %#v", uri, got, want)
		}
	}
}

func TestParseURIKeepsThePositionInAnUnknownObject(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"", "./../zcl_a/source/main", "/sap/bc/adt/vit/wb/object_type/devck/object_name/SFUNC",
		"/sap/bc/adt/oo/classes/"} {
		if got := object.ParseURI(path + "#start=4,2"); got.Known() || got.Line != 4 || got.Column != 2 {
			t.Errorf("%q: got %#v", path, got)
		}
	}
}

func TestEveryPartSurvivesItsURI(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split("ABZ019_/$=<>%+ ?#&;,~-Ä", ""), "%2F", "%25", "/INCLUDES/")
	name := func() string {
		var text strings.Builder
		for range 1 + random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 200 {
		for _, typ := range object.Types() {
			part := object.Object{Type: typ, Name: name()}.Main()
			if typ.InGroup() {
				part.Group = name()
			}
			if typ == object.Class {
				part.Include = object.ClassIncludes()[random.IntN(len(object.ClassIncludes()))]
			}
			want := object.Location{Part: part, Line: 1 + random.IntN(9999), Column: random.IntN(255)}
			uri := part.URIAt(want.Line, want.Column)
			if got := object.ParseURI(uri); got != want {
				t.Fatalf("%s:\n got %#v\nwant %#v", uri, got, want)
			}
		}
	}
}
