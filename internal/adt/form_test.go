package adt

import (
	"reflect"
	"strings"
	"testing"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// formShapes follow the documents that SAP sends, with {root} for the attributes and links that all have.
var formShapes = map[object.Type]struct{ document, want string }{
	object.Domain: {`<doma:domain xmlns:doma="http://www.sap.com/dictionary/domain" {root}<doma:content>
		<doma:typeInformation><doma:datatype>CHAR</doma:datatype><doma:length>000004</doma:length><doma:decimals>000000</doma:decimals></doma:typeInformation>
		<doma:outputInformation><doma:length>000004</doma:length><doma:style>00</doma:style><doma:conversionExit/><doma:signExists>false</doma:signExists>
		<doma:lowercase>false</doma:lowercase><doma:ampmFormat>false</doma:ampmFormat></doma:outputInformation>
		<doma:valueInformation><doma:valueTableRef adtcore:type="TABL/DT" adtcore:name="ZDOCKS"/><doma:appendExists>false</doma:appendExists>
		<doma:fixValues/></doma:valueInformation></doma:content></doma:domain>`,
		"type: abap.char(4)\nvalue_table: ZDOCKS\n"},
	object.DataElement: {`<blue:wbobj xmlns:blue="http://www.sap.com/wbobj/dictionary/dtel" {root}<dtel:dataElement xmlns:dtel="http://www.sap.com/adt/dictionary/dataelements">
		<dtel:typeKind>domain</dtel:typeKind><dtel:typeName>ZDOCK</dtel:typeName>
		<dtel:dataType>CHAR</dtel:dataType><dtel:dataTypeLength>000004</dtel:dataTypeLength><dtel:dataTypeDecimals>000000</dtel:dataTypeDecimals>
		<dtel:shortFieldLabel>Dock</dtel:shortFieldLabel><dtel:shortFieldLength>10</dtel:shortFieldLength><dtel:shortFieldMaxLength>10</dtel:shortFieldMaxLength>
		<dtel:mediumFieldLabel>Dock door</dtel:mediumFieldLabel><dtel:mediumFieldLength>15</dtel:mediumFieldLength><dtel:mediumFieldMaxLength>20</dtel:mediumFieldMaxLength>
		<dtel:longFieldLabel/><dtel:longFieldLength>40</dtel:longFieldLength><dtel:longFieldMaxLength>40</dtel:longFieldMaxLength>
		<dtel:headingFieldLabel>Dk</dtel:headingFieldLabel><dtel:headingFieldLength>04</dtel:headingFieldLength><dtel:headingFieldMaxLength>55</dtel:headingFieldMaxLength>
		<dtel:searchHelp/><dtel:searchHelpParameter/><dtel:setGetParameter/><dtel:defaultComponentName>DOCK</dtel:defaultComponentName>
		<dtel:deactivateInputHistory>false</dtel:deactivateInputHistory><dtel:changeDocument>false</dtel:changeDocument>
		<dtel:leftToRightDirection>false</dtel:leftToRightDirection><dtel:deactivateBIDIFiltering>true</dtel:deactivateBIDIFiltering></dtel:dataElement></blue:wbobj>`,
		"type: domain ZDOCK\nshort: Dock\nmedium(15): Dock door\n"},
	object.TableType: {`<ttyp:tableType xmlns:ttyp="http://www.sap.com/dictionary/tabletype" {root}<ttyp:rowType><ttyp:typeKind>predefinedAbapType</ttyp:typeKind><ttyp:typeName/>
		<ttyp:builtInType><ttyp:dataType>STRING</ttyp:dataType><ttyp:length>000000</ttyp:length><ttyp:decimals>000000</ttyp:decimals></ttyp:builtInType><ttyp:rangeType/></ttyp:rowType>
		<ttyp:initialRowCount>00000</ttyp:initialRowCount><ttyp:accessType>standard</ttyp:accessType>
		<ttyp:primaryKey ttyp:isVisible="true" ttyp:isEditable="true"><ttyp:definition>standard</ttyp:definition><ttyp:kind>nonUnique</ttyp:kind>
		<ttyp:components ttyp:isVisible="false"/><ttyp:alias/></ttyp:primaryKey>
		<ttyp:secondaryKeys ttyp:isVisible="true" ttyp:isEditable="true"><ttyp:allowed>notSpecified</ttyp:allowed></ttyp:secondaryKeys></ttyp:tableType>`,
		"row: abap.string\naccess: standard\nkey: non-unique standard\n"},
	object.MessageClass: {`<mc:messageClass xmlns:mc="http://www.sap.com/adt/MessageClass" {root}
		<mc:messages mc:msgno="000" mc:selfexplainatory="true" mc:documented="false" adtcore:name=""/>
		<mc:messages mc:msgno="001" mc:msgtext="Dock &amp;1 is closed" mc:selfexplainatory="false" mc:documented="true" adtcore:name=""/></mc:messageClass>`,
		"000:\n001 (long text): Dock &1 is closed\n"},
	object.ServiceBinding: {`<srvb:serviceBinding xmlns:srvb="http://www.sap.com/adt/ddic/ServiceBindings" srvb:published="false" srvb:contract="C1" {root}
		<srvb:services srvb:name="ZUI_DOCK_O4"><srvb:content srvb:version="0001" srvb:releaseState="NOT_RELEASED">
		<srvb:serviceDefinition adtcore:type="SRVD/SRV" adtcore:name="ZUI_DOCK"/></srvb:content></srvb:services>
		<srvb:binding srvb:type="ODATA" srvb:version="V4" srvb:category="0"><srvb:implementation adtcore:name=""/></srvb:binding></srvb:serviceBinding>`,
		"binding: ODATA V4 UI\nservice ZUI_DOCK_O4 0001: ZUI_DOCK\n"},
}

const formRoot = `xmlns:adtcore="http://www.sap.com/adt/core" adtcore:name="ZDOCK" adtcore:description="Docks" adtcore:version="active"
	adtcore:language="EN" adtcore:masterLanguage="EN" adtcore:masterSystem="DEV" adtcore:abapLanguageVersion="standard">
	<atom:link xmlns:atom="http://www.w3.org/2005/Atom" href="versions" rel="http://www.sap.com/adt/relations/versions"/>
	<adtcore:packageRef adtcore:name="ZYARD"/>`

func TestFormsGoBackAsTheyCame(t *testing.T) {
	t.Parallel()
	for typ, shape := range formShapes {
		t.Run(typ.Label(), func(t *testing.T) {
			t.Parallel()
			f := form{body: []byte(strings.Replace(shape.document, "{root}", formRoot, 1))}
			var err error
			if f.Source, err = parseForm(object.Object{Type: typ}, f.body); err != nil || !strings.Contains(f.Text, shape.want) || f.IsDraft() {
				t.Fatalf("got %s (%v), want an active text with\n%s", f.Text, err, shape.want)
			}
			sent, err := f.with(f.Text)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := wire.ParseTree(f.body)
			want.Replace("messages") // SAP merges, so unchanged ones are not sent
			if got, err := wire.ParseTree(sent); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("sent %s (%v)", sent, err)
			}
		})
	}
}

