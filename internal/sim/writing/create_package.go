package writing

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// packageElements are the children of a package, all required and in this order.
var packageElements = []string{
	"attributes", "superPackage", "applicationComponent", "transport", "translation", "useAccesses", "packageInterfaces", "subPackages",
}

type packageSetting struct {
	Name string `xml:"http://www.sap.com/adt/packages name,attr"`
}

// placePackage reads and checks what only a package has.
func (s *Writer) placePackage(c *web.Call, wanted creation, p *repo.Object) error {
	if err := checkPackageElements(c); err != nil {
		return err
	}
	var body struct {
		Attributes struct {
			RecordChanges bool `xml:"http://www.sap.com/adt/packages recordChanges,attr"`
		} `xml:"attributes"`
		Super     repo.CoreName  `xml:"superPackage"`
		Component packageSetting `xml:"transport>softwareComponent"`
		Layer     packageSetting `xml:"transport>transportLayer"`
	}
	if err := c.Decode(&body); err != nil {
		return err
	}
	p.Pkg, p.Transport = strings.ToUpper(body.Super.Name), repo.TransportSettings{Component: body.Component.Name, Layer: body.Layer.Name}
	local, temporary := p.Transport.Component == repo.LocalComponent, strings.HasPrefix(p.Name, "$")
	failure := func(format string, args ...any) *web.Exception {
		return web.Refuse(http.StatusBadRequest, "ExceptionResourceCreationFailure", format, args...)
	}
	switch {
	case wanted.Responsible == "":
		return failure("Enter a valid user as the person responsible")
	case p.Pkg != "" && !s.Exists(repo.PackageKind.Name, p.Pkg):
		return web.NotFound("Package %s does not exist", p.Pkg)
	case local && !temporary && !strings.HasPrefix(p.Name, "TEST"), temporary && !local:
		return failure("Package %s may not be assigned to software component %s", p.Name, p.Transport.Component).
			Keyed("TR", "462", p.Name, p.Transport.Component)
	case !local && p.Transport.Component != repo.HomeComponent:
		return web.Refuse(http.StatusForbidden, "ExceptionResourceNoAccess", "Software component %s is not modifiable", p.Transport.Component)
	case !local && !body.Attributes.RecordChanges:
		return failure("Change recording must be activated for package %s", p.Name)
	case temporary && (body.Attributes.RecordChanges || p.Transport.Layer != ""):
		return failure("Local package %s cannot record changes or have a transport layer", p.Name)
	}
	return nil
}

func checkPackageElements(c *web.Call) error {
	var body struct {
		Children []struct{ XMLName xml.Name } `xml:",any"`
	}
	if err := c.Decode(&body); err != nil {
		return err
	}
	children := slices.DeleteFunc(body.Children, func(child struct{ XMLName xml.Name }) bool { return child.XMLName.Space == web.NSCore })
	for i, local := range packageElements {
		expected := xml.Name{Space: "http://www.sap.com/" + repo.PackageKind.Namespace, Local: local}
		if i >= len(children) || children[i].XMLName != expected {
			return web.InvalidData("System expected the element '{%s}%s'", expected.Space, local)
		}
	}
	return nil
}
