package refactoring

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/navigation"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

const (
	nsQuickFixes = "http://www.sap.com/adt/quickfixes"
	providers    = "quickfixes/proposals/providers/refactoring/quickfixes/"
)

// fix is a proposal with its edits. The last segment of its address need not be its type.
type fix struct {
	segment, kind, name, description string
	dialog                           string
	units                            []unit
}

// unit replaces a range of bytes.
type unit struct {
	source   repo.UnitSource
	from, to int
	content  string
}

func (s *refactorer) evaluateFixes(c *web.Call) (web.Reply, error) {
	uri, err := c.Parameter("uri")
	if err != nil {
		return web.Reply{}, err
	}
	fixes, err := s.fixesAt(uri, c.Body)
	if err != nil {
		return web.Reply{}, err
	}
	results := web.El("qf:evaluationResults", "xmlns:qf", nsQuickFixes)
	for _, f := range fixes {
		result := web.El("evaluationResult").Add(web.El("adtcore:objectReference", "adtcore:uri", web.ADTRoot+"/"+providers+f.segment,
			"adtcore:type", f.kind, "adtcore:name", f.name, "adtcore:description", "<p>"+f.description+"</p>", "xmlns:adtcore", web.NSCore))
		if f.dialog != "" {
			result.Add(web.Leaf("userContent", f.dialog))
		}
		results.Add(result)
	}
	return c.XML(results)
}

type proposalRequest struct {
	XMLName   xml.Name `xml:"http://www.sap.com/adt/quickfixes proposalRequest"`
	Content   string   `xml:"input>content"`
	Reference struct {
		URI string `xml:"http://www.sap.com/adt/core uri,attr"`
	} `xml:"input>objectReference"`
}

func (s *refactorer) computeFix(c *web.Call, request proposalRequest) (web.Reply, error) {
	fixes, err := s.fixesAt(request.Reference.URI, request.Content)
	if err != nil {
		return web.Reply{}, err
	}
	i := slices.IndexFunc(fixes, func(f fix) bool { return c.HasID(f.segment) })
	if i < 0 {
		return web.Reply{}, web.InvalidData("The quick fix does not apply at this position")
	}
	deltas := web.El("deltas")
	for _, u := range fixes[i].units {
		uri := s.PartURI(u.source.Object, u.source.Part) + rangeOf(u.source.Text, u.from, u.to)
		deltas.Add(web.El("unit").Add(web.Leaf("content", u.content), web.El("adtcore:objectReference", "adtcore:uri", uri,
			"adtcore:type", u.source.Object.Kind.ADTType, "adtcore:name", fixes[i].name, "xmlns:adtcore", web.NSCore)))
	}
	return c.XML(web.El("qf:proposalResult", "xmlns:qf", nsQuickFixes).Add(deltas,
		web.El("variableSourceStates").Add(web.El("adtcore:objectReferences", "xmlns:adtcore", web.NSCore))))
}

// fixesAt knows the proposals that real systems were seen to make, at a class's header, a method's declaration and a name.
func (s *refactorer) fixesAt(uri, text string) (fixes []fix, err error) {
	at, err := s.cursorAt(uri, repo.NewRevision(text, repo.Inactive, "", web.Now()))
	if err != nil {
		return nil, err
	}
	for _, class := range at.Declarations().Classes {
		if class.Block.Covers(at.at.Line) && !class.IsInterface() {
			fixes = classFixes(at, class)
		}
	}
	if subject := navigation.SubjectAt(s.Objects, at.Object, at.Revision, at.at); subject != nil {
		rename := fix{
			segment: "qf_rename", kind: "rename_quickfix", name: fmt.Sprintf("Rename '%s'", subject.Token.Text),
			description: "Gives it another name in this source.",
		}
		for _, t := range subject.Occurrences(at.UnitSource) {
			rename.units = append(rename.units, unit{at.UnitSource, t.Offset, t.End(), t.Text})
		}
		fixes = append(fixes, rename)
	}
	return fixes, nil
}

func classFixes(at cursor, class *syntax.ClassDeclaration) (fixes []fix) {
	atHeader, name := class.Block.From.Line == at.at.Line, strings.ToLower(class.Name)
	for _, member := range class.Members {
		if member.Sort != syntax.MethodMember || member.Has("ABSTRACT") || !atHeader && member.Identifier.From.Line != at.at.Line {
			continue
		}
		if f, missing := addImplementation(at, class, member.Name); missing {
			fixes = append(fixes, f)
			break
		}
	}
	if !atHeader {
		return fixes
	}
	return append(fixes,
		fix{
			segment: "generate_constructor", kind: "generate_constructor", name: "Generate constructor",
			description: "Asks for the attributes that a new constructor of <b>" + name + "</b> sets.",
			dialog:      `<generateConstructor xmlns="http://www.sap.com/adt/refactoring/generateconstructor"/>`,
		},
		fix{segment: "delete_member", kind: "delete_member", name: "Delete '" + name + "'", description: "Removes <b>" + name + "</b>."},
	)
}

// addImplementation inserts an empty method before ENDCLASS, which may be in another include.
func addImplementation(at cursor, class *syntax.ClassDeclaration, method string) (fix, bool) {
	sources := []repo.UnitSource{at.UnitSource}
	for _, part := range at.Object.PartNames() {
		sources = append(sources, repo.UnitSource{Object: at.Object, Part: part, Revision: at.Object.Source(part, "")})
	}
	for _, source := range sources {
		implemented := source.Declarations().Class(class.Name)
		if implemented == nil || implemented.Implementation.To.Line == 0 {
			continue
		}
		offset := 0
		for _, line := range abap.Lines(source.Text)[:implemented.Implementation.To.Line-1] {
			offset += len(line) + 1
		}
		name := strings.ToLower(method)
		f := fix{
			segment: "unimplemented_methods", kind: "add_unimplemented_method", name: "Add implementation for '" + name + "'",
			description: "Adds an empty body for <b>" + name + "</b>.",
			units:       []unit{{source, offset, offset, "  METHOD " + name + ".\n\n  ENDMETHOD.\n\n"}},
		}
		return f, !slices.ContainsFunc(source.Declarations().Procedures, func(p *syntax.Procedure) bool {
			return p.Owner == implemented && p.Name == method
		})
	}
	return fix{}, false
}
