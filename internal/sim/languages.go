package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (o *object) originalLanguage() string { return cmp.Or(o.language, "EN") }

// languageKeys pairs the keys of table T002 with the codes of a logon.
var languageKeys = coded(strings.Fields(`0 SR 1 ZH 2 TH 3 KO 4 RO 5 SL 6 HR 7 MS 8 UK 9 ET A AR B HE C CS D DE E EN F FR G EL H HU I IT J JA
	K DA L PL M ZF N NL O NO P PT Q SK R RU S ES T TR U FI V SV W BG X LT Y LV Z Z1 a AF b IS c CA d SH i ID ` + "\uC069 VI")...)

// language is that of the logon, in two letters.
func (c *call) language() string {
	return languageKeys.show(strings.ToUpper(cmp.Or(c.query.Get("sap-language"), "EN")))
}

func languageKey(code string) string {
	key, _ := languageKeys.read(code)
	return key
}

// SetOriginalLanguage says in which language, such as DE, an object was written.
func (s *System) SetOriginalLanguage(objectType, name, language string) error {
	return s.adjust(objectType, name, func(o *object) { o.language = language })
}

// SetTranslation gives an object the texts of a form in another language. Of a table only the title counts.
func (s *System) SetTranslation(objectType, name, language string, texts Form) error {
	return s.adjust(objectType, name, func(o *object) {
		translations := map[string]Form{}
		maps.Copy(translations, o.translations)
		translations[language], o.translations = texts, translations
	})
}

func (s *System) adjust(objectType, name string, change func(*object)) error {
	return s.repo.update(keyOf(objectType, name), func(o *object) (*object, error) {
		if o == nil {
			return nil, fmt.Errorf("%s %s does not exist", objectType, name)
		}
		changed := *o
		change(&changed)
		return &changed, nil
	})
}

const textKey = "ddlanguage lang, as4local char(1), "

var textMirrors = []mirror{
	textMirror("DD01T", 3, "domname char(30), "+textKey+"ddtext char(60)", false, domainKind),
	textMirror("DD02T", 3, "tabname char(30), "+textKey+"ddtext char(60)", false, tableKind, structureKind),
	textMirror("DD40T", 3, "typename char(30), "+textKey+"ddtext char(60)", false, tableTypeKind),
	textMirror("DD04T", 3, "rollname char(30), "+textKey+
		"ddtext char(60), reptext char(55), scrtext_s char(10), scrtext_m char(20), scrtext_l char(40)", false, dataElementKind),
	textMirror("DD07T", 4, "domname char(30), "+textKey+"valpos numc(4), ddtext char(60), domvalue_l char(10)", true, domainKind),
	textMirror("T100T", 2, "sprsl lang, arbgb char(20), stext char(60)", false, messageClassKind),
	textMirror("T100", 3, "sprsl lang, arbgb char(20), msgnr char(3), text char(73)", true, messageClassKind),
}

// textMirror lists the active texts of some kinds in all languages, from the fields of each form or from its rows.
func textMirror(table string, keys int, declarations string, perRow bool, kinds ...*kind) mirror {
	columns := strings.Split(declarations, ", ")
	return mirror{table, keys, columns, func(s *System) (rows [][]string) {
		for _, o := range s.repo.where(func(o *object) bool { return slices.Contains(kinds, o.kind) && o.parts[mainPart].active != nil }) {
			original := Form{Fields: Fields{"DDTEXT": o.description}}
			if o.kind.language == formDocument {
				original = o.form(Active)
			}
			rows = append(rows, textRows(columns, o.name, o.originalLanguage(), original, perRow)...)
			for language, texts := range o.translations {
				rows = append(rows, textRows(columns, o.name, language, texts, perRow)...)
			}
		}
		return rows
	}}
}

func textRows(columns []string, name, language string, texts Form, perRow bool) (rows [][]string) {
	entries := []Fields{texts.Fields}
	if perRow {
		entries = texts.numbered().Rows
	}
	for _, fields := range entries {
		known := Fields{"ddlanguage": languageKey(language), "sprsl": languageKey(language), "as4local": "A", "stext": fields["DDTEXT"],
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
