package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func structureTools() []tool {
	return []tool{
		reads("GetObjectStructure", getObjectStructure, tool{
			Description: "Outline an object: members, forms and events with line ranges.",
			Details:     "Lines are those of the draft if there is one, as in `GetSource`. With `include` it outlines local or test classes.",
		}),
		reads("GetClassInfo", getClassInfo, tool{
			Description: "Show a class's package, superclass, interfaces, members and test classes.",
		}),
		reads("GetPackage", getPackage, tool{
			Rest:        "SearchObject with package and object_type lists a part",
			Description: "List a package's objects and subpackages.",
		}),
		reads("GetFunctionGroup", getFunctionGroup, tool{Description: "List a function group's modules and includes."}),
	}
}

func getObjectStructure(ctx context.Context, c *call, in partArgs) (string, error) {
	const draftLines = "these are the lines of a draft that is not activated."
	ref, include, err := in.part(c)
	switch {
	case err != nil:
		return "", err
	case ref.Label == "DEVC":
		return getPackage(ctx, c, getPackageArgs{nameArgs: nameArgs{ref.Name}})
	case ref.Label == "FUGR":
		return getFunctionGroup(ctx, c, nameArgs{ref.Name})
	case include == object.Main && (ref.Label == "CLAS" || ref.Label == "INTF"):
		outline, err := c.Finder.Outline(ctx, ref)
		if outline.OfDraft {
			c.Note(draftLines)
		}
		var r report
		r.row(ref.String(), memberLines(outline.Member))
		for _, member := range outline.Members {
			r.row(memberName(member), memberLines(member))
		}
		return r.String(), err
	default:
		source, err := c.Sources.Source(ctx, ref, include, object.Inactive)
		if source.IsDraft() {
			c.Note(draftLines)
		}
		return outlineOf(source), err
	}
}

// outlineOf outlines what SAP has no outline resource for in every release.
func outlineOf(source adt.Source) string {
	var r report
	r.row(source.String(), count(len(abap.Lines(source.Text)), "line"))
	if !source.Type.IsABAP() {
		r.add("It is one definition and has no outline; GetSource reads it.")
		return r.String()
	}
	for _, block := range abap.Blocks(source.Text) {
		r.row(when(block.Owner != "", "  ")+string(block.Kind)+" "+block.Name, lineRange(block.FromLine, block.ToLine))
	}
	for _, statement := range abap.Statements(source.Text) {
		if words := statement.Words(); words[0] == "INCLUDE" && len(words) > 1 && words[1] != "TYPE" && words[1] != "STRUCTURE" {
			r.row("include "+words[1], fmt.Sprint(statement.Line))
		}
	}
	return r.String()
}

var memberKinds = map[object.Type]string{
	adt.MethodMember: "method", adt.AttributeMember: "attribute", adt.TypeMember: "type", adt.EventMember: "event", adt.FriendMember: "friend",
	"INTF/IO": "method", "INTF/IA": "attribute", "INTF/IT": "type", "INTF/IE": "event", "INTF/IB": "alias",
	"PROG/PD": "data", "PROG/PY": "type", "PROG/PU": "form", "PROG/PL": "local class", "CLAS/OL": "local class",
}

// memberKind puts the known member types into words, and leaves any other as SAP spells it.
func memberKind(t object.Type) string {
	return cmp.Or(memberKinds[t], string(t))
}

func memberName(member adt.Member) string {
	return join(" ", member.Visibility, strings.Join(member.Modifiers, " "), memberKind(member.Type), member.Name)
}

func memberLines(member adt.Member) string {
	span := func(what string, at object.Location) string {
		return when(at.Line > 0, join(" ", what, when(at.Include != object.Main, string(at.Include)), lineRange(at.Line, at.EndLine)))
	}
	return join(", ", span("def", member.Definition), span("impl", member.Implementation))
}

func (r *report) addHeading(metadata adt.Metadata) {
	r.row(metadata.String(), visible(metadata.Description))
	r.field("package", when(metadata.Type != object.Package, metadata.Package))
	for _, draft := range metadata.Drafts() {
		r.field("draft", join(" ", string(draft.Include), prefixed("by ", draft.ChangedBy)))
	}
}

func getClassInfo(ctx context.Context, c *call, in nameArgs) (string, error) {
	name, err := object.ParseName(in.Name)
	if err != nil {
		return "", err
	}
	info, err := c.Finder.ClassInfo(ctx, name)
	if err != nil {
		return "", err
	}
	var r report
	r.addHeading(info.Metadata)
	r.field("is", join(", ", when(info.Abstract, "abstract"), when(info.Final, "final")))
	r.field("superclass", info.Superclass)
	r.field("interfaces", strings.Join(info.Interfaces, ", "))
	r.field("tests", cmp.Or(strings.Join(info.TestClasses, ", "), "none"))
	for _, member := range info.Members {
		r.row(memberName(member))
	}
	return r.String(), nil
}

type getPackageArgs struct {
	nameArgs
	MaxObjects int `arg:"max_objects?" doc:"default 200"`
}

func getPackage(ctx context.Context, c *call, in getPackageArgs) (string, error) {
	name, err := object.ParseName(in.Name)
	if err != nil {
		return "", err
	}
	contents, err := c.Sources.Package(ctx, name)
	if err != nil {
		return "", err
	}
	var r report
	r.addHeading(contents.Metadata)
	r.field("parent", contents.SuperPackage)
	r.add("%s, %s", count(len(contents.Subpackages), "subpackage"), count(len(contents.Objects), "object"))
	r.fields("INCOMPLETE, SAP says", contents.Problems)
	shown := min(cmp.Or(in.MaxObjects, 200), len(contents.Objects))
	for _, entry := range append(contents.Subpackages, contents.Objects[:shown]...) {
		r.row(entry.String(), visible(entry.Description))
	}
	if shown < len(contents.Objects) {
		r.add("Cut after %d of %d objects; raise max_objects for the rest.", shown, len(contents.Objects))
	}
	return r.String(), nil
}

func getFunctionGroup(ctx context.Context, c *call, in nameArgs) (string, error) {
	name, err := object.ParseName(in.Name)
	if err != nil {
		return "", err
	}
	group, err := c.Sources.FunctionGroup(ctx, name)
	var r report
	r.addHeading(group.Metadata)
	for _, member := range group.Members {
		r.row(member.String(), visible(member.Description))
	}
	return r.String(), err
}
