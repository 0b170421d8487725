package activation

import (
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// typeKinds share one namespace.
var typeKinds = []*repo.Kind{
	repo.ClassKind, repo.InterfaceKind, repo.TableKind, repo.StructureKind, repo.DataElementKind, repo.TableTypeKind,
}

// dependencyErrors names the types that an object uses, and that have never been active and are not in the request.
// A name that the simulator does not know passes, since it may be SAP's own.
func (s *activator) dependencyErrors(pending []*repo.Object) (messages []*web.Element) {
	for _, o := range pending {
		for _, name := range typesUsedBy(o) {
			isUnusable := func(k *repo.Kind) bool {
				used := s.Objects.Get(k.Name, name)
				return used != nil && used.Parts[repo.MainPart].Active == nil && !slices.Contains(pending, used)
			}
			if slices.ContainsFunc(typeKinds, isUnusable) {
				href := s.PartURI(o, repo.MainPart)
				messages = append(messages, activationMessage("E", o.Title(), len(messages)+1, href, `Type "`+name+`" is unknown.`))
			}
		}
	}
	return messages
}

// typesUsedBy is empty for code that is compiled with includes, where any name may be declared.
func typesUsedBy(o *repo.Object) (names []string) {
	switch o.Kind {
	case repo.TableKind, repo.StructureKind:
		for _, field := range abap.Fields(o.Source(repo.MainPart, repo.Inactive).Text) {
			names = append(names, field.Type)
		}
	case repo.ClassKind, repo.InterfaceKind, repo.ProgramKind:
		usage := abap.NewUsage()
		for _, part := range o.PartNames() {
			if !slices.Contains(repo.PoolParts, part) {
				usage.Read(o.Source(part, repo.Inactive).Text, abap.ABAP)
			}
		}
		for _, use := range usage.Uses() {
			if use.Role != abap.Called && len(usage.Includes) == 0 {
				names = append(names, use.Name)
			}
		}
	}
	return names
}
