package runs

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/sqldb"
)

// screenField is a parameter or a select-option. Its letter may also be CHECKBOX or RADIO.
type screenField struct {
	sqldb.FieldType
	name, group                      string
	isParameter, keepsCase, hasZeros bool
}

// selectionScreen reads the fields from the declarations of a report.
func (s *Runtime) selectionScreen(report *repo.Object) (screen []screenField) {
	declared := map[string]screenField{}
	for _, source := range s.ActiveUnit(report) {
		for _, statement := range source.Statements() {
			keyword, words := statement.Keyword(), statement.Words()
			if len(words) < 2 || !slices.Contains([]string{"PARAMETERS", "PARAMETER", "SELECT-OPTIONS", "DATA", "TYPES"}, keyword) {
				continue
			}
			field := s.declaredField(words[1:], declared)
			field.isParameter = strings.HasPrefix(keyword, "PARAMETER")
			if declared[field.name] = field; field.isParameter || keyword == "SELECT-OPTIONS" {
				screen = append(screen, field)
			}
		}
	}
	return screen
}

func (s *Runtime) declaredField(words []string, declared map[string]screenField) screenField {
	after := func(word string) string {
		if at := slices.Index(words, word); at > 0 && at+1 < len(words) {
			return words[at+1]
		}
		return ""
	}
	name, length, _ := strings.Cut(strings.TrimSuffix(words[0], ")"), "(")
	typeName := cmp.Or(after("TYPE"), after("LIKE"), after("FOR"), "C")
	field, isLocal := declared[typeName]
	if !isLocal {
		field = screenField{FieldType: s.namedType(typeName), hasZeros: strings.HasSuffix(typeName, "KUNNR")}
	}
	if n, err := strconv.Atoi(cmp.Or(length, after("LENGTH"))); err == nil {
		if field.Length = n; field.Letter == "P" {
			field.Length = 2*n - 1
		}
	}
	if n, err := strconv.Atoi(after("DECIMALS")); err == nil {
		field.Decimals = n
	}
	field.name, field.group = name, after("GROUP")
	field.keepsCase = slices.Contains(words, "LOWER") || slices.Contains(words, "NO-DISPLAY")
	switch {
	case after("AS") == "CHECKBOX":
		field.Letter = "CHECKBOX"
	case field.group != "":
		field.Letter = "RADIO"
	}
	return field
}

var (
	abapTypes = map[string]sqldb.FieldType{
		"C": {Letter: "C", Length: 1}, "N": {Letter: "N", Length: 1}, "X": {Letter: "X", Length: 1}, "P": {Letter: "P", Length: 15},
		"D": {Letter: "D"}, "T": {Letter: "T"}, "I": {Letter: "I"}, "F": {Letter: "F"}, "STRING": {Letter: "g"},
		"INT1": {Letter: "b"}, "INT2": {Letter: "s"}, "INT8": {Letter: "8"}, "DECFLOAT16": {Letter: "a"}, "DECFLOAT34": {Letter: "e"},
		"DATS": {Letter: "D"}, "TIMS": {Letter: "T"}, "SY-DATUM": {Letter: "D"}, "SY-UZEIT": {Letter: "T"},
		"ABAP_BOOL": {Letter: "C", Length: 1}, "XFELD": {Letter: "C", Length: 1}, "FLAG": {Letter: "C", Length: 1},
	}
	sizedElement = regexp.MustCompile(`^(CHAR|NUMC)(\d+)$`)
)

// namedType takes a type that it does not know for a text as long as RSPARAMS allows.
func (s *Runtime) namedType(name string) sqldb.FieldType {
	if t, known := abapTypes[name]; known {
		return t
	}
	if match := sizedElement.FindStringSubmatch(name); match != nil {
		length, _ := strconv.Atoi(match[2]) // digits
		return sqldb.FieldType{Letter: name[:1], Length: length}
	}
	t, _ := s.DB.TypeOf(name)
	t.Letter, t.Length = cmp.Or(t.Letter, "C"), cmp.Or(t.Length, 45)
	return t
}
