package preview

import (
	"cmp"
	"slices"
	"strings"

	"sap-mcp/internal/sim/repo"
)

const textKey = "ddlanguage lang, as4local char(1), "

var textMirrors = []mirror{
	textMirror("DD01T", 3, "domname char(30), "+textKey+"ddtext char(60)", false, repo.DomainKind),
	textMirror("DD02T", 3, "tabname char(30), "+textKey+"ddtext char(60)", false, repo.TableKind, repo.StructureKind),
	textMirror("DD40T", 3, "typename char(30), "+textKey+"ddtext char(60)", false, repo.TableTypeKind),
	textMirror("DD04T", 3, "rollname char(30), "+textKey+
		"ddtext char(60), reptext char(55), scrtext_s char(10), scrtext_m char(20), scrtext_l char(40)", false, repo.DataElementKind),
	textMirror("DD07T", 4, "domname char(30), "+textKey+"valpos numc(4), ddtext char(60), domvalue_l char(10)", true, repo.DomainKind),
	textMirror("T100T", 2, "sprsl lang, arbgb char(20), stext char(60)", false, repo.MessageClassKind),
	textMirror("T100", 3, "sprsl lang, arbgb char(20), msgnr char(3), text char(73)", true, repo.MessageClassKind),
}

// textMirror lists the active texts of some kinds in all languages, from the fields of each form or from its rows.
func textMirror(table string, keys int, declarations string, perRow bool, kinds ...*repo.Kind) mirror {
	columns := strings.Split(declarations, ", ")
	return mirror{table, keys, columns, func(s *previewer) (rows [][]string) {
		for _, o := range s.Objects.Where(func(o *repo.Object) bool {
			return slices.Contains(kinds, o.Kind) && o.Parts[repo.MainPart].Active != nil
		}) {
			original := repo.Form{Fields: repo.Fields{"DDTEXT": o.Description}}
			if o.Kind.Language == repo.FormDocument {
				original = o.Form(repo.Active)
			}
			rows = append(rows, textRows(columns, o.Name, o.OriginalLanguage(), original, perRow)...)
			for language, texts := range o.Translations {
				rows = append(rows, textRows(columns, o.Name, language, texts, perRow)...)
			}
		}
		return rows
	}}
}

func textRows(columns []string, name, language string, texts repo.Form, perRow bool) (rows [][]string) {
	entries := []repo.Fields{texts.Fields}
	if perRow {
		entries = texts.Numbered().Rows
	}
	for _, fields := range entries {
		known := repo.Fields{"ddlanguage": repo.LanguageKey(language), "sprsl": repo.LanguageKey(language), "as4local": "A", "stext": fields["DDTEXT"],
			"domname": name, "tabname": name, "typename": name, "rollname": name, "arbgb": name, "valpos": fields["valpos"]}
		var row []string
		for _, declaration := range columns {
			column, _, _ := strings.Cut(declaration, " ")
			row = append(row, cmp.Or(known[column], fields[strings.ToUpper(column)]))
		}
		rows = append(rows, row)
	}
	return rows
}
