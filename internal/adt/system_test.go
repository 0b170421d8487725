package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
)

const (
	cannedComponents = `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:title>Installed</a:title>
		<a:entry><a:id>SAP_BASIS</a:id><a:title>758;SAPK-75802INSAPBASIS;0002;SAP Basis Component</a:title></a:entry>
		<a:entry><a:id>ZADDON</a:id><a:title>100;;0000;Tools; and more</a:title></a:entry>
		<a:entry><a:id>LOCAL</a:id><a:title>DEV</a:title></a:entry></a:feed>`
	cannedIdentity = `{"systemID":"ZZD","userName":"ZDEV","userFullName":"","client":"100","language":"EN"}`
)

func TestComponentsSplitTheirTitles(t *testing.T) {
	t.Parallel()
	got, err := newCannedSystem(t, adttest.XML(cannedComponents)).Components(t.Context())
	adttest.WantRead(t, got, err, []Component{
		{Name: "SAP_BASIS", Release: "758", Level: "0002", Description: "SAP Basis Component"},
		{Name: "ZADDON", Release: "100", Level: "0000", Description: "Tools; and more"},
		{Name: "LOCAL", Release: "DEV"},
	})
}

func TestPlatformPicksItsFacts(t *testing.T) {
	t.Parallel()
	got, err := newCannedSystem(t, adttest.XML(`<feed>
		<entry><id>DBName</id><title>H01</title></entry><entry><id>DBSystem</id><title>HDB</title></entry>
		<entry><id>DBRelease</id><title>2.00.075</title></entry><entry><id>OSName</id><title>Linux</title></entry>
		<entry><id>KernelRelease</id><title>793</title></entry><entry><id>KernelPatchLevel</id><title> 101</title></entry>
		</feed>`)).Platform(t.Context())
	adttest.WantRead(t, got, err, Platform{Kernel: "793", KernelPatch: "101", Database: "HDB", DatabaseRelease: "2.00.075", OperatingSystem: "Linux"})
}

func TestIdentityNamesSystemUserAndClient(t *testing.T) {
	t.Parallel()
	got, err := parseIdentity([]byte(cannedIdentity))
	adttest.WantRead(t, got, err, Identity{SystemID: "ZZD", User: "ZDEV", Client: "100"})
}
