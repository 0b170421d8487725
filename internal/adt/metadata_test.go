package adt

import (
	"testing"
	"time"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestMetadataReadsRecordings(t *testing.T) {
	t.Parallel()
	active := func(include object.Include, by, at string) PartState {
		changedAt, err := time.Parse(time.DateTime, at)
		if err != nil {
			t.Fatal(err)
		}
		return PartState{Include: include, Version: object.Active, ChangedBy: by, ChangedAt: changedAt}
	}
	for name, want := range map[string]Metadata{
		"objects/class-750.xml": {
			Object: adttest.Class("CL_ABAP_TYPEDESCR"), Description: "Runtime Type Services", Package: "SABP_RTTI", MasterLanguage: "DE",
			Abstract: true, FixedPoint: "true", State: active(object.Main, "SAP", "2015-05-18 12:50:26"),
			ETags:    map[object.Include]string{object.LocalTypes: "201210221352220011", object.Main: "20150518125026001000121"},
			Includes: []PartState{active(object.LocalTypes, "SAP", "2012-10-22 13:52:22"), active(object.Main, "SAP", "2015-05-18 12:50:26")},
		},
		"objects/class-758.xml": {
			Object: adttest.Class("CL_ABAP_TYPEDESCR"), Description: "Runtime Type Services", Package: "SABP_RTTI", MasterLanguage: "EN",
			Abstract: true, FixedPoint: "true", State: active(object.Main, "SAP", "2020-03-16 13:39:49"),
			ETags: map[object.Include]string{
				object.Definitions: "201911111740310011", object.Implementations: "201911111740310011", object.Macros: "201911111740310011", object.Main: "20200316133949001000121",
			},
			Includes: []PartState{
				active(object.Definitions, "SAP", "2019-11-11 17:40:31"), active(object.Implementations, "SAP", "2019-11-11 17:40:31"),
				active(object.Macros, "SAP", "2019-11-11 17:40:31"), active(object.Main, "SAP", "2020-03-16 13:39:49"),
			},
		},
		"objects/function-group-750.xml": {
			Object: object.Object{Type: object.FunctionGroup, Name: "SUNI"}, Description: "Function Library program interface",
			Package: "SFUNC", MasterLanguage: "DE", FixedPoint: "true", State: active(object.Main, "SAP", "2015-02-13 18:44:43"),
		},
		"objects/function-group-758.xml": {
			Object: object.Object{Type: object.FunctionGroup, Name: "SUNI"}, Description: "Function Library program interface",
			Package: "SFUNC", MasterLanguage: "DE", FixedPoint: "true", State: active(object.Main, "SAP", "2023-08-01 16:34:45"),
		},
		// Its subpackages and use accesses hold package references too.
		"objects/package-with-subpackages.xml": {
			Object: object.Object{Type: object.Package, Name: "/DMO/FLIGHT"}, Description: "Flight Reference Scenario", Package: "/DMO/FLIGHT",
			MasterLanguage: "EN", State: active(object.Main, "DEVELOPER", "2024-07-10 00:00:00"), SoftwareComponent: "HOME",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := parseMetadata([]byte(adttest.Recording(t, name).Body))
			adttest.WantRead(t, got, err, want)
			adttest.WantValue(t, len(got.Drafts()), 0)
		})
	}
}

func TestMetadataOfAModuleNamesGroupAndPackage(t *testing.T) {
	t.Parallel()
	module := object.Object{Type: object.FunctionModule, Name: "Z_F", Group: "ZFG"}
	got, err := newCannedSystem(t, adttest.XML(`<abapFunctionModule xmlns:c="http://www.sap.com/adt/core" c:name="Z_F" c:type="FUGR/FF"
		c:version="inactive" c:changedBy="ANNA"><c:containerRef c:name="ZFG" c:packageName="$tmp"/></abapFunctionModule>`)).Metadata(t.Context(), module)
	draft := PartState{Include: object.Main, Version: object.Inactive, ChangedBy: "ANNA"}
	adttest.WantRead(t, got, err, Metadata{Object: module, Package: "$TMP", State: draft})
	adttest.WantValue(t, got.Drafts(), []PartState{draft})
}

func TestDraftsOfAClassAreItsInactiveIncludes(t *testing.T) {
	t.Parallel()
	got, err := parseMetadata([]byte(`<abapClass xmlns:c="http://www.sap.com/adt/core" c:name="ZCL_A" c:type="CLAS/OC" c:version="inactive">
		<include includeType="main" c:version="active"/><include includeType="testclasses" c:version="inactive" c:changedBy="ANNA"/></abapClass>`))
	adttest.WantRead(t, got.Drafts(), err, []PartState{{Include: object.TestClasses, Version: object.Inactive, ChangedBy: "ANNA"}})
}
