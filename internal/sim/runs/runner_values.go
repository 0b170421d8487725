package runs

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"sap-mcp/internal/sim/web"
)

func fieldNamed(screen []screenField, name string) screenField {
	return screen[slices.IndexFunc(screen, func(f screenField) bool { return f.name == name })]
}

// fitValues brings the selections into the format of their fields, or prints why one does not fit.
func (r *standIn) fitValues(screen []screenField) bool {
	for i := range r.selections {
		s := &r.selections[i]
		field := fieldNamed(screen, s.Name)
		if reason := field.fitSelection(&s.Selection); reason != "" {
			r.print("REFUSED", reason, s.Name)
			r.print("FIELD", field.Letter, strconv.Itoa(field.Length), strconv.Itoa(field.Decimals))
			return false
		}
	}
	return true
}

func (f screenField) fitSelection(s *Selection) (reason string) {
	if f.isParameter {
		s.Option = "EQ"
	}
	interval := s.Option == "BT" || s.Option == "NB"
	var fits bool
	if s.Low, fits = f.fit(s.Low); fits && interval {
		s.High, fits = f.fit(s.High)
	}
	switch {
	case (s.Option == "CP" || s.Option == "NP") && !f.isText():
		return "NO_PATTERN"
	case !fits:
		return "BAD_VALUE"
	case interval && f.compare(s.Low, s.High) > 0:
		return "REVERSED"
	}
	return ""
}

func (f screenField) isText() bool   { return f.Letter == "C" || f.Letter == "g" }
func (f screenField) isNumber() bool { return strings.Contains("NPIbs8Fae", f.Letter) }

func (f screenField) compare(a, b string) int {
	if !f.isNumber() {
		return strings.Compare(a, b)
	}
	x, _ := new(big.Rat).SetString(a) // both have passed fit
	y, _ := new(big.Rat).SetString(b)
	return x.Cmp(y)
}

var (
	onlyDigits    = regexp.MustCompile(`^\d+$`)
	writtenTime   = regexp.MustCompile(`^(([01]\d|2[0-3]):?[0-5]\d:?[0-5]\d|24:?00:?00)$`)
	writtenNumber = regexp.MustCompile(`^([-+]?(\d+\.?\d*|\.\d+)|\d+\.?\d*-)$`)
	largestWhole  = map[string]string{"b": "255", "s": "32767", "I": "2147483647", "8": "9223372036854775807"}
	exactDigits   = map[string]int{"F": 16, "a": 16, "e": 34}
)

func (f screenField) fit(value string) (string, bool) {
	if f.isText() {
		return f.fitText(value)
	}
	switch value = strings.ToUpper(strings.TrimSpace(value)); f.Letter {
	case "CHECKBOX", "RADIO":
		ticked := slices.Contains([]string{"X", "Y", "YES", "TRUE", "ON", "1"}, value)
		return web.ABAPBool(ticked), ticked || slices.Contains([]string{"", "N", "NO", "FALSE", "OFF", "0"}, value)
	case "D":
		for _, layout := range []string{"20060102", time.DateOnly} {
			if day, err := time.Parse(layout, value); err == nil {
				return day.Format("20060102"), true
			}
		}
		return "00000000", value == "" || value == "00000000"
	case "T":
		value = cmp.Or(value, "000000")
		return strings.ReplaceAll(value, ":", ""), writtenTime.MatchString(value)
	case "X":
		return value, value == "" || len(value) == 2*f.Length && strings.Trim(value, "0123456789ABCDEF") == ""
	default:
		return f.fitNumber(cmp.Or(value, "0"))
	}
}

func (f screenField) fitText(value string) (string, bool) {
	if !f.keepsCase {
		value = strings.ToUpper(value)
	}
	room := f.Length - len(utf16.Encode([]rune(value)))
	if f.hasZeros && room > 0 && onlyDigits.MatchString(value) {
		value = strings.Repeat("0", room) + value
	}
	return value, f.Letter == "g" || room >= 0
}

func (f screenField) fitNumber(value string) (string, bool) {
	if !f.isNumber() || !writtenNumber.MatchString(value) {
		return "", false
	}
	negative := strings.Contains(value, "-")
	whole, fraction, _ := strings.Cut(strings.Trim(value, "+-"), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if value = strings.TrimSuffix(cmp.Or(whole, "0")+"."+fraction, "."); negative {
		value = "-" + value
	}
	if digits, floats := exactDigits[f.Letter]; floats {
		return value, len(whole)+len(fraction) <= digits
	}
	most := cmp.Or(largestWhole[f.Letter], strings.Repeat("9", max(f.Length-f.Decimals, 0)))
	inRange := cmp.Or(cmp.Compare(len(whole), len(most)), strings.Compare(whole, most)) <= 0
	return value, inRange && len(fraction) <= f.Decimals && (!negative || f.Letter != "N" && f.Letter != "b")
}

// completeRadioGroups clears the buttons beside one that was given, or prints why it cannot.
func (r *standIn) completeRadioGroups(screen []screenField) bool {
	for _, given := range slices.Clone(r.selections) {
		group := fieldNamed(screen, given.Name).group
		if group == "" {
			continue
		}
		var buttons []string
		ticked := 0
		for _, button := range slices.DeleteFunc(slices.Clone(screen), func(f screenField) bool { return f.group != group }) {
			buttons = append(buttons, button.name)
			if at := slices.IndexFunc(r.selections, func(s runnerSelection) bool { return s.Name == button.name }); at < 0 {
				r.selections = append(r.selections, runnerSelection{Selection{Name: button.name, Sign: "I", Option: "EQ"}, "P"})
			} else if r.selections[at].Low != "" {
				ticked++
			}
		}
		if ticked != 1 {
			r.print("REFUSED", "ONE_BUTTON", given.Name)
			r.print("BUTTONS", buttons...)
			return false
		}
	}
	return true
}