func TestADamagedFormIsNoEmptyOne(t *testing.T) {
	t.Parallel()
	for body, typ := range map[string]object.Type{
		"": object.Domain, "<html/>": object.MessageClass, "<mc:messageClass><mc:messages/>": object.MessageClass, "<d:domain></d:content>": object.Domain,
		"<wbobj/>": object.DataElement, "<tableType/>": object.TableType, "<serviceBinding/>": object.ServiceBinding,
		"<wbobj><dataElement><typeKind>novel</typeKind></dataElement></wbobj>": object.DataElement,
	} {
		if source, err := parseForm(object.Object{Type: typ}, []byte(body)); err == nil {
			t.Errorf("%q reads as %q", body, source.Text)
		}
	}
}

func TestAControlCharacterInAFormIsNeverReplaced(t *testing.T) {
	t.Parallel()
	document := strings.Replace(formShapes[object.Domain].document, "{root}", formRoot, 1)
	f := form{body: []byte(strings.NewReplacer("Docks", "Do&#15;cks", "ZYARD", "ZY\x01ARD").Replace(document))}
	var err error
	if f.Source, err = parseForm(object.Object{Type: object.Domain}, f.body); err != nil || !strings.Contains(f.Text, `"Do\x0fcks"`) {
		t.Fatalf("got %s (%v)", f.Text, err)
	}
	if sent, err := f.with(f.Text); err == nil || !strings.Contains(err.Error(), "control character") {
		t.Errorf("sent %q (%v)", sent, err)
	}
	if sent, err := f.with(strings.Replace(f.Text, `\x0f`, "", 1)); err != nil || !strings.Contains(string(sent), "ZY\x01ARD") {
		t.Errorf("what the text does not show went back as %q (%v)", sent, err)
	}
}
