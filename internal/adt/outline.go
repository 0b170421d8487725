package adt

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"path"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// The member types that ADT's outline of a class has in every release.
const (
	MethodMember    object.Type = "CLAS/OM"
	AttributeMember object.Type = "CLAS/OA"
	TypeMember      object.Type = "CLAS/OT"
	EventMember     object.Type = "CLAS/OE"
	FriendMember    object.Type = "CLAS/OF"

	// 7.50 lists a method twice: its declaration has this type.
	methodDeclaration object.Type = "CLAS/OO"
)

// Member is an element of an outline; the outermost is the object itself.
type Member struct {
	Type       object.Type
	Name       string
	Visibility string
	Modifiers  []string // static, abstract, final, constant, read-only

	// A location without a line is absent.
	Definition, Implementation object.Location

	Members []Member
}

// Outline reads the members of a class or interface with their line ranges.
func (c *Client) Outline(ctx context.Context, object object.Object, version object.Version) (Member, error) {
	accept := wire.Preferring(wire.Vendor("objectstructure.v2+xml"))
	query := versionQuery(version)
	query.Set("withShortDescriptions", "true")
	return wire.Exchange(ctx, c.conn, wire.Get(object.URI()+"/objectstructure", accept, query), parseOutline)
}

type outlineElement struct {
	XMLName xml.Name `xml:"objectStructureElement"`
	wire.Reference
	Visibility string           `xml:"visibility,attr"`
	Level      string           `xml:"level,attr"`
	Abstract   bool             `xml:"abstract,attr"`
	Final      bool             `xml:"final,attr"`
	Constant   bool             `xml:"constant,attr"`
	ReadOnly   bool             `xml:"readOnly,attr"`
	External   bool             `xml:"isExternalRef,attr"`
	Links      []wire.Link      `xml:"link"`
	Children   []outlineElement `xml:"objectStructureElement"`
}

func parseOutline(body []byte) (Member, error) {
	outermost, err := wire.ParseXML[outlineElement](body)
	if err == nil && outermost.Name == "" {
		err = errors.New("it names no object")
	}
	return outermost.member(), err
}

func (e outlineElement) member() Member {
	member := Member{
		Type: e.Type, Name: strings.ToUpper(e.Name), Visibility: e.Visibility, Modifiers: e.modifiers(),
		Definition:     cmp.Or(e.location("definitionBlock"), e.location("definitionIdentifier")),
		Implementation: e.location("implementationBlock"),
	}
	if member.Type == methodDeclaration {
		member.Type = MethodMember
	}
	methods := map[string]int{}
	for _, element := range e.Children {
		if element.External { // text elements, which are no member
			continue
		}
		child := element.member()
		if i, seen := methods[child.Name]; seen && child.Type == MethodMember {
			member.Members[i].merge(child, element.Type == methodDeclaration)
			continue
		}
		if child.Type == MethodMember {
			methods[child.Name] = len(member.Members)
		}
		member.Members = append(member.Members, child)
	}
	return member
}

// merge joins the two halves of a method, which may come in either order. Only
// the declaration knows the whole block of the definition.
func (m *Member) merge(other Member, isDeclaration bool) {
	if isDeclaration {
		m.Definition = cmp.Or(other.Definition, m.Definition)
	}
	m.Visibility = cmp.Or(m.Visibility, other.Visibility)
	m.Definition = cmp.Or(m.Definition, other.Definition)
	m.Implementation = cmp.Or(m.Implementation, other.Implementation)
	if len(other.Modifiers) > len(m.Modifiers) {
		m.Modifiers = other.Modifiers
	}
}

func (e outlineElement) modifiers() []string {
	if e.Constant { // also marked static and read-only, which says nothing more
		return []string{"constant"}
	}
	var modifiers []string
	for _, flag := range []struct {
		name string
		set  bool
	}{{"static", e.Level == "static"}, {"abstract", e.Abstract}, {"final", e.Final}, {"read-only", e.ReadOnly}} {
		if flag.set {
			modifiers = append(modifiers, flag.name)
		}
	}
	return modifiers
}

func (e outlineElement) location(relation string) object.Location {
	for _, l := range e.Links {
		if path.Base(l.Rel) != relation {
			continue
		}
		location := object.ParseURI(l.Href)
		if location.Known() {
			return location
		}
		if !path.IsAbs(l.Href) { // relative to the object: "./../zcl_a/includes/testclasses"
			target, _, _ := strings.Cut(l.Href, "#")
			location.Include = object.Include(path.Base(target))
			return location
		}
	}
	return object.Location{}
}
