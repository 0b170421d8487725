package adt

import (
	"slices"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestDiscoveryReadsRecordings(t *testing.T) {
	t.Parallel()
	later := []string{"datapreview/freestyle", "system/components", "system/information", "repository/informationsystem/usageReferences"}
	for name, want := range map[string]struct {
		lacks      []object.Type
		listsLater bool
	}{
		"discovery/abap-trial.xml": {listsLater: true},
		"discovery/basis-740.xml":  {lacks: []object.Type{object.AccessControl, object.MetadataExtension, object.Behavior, object.ServiceDefinition, object.Table, object.Structure}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			discovery, err := parseDiscovery([]byte(adttest.Recording(t, name).Body))
			if err != nil {
				t.Fatal(err)
			}
			for _, typ := range []object.Type{
				object.Program, object.ProgramInclude, object.Class, object.Interface, object.FunctionGroup, object.FunctionModule, object.GroupInclude, object.DataDefinition,
				object.AccessControl, object.MetadataExtension, object.Behavior, object.ServiceDefinition, object.Table, object.Structure, object.Package,
			} {
				if got := discovery.Serves(typ); got == slices.Contains(want.lacks, typ) {
					t.Errorf("Serves(%s) = %t", typ, got)
				}
			}
			for _, collection := range later {
				if got := discovery.Lists(collection); got != want.listsLater {
					t.Errorf("Lists(%s) = %t", collection, got)
				}
			}
			if !discovery.Lists("checkruns") || discovery.Lists("oo") {
				t.Error("checkruns is a collection, and oo only the start of some")
			}
		})
	}
}

func TestDiscoveryIsKeptOnceUnderstood(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, adttest.XML(`<service/>`),
		adttest.XML(`<service><workspace><collection href="/sap/bc/adt/oo/classes"/></workspace></service>`))
	if _, err := system.Discovery(t.Context()); err == nil {
		t.Fatal("an empty catalogue was accepted")
	}
	for range 2 {
		if discovery, err := system.Discovery(t.Context()); err != nil || !discovery.Serves(object.Class) {
			t.Fatalf("got %v, %v", discovery, err)
		}
	}
	adttest.WantValue(t, len(system.server.Requests()), 2)
}
