package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestElementReadsRecordings(t *testing.T) {
	t.Parallel()
	type properties = map[string]string
	for name, want := range map[string]Element{
		"elementinfo/no-element.xml":      {Properties: properties{}},
		"elementinfo/function-module.xml": {Type: object.FunctionModule, Name: "RFC_PING", Properties: properties{}},
		"elementinfo/structure-type.xml": {
			Type: TypeMember, Name: "TY_ROW", Properties: properties{"visibility": "public", "kind": "value", "abapType": ""},
			Components: []Element{
				{Name: "ID", Properties: properties{"abapType": "TYPE I"}},
				{Name: "NAME", Properties: properties{"abapType": "TYPE STRING"}},
			},
		},
		"elementinfo/method.xml": {
			Type: MethodMember, Name: "RUN", Description: "Run the probe a number of times",
			Properties: properties{"level": "instance", "visibility": "public"},
			Components: []Element{
				{Type: "CLAS/OOP", Name: "IV_TIMES", Description: "Repeat count", Properties: properties{
					"paramType": "importing", "optional": "true", "byValue": "false", "preferred": "false",
					"abapType": "TYPE I", "paramDefaultValue": "1",
				}},
				{Type: "CLAS/OOP", Name: "RV_TOTAL", Description: "Total characters seen", Properties: properties{
					"paramType": "returning", "optional": "true", "byValue": "true", "preferred": "false", "abapType": "TYPE I",
				}},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := parseElement([]byte(adttest.Recording(t, name).Body))
			adttest.WantRead(t, got, err, want)
		})
	}
}
