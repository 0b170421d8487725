// Package refactoring works out the edits of renames and quick fixes. It saves none of them.
package refactoring

import (
	"cmp"
	"fmt"
	"unicode/utf16"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

type refactorer struct{ *repo.Repository }

// Serve adds the routes of this area.
func Serve(repository *repo.Repository) {
	s := &refactorer{Repository: repository}
	rename := web.Post("refactorings", s.rename, web.MediaXML).Consuming(web.MediaXML)
	rename.OptionalBody = true
	s.Serve([]web.Route{
		rename.ListedIn(web.Workspace{Title: "Refactorings", Scheme: web.Categories + "refactorings"}, "Refactoring", "refactoring"),
		web.Post("quickfixes/evaluation", s.evaluateFixes, web.MediaXML).
			ListedIn(web.Workspace{Title: "Quickfixes", Scheme: web.Categories + "quickfixes"}, "Quickfixes", "evaluation"),
		web.Post(providers+"{id}", web.Decoding(s.computeFix), web.MediaXML).Consuming(web.MediaXML),
	})
}

// cursor is a position in a text. Its column counts characters, whereas ABAP's strings, and so the wire, count UTF-16 units.
type cursor struct {
	repo.UnitSource
	at abap.Position
}

// cursorAt reads a URI with a position in a text, or in the active source if there is none.
func (s *refactorer) cursorAt(uri string, text *repo.Revision) (cursor, error) {
	t, err := s.ResolveExisting(uri)
	if err != nil {
		return cursor{}, err
	}
	text = cmp.Or(text, t.Object.Source(t.Part, repo.Active))
	if text == nil || t.Kind.Language != repo.ABAPSource || t.Line < 1 || t.Line > len(abap.Lines(text.Text)) {
		return cursor{}, web.InvalidData("%s is no position in ABAP source code", uri)
	}
	units := utf16.Encode([]rune(abap.Lines(text.Text)[t.Line-1]))
	column := len(utf16.Decode(units[:max(0, min(t.Column, len(units)))]))
	return cursor{repo.UnitSource{Object: t.Object, Part: t.Part, Revision: text}, abap.Position{Line: t.Line, Column: column}}, nil
}

// rangeOf is the fragment for a range of bytes.
func rangeOf(text string, from, to int) string {
	position := func(offset int) string {
		line, column := 1, 0
		for _, r := range text[:offset] {
			if column += utf16.RuneLen(r); r == '\n' {
				line, column = line+1, 0
			}
		}
		return fmt.Sprintf("%d,%d", line, column)
	}
	if from == to {
		return "#start=" + position(from)
	}
	return "#start=" + position(from) + ";end=" + position(to)
}
