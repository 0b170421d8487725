package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

func (s *Server) systemInfoRoutes() []Route {
	workspace := Workspace{"System Information", Categories + "system"}
	return []Route{
		Get("system/components", s.components, MediaFeed).ListedIn(workspace, "Installed Components", "components"),
		Get("system/information", s.information, MediaFeed).ListedIn(workspace, "System Information", "information"),
		Get("core/http/systeminformation", s.logonInformation, MediaADT+"core.http.systeminformation.v1+json").Since758(),
	}
}

// feed makes an Atom feed from pairs of id and title.
func feed(title string, entries ...string) *Element {
	f := El("atom:feed", "xmlns:atom", NSAtom).Add(Leaf("atom:title", title))
	for pair := range slices.Chunk(entries, 2) {
		f.Add(El("atom:entry").Add(Leaf("atom:id", pair[0]), Leaf("atom:title", pair[1])))
	}
	return f
}

func (s *Server) components(c *Call) (Reply, error) {
	level := func(component, description string) string {
		return fmt.Sprintf("%[1]d;SAPK-%[1]d02IN%s;0002;%s", s.options.Release, component, description)
	}
	return c.XML(feed("Installed Components",
		"SAP_BASIS", level("SAPBASIS", "SAP Basis Component"),
		"SAP_GWFND", level("SAPGWFND", "SAP Gateway Foundation"),
		"SAP_UI", level("SAPUI", "User Interface Technology"),
	))
}

func (s *Server) information(c *Call) (Reply, error) {
	kernel := "793"
	if s.Is750() {
		kernel = "753"
	}
	return c.XML(feed("System Information",
		"ApplicationServerName", s.InstanceName(),
		"DBName", s.options.SID,
		"DBRelease", "3",
		"DBSystem", "SQLite",
		"IPAddress", "127.0.0.1",
		"KernelPatchLevel", "100",
		"KernelRelease", kernel,
		"NodeName", ApplicationHost,
		"NotAuthorizedDB", "false",
		"OSName", "Simulator",
		"SAPSystemID", "390", // a number, not the SID
		"UnicodeSystem", "True",
	))
}

func (s *Server) logonInformation(c *Call) (Reply, error) {
	body, err := json.Marshal(struct {
		SystemID     string `json:"systemID"`
		UserName     string `json:"userName"`
		UserFullName string `json:"userFullName"`
		Client       string `json:"client"`
		Language     string `json:"language"`
	}{s.options.SID, c.Session.User, "", s.options.Client, strings.ToUpper(cmp.Or(c.Query.Get("sap-language"), "EN"))})
	return Reply{ContentType: c.MediaType, Body: string(body)}, err
}
