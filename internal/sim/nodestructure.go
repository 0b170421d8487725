package sim

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	mediaTree = mediaASX + utf8Param + "; dataname=com.sap.adt.RepositoryObjectTreeContent"
	rootNode  = "000000"
)

func (s *System) nodeStructureRoutes() []route {
	return []route{{
		method: http.MethodPost, path: "repository/nodestructure", produces: []string{mediaASX}, handle: s.nodeStructure,
		listed: &collection{workspace: repositoryWorkspace, title: "Node Structure", term: "nodestructure", scheme: repositoryScheme},
	}}
}

// folder is the objects of one type under a package or a function group.
type folder struct {
	id      string
	kind    *kind
	objects []*object
}

// nodeStructure lists one level of the tree. Without a body it gives every
// folder and object; with node keys only those folders, and for the root key
// only the subpackages and the list of types.
func (s *System) nodeStructure(c *call) (reply, error) {
	var request struct {
		XMLName xml.Name `xml:"http://www.sap.com/abapxml abap"`
		Keys    []string `xml:"values>DATA>TV_NODEKEY"`
	}
	whole := c.body == ""
	if whole && s.options.TwoStepNodeStructure {
		return reply{}, notAcceptable(mediaASX)
	}
	if !whole {
		if err := c.decode(&request); err != nil {
			return reply{}, err
		}
	}
	parentType, err := c.parameter("parent_type")
	if err != nil {
		return reply{}, err
	}
	parent := strings.ToUpper(c.query.Get("parent_name"))
	folders := s.folders(parentType, parent)
	if len(folders) == 0 {
		return reply{}, nil // an unknown parent and an empty one look the same
	}

	described := c.query.Get("withShortDescriptions") == "true"
	var rows []treeRow
	for _, f := range folders {
		if whole && f.kind != packageKind {
			rows = append(rows, folderRow(f, parentType, parent))
		}
		if whole || slices.Contains(request.Keys, f.id) || f.kind == packageKind && slices.Contains(request.Keys, rootNode) {
			for _, o := range f.objects {
				rows = append(rows, s.objectRow(o, described))
			}
		}
	}
	if s.options.MisplacesDescriptions {
		misplaceDescriptions(rows)
	}
	content := el("TREE_CONTENT")
	for _, row := range rows {
		content.add(s.treeRow(row))
	}
	categories, types := folderIndex(folders)
	answer, err := c.xml(asx(content, categories, types))
	answer.contentType = mediaTree
	return answer, err
}

// misplaceDescriptions gives the objects the descriptions of the subpackages, and then their own.
func misplaceDescriptions(rows []treeRow) {
	var ofPackages, ofObjects []string
	var objects []*treeRow
	for i, row := range rows {
		switch {
		case row.objectType == packageKind.adtType:
			ofPackages, rows[i].description = append(ofPackages, row.description), ""
		case row.name != "":
			ofObjects, objects = append(ofObjects, row.description), append(objects, &rows[i])
		}
	}
	descriptions := slices.Concat(ofPackages, ofObjects)
	for i, row := range objects {
		row.description = descriptions[i]
	}
}

func (s *System) folders(parentType, parent string) []folder {
	var folders []folder
	for _, o := range s.repo.where(func(o *object) bool {
		if parentType == groupKind.adtType {
			return o.kind.inGroup() && o.group == parent
		}
		return parentType == packageKind.adtType && !o.kind.inGroup() && o.pkg == parent
	}) {
		if len(folders) == 0 || folders[len(folders)-1].kind.adtType != o.kind.adtType {
			folders = append(folders, folder{id: fmt.Sprintf("%06d", len(folders)+2), kind: o.kind})
		}
		last := &folders[len(folders)-1]
		last.objects = append(last.objects, o)
	}
	return folders
}

func folderIndex(folders []folder) (categories, types *element) {
	categories, types = el("CATEGORIES"), el("OBJECT_TYPES")
	seen := map[string]bool{}
	for _, f := range folders {
		if category := f.kind.category; !seen[category] {
			seen[category] = true
			categories.add(el("SEU_ADT_OBJECT_CATEGORY_INFO").add(leaf("CATEGORY", category), leaf("CATEGORY_LABEL", workspaces[category])))
		}
		types.add(el("SEU_ADT_OBJECT_TYPE_INFO").add(
			leaf("OBJECT_TYPE", f.kind.adtType), leaf("CATEGORY_TAG", f.kind.category),
			leaf("OBJECT_TYPE_LABEL", f.kind.label), leaf("NODE_ID", f.id),
		))
	}
	return categories, types
}

// treeRow is an object, or without a name a folder.
type treeRow struct {
	objectType, name, techName, uri, guiURI, id, description string
	expandable                                               bool
}

// folderRow carries its parent's name as the technical one, and a type such
// as DEVC/OC for the classes of a package.
func folderRow(f folder, parentType, parent string) treeRow {
	owner, _, _ := strings.Cut(parentType, "/")
	subtype := f.kind.adtType[strings.Index(f.kind.adtType, "/")+1:]
	return treeRow{objectType: owner + "/" + subtype, techName: parent, expandable: true, id: f.id}
}

func (s *System) objectRow(o *object, described bool) treeRow {
	row := treeRow{
		objectType: o.kind.adtType, name: o.name, techName: o.name, uri: s.uri(o), guiURI: guiURI(o.kind.adtType, o.name),
		expandable: slices.Contains([]*kind{packageKind, classKind, interfaceKind, groupKind, programKind}, o.kind),
	}
	if o.kind == groupKind {
		row.techName = groupProgram(o.name)
	}
	if described {
		row.description = o.description
	}
	return row
}

// groupProgram is the main program of a function group: SAPLZFG, /ABC/SAPLFG.
func groupProgram(group string) string {
	namespace := strings.LastIndex(group, "/") + 1
	return group[:namespace] + "SAPL" + group[namespace:]
}

func (s *System) treeRow(row treeRow) *element {
	expandable := ""
	if row.expandable {
		expandable = "X"
	}
	e := el("SEU_ADT_REPOSITORY_OBJ_NODE").add(
		leaf("OBJECT_TYPE", row.objectType), leaf("OBJECT_NAME", row.name), leaf("TECH_NAME", row.techName),
		leaf("OBJECT_URI", row.uri), leaf("OBJECT_VIT_URI", row.guiURI), leaf("EXPANDABLE", expandable),
	)
	for flag := range strings.FieldsSeq("FINAL ABSTRACT FOR_TESTING EVENT_HANDLER CONSTRUCTOR REDEFINITION STATIC READ_ONLY CONSTANT") {
		e.add(el("IS_" + flag))
	}
	e.add(leaf("VISIBILITY", "0"), leaf("NODE_ID", row.id), el("PARENT_NAME"))
	if s.is750() {
		return e
	}
	return e.add(leaf("DESCRIPTION", row.description), el("DESCRIPTION_TYPE"), el("VERSION"), el("INACTIVE_TYPE"))
}
