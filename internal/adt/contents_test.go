package adt

import (
	"encoding/xml"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func cannedTree(rows, types string) adttest.Reply {
	return adttest.XML(`<asx:abap xmlns:asx="http://www.sap.com/abapxml"><asx:values><DATA><TREE_CONTENT>` + rows +
		`</TREE_CONTENT><OBJECT_TYPES>` + types + `</OBJECT_TYPES></DATA></asx:values></asx:abap>`)
}

func cannedTreeRow(typ object.Type, name, techName, uri string) string {
	return "<SEU_ADT_REPOSITORY_OBJ_NODE><OBJECT_TYPE>" + string(typ) + "</OBJECT_TYPE><OBJECT_NAME>" + name + "</OBJECT_NAME><TECH_NAME>" +
		techName + "</TECH_NAME><OBJECT_URI>" + uri + "</OBJECT_URI></SEU_ADT_REPOSITORY_OBJ_NODE>"
}

func TestContentsReadsRecordings(t *testing.T) {
	t.Parallel()
	subpackage := func(name, description string) Entry {
		return Entry{Object: object.Object{Type: object.Package, Name: name}, Description: description}
	}
	for name, want := range map[string]struct {
		listing Listing
		types   []treeType
	}{
		"nodestructure/unknown-package-zero-bytes.xml": {},
		"nodestructure/package-subpackages.xml": {
			Listing{Entries: []Entry{
				subpackage("SABP_UNIT_CORE", "INTERNAL:  Core Features"),
				subpackage("SABP_UNIT_EXECUTION_API", "ABAP Unit execution API"),
				subpackage("SABP_UNIT_GUI", "INTERNAL: SAP Gui tooling and adaoters"),
				subpackage("SABP_UNIT_SCRATCH", "OBSOLETE - Do not use anywhere"),
				subpackage("SABP_UNIT_SHARED", "INTERNAL: Type definitions shared among various aspects"),
			}},
			[]treeType{{object.Package, "000005"}, {"PINF/KI", "000002"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree, err := parseNodeTree([]byte(adttest.Recording(t, name).Body))
			adttest.WantRead(t, tree.listing(), err, want.listing)
			adttest.WantValue(t, tree.Types, want.types)
		})
	}
}

func TestContentsSkipsFoldersAndKeepsErrorRows(t *testing.T) {
	t.Parallel()
	tree, err := parseNodeTree([]byte(cannedTree(cannedTreeRow("DEVC/OC", "", "ZPKG", "")+
		cannedTreeRow(object.FunctionModule, "Z_F", "Z_F", "/sap/bc/adt/functions/groups/zfg/fmodules/z_f")+
		cannedTreeRow("", "Error loading node:", "ZBROKEN", ""), "").Body))
	adttest.WantRead(t, tree.listing(), err, Listing{
		Entries: []Entry{{Object: object.Object{Type: object.FunctionModule, Name: "Z_F", Group: "ZFG"}}}, Problems: []string{"Error loading node: ZBROKEN"},
	})
}

func TestContentsInTwoSteps(t *testing.T) {
	t.Parallel()
	subpackage := cannedTreeRow(object.Package, "ZSUB", "ZSUB", "")
	first := cannedTree(subpackage, `
		<SEU_ADT_OBJECT_TYPE_INFO><OBJECT_TYPE>DEVC/K</OBJECT_TYPE><NODE_ID>000005</NODE_ID></SEU_ADT_OBJECT_TYPE_INFO>
		<SEU_ADT_OBJECT_TYPE_INFO><OBJECT_TYPE>CLAS/OC</OBJECT_TYPE><NODE_ID>000002</NODE_ID></SEU_ADT_OBJECT_TYPE_INFO>`)
	second := cannedTree(subpackage+cannedTreeRow(object.Class, "ZCL_A", "ZCL_A", ""), "")
	system := newCannedSystem(t, first, second, first, adttest.XML(""))
	system.server.NeedsBody = true
	container, sub := object.Object{Type: object.Package, Name: "ZPKG"}, Entry{Object: object.Object{Type: object.Package, Name: "ZSUB"}}

	got, err := system.Contents(t.Context(), container)
	adttest.WantRead(t, got, err, Listing{Entries: []Entry{sub, {Object: adttest.Class("ZCL_A")}}})
	got, err = system.Contents(t.Context(), container)
	adttest.WantRead(t, got, err, Listing{Entries: []Entry{sub}, Problems: []string{"objects of type CLAS/OC were announced but not sent"}})

	withKeys := func(keys string) string {
		return xml.Header + `<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0"><asx:values><DATA>` + keys + `</DATA></asx:values></asx:abap>`
	}
	rootKey, typeKeys := withKeys("<TV_NODEKEY>000000</TV_NODEKEY>"), withKeys("<TV_NODEKEY>000005</TV_NODEKEY><TV_NODEKEY>000002</TV_NODEKEY>")
	var bodies []string
	for _, request := range system.server.Requests() {
		bodies = append(bodies, request.Body)
	}
	adttest.WantValue(t, bodies, []string{rootKey, typeKeys, rootKey, typeKeys})
	adttest.WantValue(t, system.server.Requests()[0].ContentType, "application/vnd.sap.as+xml; charset=UTF-8; dataname=null")
}
