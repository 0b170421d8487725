package activation

import (
	"slices"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// documentErrors says why the dictionary would not activate the documents among these objects.
func (s *activator) documentErrors(pending []*repo.Object) (messages []*web.Element) {
	for _, o := range pending {
		if o.Kind.Language != repo.XMLDocument {
			continue
		}
		if reason := s.documentError(o, pending); reason != "" {
			messages = append(messages, activationMessage("E", o.Title(), len(messages)+1, s.URI(o), reason))
		}
	}
	return messages
}

func (s *activator) documentError(o *repo.Object, pending []*repo.Object) string {
	document := o.Document(repo.Inactive)
	f := document.Fields
	switch key := f["ACCESSMODE"] + f["KEYKIND"]; {
	case o.Kind == repo.DomainKind && f["DATATYPE"] == "":
		return "No data type is specified"
	case o.Kind == repo.DataElementKind && f.TypeName()+f["DATATYPE"] == "":
		return "No domain or data type was defined"
	case f["KEYDEF"] == "K" && len(document.Rows) == 0:
		return "Key components are not defined"
	case key == "HN" || key == "TU": // hashed and non-unique, standard and unique
		return "The key category does not fit the access type"
	}
	for _, row := range document.Rows {
		if reason := s.inactiveError(row["SRVD"], pending, "SRVD"); reason != "" {
			return reason
		}
	}
	return s.inactiveError(f.TypeName(), pending, f.KindsOfType()...)
}

// inactiveError judges customers' names only, since the simulator lacks most of SAP's own objects.
func (s *activator) inactiveError(name string, pending []*repo.Object, kindNames ...string) string {
	usable := func(kindName string) bool {
		o := s.Objects.Get(kindName, name)
		return o != nil && (o.Kind.Language == repo.NoSource || o.Parts[repo.MainPart].Active != nil || slices.Contains(pending, o))
	}
	if !strings.HasPrefix(name, "Z") && !strings.HasPrefix(name, "Y") || slices.ContainsFunc(kindNames, usable) {
		return ""
	}
	return name + " is not active or does not exist"
}
