package sqldb

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// abapType is the type of a column or an expression.
type abapType struct {
	letter   string
	length   int // 0 means any
	decimals int
	client   bool
}

var (
	textType    = abapType{letter: "C"}
	integerType = abapType{letter: "I"}
	floatType   = abapType{letter: "F"}
	// conditionType marks a comparison, which ABAP SQL does not take as a value.
	conditionType = abapType{letter: "?"}
)

// builtinTypes are the types written abap.name.
var builtinTypes = map[string]abapType{
	"CHAR": textType, "UNIT": {letter: "C", length: 3}, "CUKY": {letter: "C", length: 5},
	"LANG": {letter: "C", length: 1}, "CLNT": {letter: "C", length: 3, client: true},
	"NUMC": {letter: "N"}, "DATS": {letter: "D", length: 8}, "TIMS": {letter: "T", length: 6},
	"INT1": {letter: "b"}, "INT2": {letter: "s"}, "INT4": integerType, "INT8": {letter: "8"},
	"DEC": {letter: "P"}, "CURR": {letter: "P"}, "QUAN": {letter: "P"}, "FLTP": floatType,
	"STRING": {letter: "g"}, "SSTRING": {letter: "g"}, "RAW": {letter: "X"}, "RAWSTRING": {letter: "y"},
}

// dataElements are the standard data elements whose type is known. All others count as text.
var dataElements = map[string]abapType{
	"MANDT": builtinTypes["CLNT"], "WAERS": builtinTypes["CUKY"], "WAERK": builtinTypes["CUKY"],
	"SPRAS": builtinTypes["LANG"], "MEINS": builtinTypes["UNIT"],
	"DATUM": builtinTypes["DATS"], "ERDAT": builtinTypes["DATS"], "AEDAT": builtinTypes["DATS"],
	"UZEIT": builtinTypes["TIMS"], "ERZET": builtinTypes["TIMS"], "INT4": integerType,
	"BUKRS": {letter: "C", length: 4}, "LAND1": {letter: "C", length: 3}, "KUNNR": {letter: "C", length: 10},
	"POSNR": {letter: "N", length: 6}, "GJAHR": {letter: "N", length: 4},
	"NETWR": {letter: "P", length: 15, decimals: 2}, "MENGE_D": {letter: "P", length: 13, decimals: 3},
	"TIMESTAMP": {letter: "P", length: 15},
}

var (
	numberPattern = regexp.MustCompile(`^(-?\d+(\.\d+)?|\d+(\.\d+)?-)$`)
	digitsPattern = regexp.MustCompile(`^\d*$`)
)

func (t abapType) integer() bool { return strings.ContainsAny(t.letter, "bsI8") }
func (t abapType) numeric() bool { return strings.ContainsAny(t.letter, "bsI8PF") }
func (t abapType) digits() bool  { return strings.ContainsAny(t.letter, "NDT") }

func (t abapType) affinity() string {
	if t.numeric() {
		return "NUMERIC"
	}
	return "TEXT"
}

// convert turns text into the stored form of this type. Empty text is the initial value.
func (t abapType) convert(text string) (string, error) {
	if t.letter != "g" {
		text = strings.TrimRight(text, " ")
	}
	if t.numeric() {
		text = cmp.Or(strings.TrimSpace(text), "0")
		if !numberPattern.MatchString(text) || t.integer() && strings.Contains(text, ".") {
			return "", fmt.Errorf("'%s' is not a valid value of type %s", text, t.letter)
		}
		if magnitude, negative := strings.CutSuffix(text, "-"); negative {
			return "-" + magnitude, nil
		}
		return text, nil
	}
	if t.digits() && !digitsPattern.MatchString(text) {
		return "", fmt.Errorf("'%s' is not a valid value of type %s", text, t.letter)
	}
	if t.length > 0 && utf8.RuneCountInString(text) > t.length {
		return "", fmt.Errorf("'%s' is not a valid value for %s(%d)", text, t.letter, t.length)
	}
	if t.digits() {
		return strings.Repeat("0", max(t.length-len(text), 0)) + text, nil
	}
	return text, nil
}

// format shows a value from SQLite as the data preview does: NULL as the initial value,
// and a number with a last position for its sign.
func (t abapType) format(value any) string {
	var text string
	switch v := value.(type) {
	case string:
		text = v
	case int64:
		text = strconv.FormatInt(v, 10)
	case float64:
		text = t.formatFloat(v)
	}
	if !t.numeric() {
		if value == nil && t.digits() {
			return strings.Repeat("0", t.length)
		}
		return text
	}
	text, negative := strings.CutPrefix(cmp.Or(text, "0"), "-")
	if t.decimals > 0 && !strings.Contains(text, ".") {
		text += "." + strings.Repeat("0", t.decimals)
	}
	if negative && strings.Trim(text, "0.") != "" {
		return text + "-"
	}
	return text + " "
}

func (t abapType) formatFloat(v float64) string {
	if t.letter == "F" {
		return strconv.FormatFloat(v, 'E', 16, 64)
	}
	scale := math.Pow10(t.decimals)
	return strconv.FormatFloat(math.Round(v*scale)/scale, 'f', t.decimals, 64)
}

// FieldType is the type of a field, or of a standard data element.
type FieldType struct {
	Letter           string
	Length, Decimals int // in characters or digits; 0 if unknown
}

// TypeOf takes a name such as BUKRS or T001-BUKRS.
func (db *DB) TypeOf(name string) (FieldType, bool) {
	t, known := dataElements[name]
	if table, column, isField := strings.Cut(name, "-"); isField {
		db.mu.Lock()
		defer db.mu.Unlock()
		fields, _ := db.dictionary.tableFields(table) // an unknown table has none
		if at := indexOf(fields, column); at >= 0 {
			t, known = fields[at].typ, true
		}
	}
	return FieldType{t.letter, t.length, t.decimals}, known
}
