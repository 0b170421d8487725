package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestUsagesReadsRecording(t *testing.T) {
	t.Parallel()
	body := []byte(adttest.Recording(t, "where-used/class-references.xml").Body)
	direct := []Usage{{
		Location: object.Location{Part: object.Object{Type: object.Program, Name: "Z_ADTPY_NAV"}.Main()}, Package: "$TMP",
		Identifier: `ABAPFullName;Z_ADTPY_NAV;Z_ADTPY_NAV;\TY:ZCL_ADTPY_NAV`,
	}}
	got, err := parseUsages(body, adttest.Class("ZCL_ADTPY_NAV"))
	adttest.WantRead(t, got, err, Usages{Direct: direct})

	// The method ADD and the public section count only if they are not the target's own.
	got, err = parseUsages(body, adttest.Class("ZCL_OTHER"))
	adttest.WantRead(t, got, err, Usages{Direct: direct, Indirect: 2})
}

func TestUsagesNameTheOwnerOfEachRow(t *testing.T) {
	t.Parallel()
	got, err := parseUsages([]byte(`<usageReferenceResult xmlns:c="http://www.sap.com/adt/core"><referencedObjects>
		<referencedObject uri="/sap/bc/adt/oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=RUN" usageInformation="gradeDirect,includeProductive"/>
		<referencedObject uri="/sap/bc/adt/oo/classes/zcl_a/includes/testclasses" usageInformation="gradeDirect,includeTest"/>
		<referencedObject uri="/other/1" parentUri="/sap/bc/adt/oo/classes/zcl_b" usageInformation="gradeDirect"><adtObject c:name="Label"/></referencedObject>
		<referencedObject uri="/other/2/part" parentUri="/other/2" usageInformation="gradeDirect"><adtObject c:name="Label"/></referencedObject>
		<referencedObject uri="/other/2"><adtObject c:name="ZENH" c:type="ENHO/XH"/></referencedObject>
		<referencedObject uri="/other/3" parentUri="/sap/bc/adt/packages/zpkg" usageInformation="gradeDirect"><adtObject c:name="ZUNTYPED"/></referencedObject>
		<referencedObject uri="/sap/bc/adt/functions/groups/zfg/fmodules/z_own" usageInformation="gradeComponent"/>
		<referencedObject uri="/sap/bc/adt/functions/groups/zother/fmodules/z_f" usageInformation="gradeComponent"/>
		<referencedObject uri="/sap/bc/adt/ddic/structures/zrow" isResult="true"/>
		</referencedObjects></usageReferenceResult>`), object.Object{Type: object.FunctionGroup, Name: "ZFG"})
	adttest.WantRead(t, got, err, Usages{Indirect: 1, Direct: []Usage{
		{Location: object.Location{Part: adttest.Class("ZCL_A").Main(), Method: "RUN"}},
		{Location: object.Location{Part: object.Part{Object: adttest.Class("ZCL_A"), Include: object.TestClasses}}, InTest: true},
		{Location: object.Location{Part: adttest.Class("ZCL_B").Main()}},
		{Location: object.Location{Part: object.Object{Type: "ENHO/XH", Name: "ZENH"}.Main()}},
		{Location: object.Location{Part: object.Object{Name: "ZUNTYPED"}.Main()}},
		{Location: object.Location{Part: object.Object{Type: object.Structure, Name: "ZROW"}.Main()}},
	}})
}

func TestAnUnusedObjectHasNoUsages(t *testing.T) {
	t.Parallel()
	got, err := parseUsages([]byte(`<usageReferenceResult numberOfResults="0"><referencedObjects/></usageReferenceResult>`), adttest.Class("ZCL_A"))
	adttest.WantRead(t, got, err, Usages{})
}

const cannedSnippets = `<u:usageSnippetResult xmlns:u="http://www.sap.com/adt/ris/usageReferences"><u:codeSnippetObjects><u:codeSnippetObject>
	<objectIdentifier>ABAPFullName;A;\TY:B</objectIdentifier><u:codeSnippets>
	<u:codeSnippet uri="/sap/bc/adt/oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=RUN;start=2,10"><content>  b=&gt;go( ).</content></u:codeSnippet>
	<u:codeSnippet uri="/sap/bc/adt/oo/classes/zcl_a/includes/macros#start=7,0"><content>NEW b( ).</content></u:codeSnippet>
	</u:codeSnippets></u:codeSnippetObject></u:codeSnippetObjects></u:usageSnippetResult>`

func TestSnippetsAreKeyedByIdentifier(t *testing.T) {
	t.Parallel()
	got, err := parseSnippets([]byte(cannedSnippets))
	adttest.WantRead(t, got, err, map[string][]Snippet{`ABAPFullName;A;\TY:B`: {
		{Location: object.Location{Part: adttest.Class("ZCL_A").Main(), Method: "RUN", Line: 2, Column: 10}, Text: "b=>go( )."},
		{Location: object.Location{Part: object.Part{Object: adttest.Class("ZCL_A"), Include: object.Macros}, Line: 7}, Text: "NEW b( )."},
	}})
}
