package dictionary

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Domain is a DOMA.
type Domain struct {
	Description string
	Type        BuiltIn
	// OutputLength 0 leaves it to SAP, which computes it at activation.
	OutputLength, OutputStyle int
	ConversionExit            string
	Sign, Lowercase, AmPm     bool
	ValueTable                string
	Values                    []FixedValue
}

// FixedValue is a single value, or with High an interval.
type FixedValue struct{ Low, High, Text string }

const (
	maxFixedValue  = 10
	maxFixedValues = 9999
)

// ParseDomain reads the text of a domain.
func ParseDomain(text string) (Domain, error) {
	const unset = -1
	d := Domain{OutputLength: unset}
	err := parse(text, d.fields())
	if d.OutputLength == unset {
		d.OutputLength = d.usualOutputLength()
	}
	return d, err
}

// Format implements Definition.
func (d Domain) Format() string { return format(d.fields()) }

// Title implements Definition.
func (d Domain) Title() string { return d.Description }

func (d Domain) usualOutputLength() int {
	if d.Type.Name == "CHAR" || d.Type.Name == "NUMC" {
		return d.Type.Length
	}
	return 0
}

func (d *Domain) fields() []field {
	return []field{
		description(&d.Description),
		single("type", d.Type.String, func(value string) (err error) {
			d.Type, err = ParseBuiltIn(value)
			return err
		}),
		number("output_length", &d.OutputLength, d.usualOutputLength(), 999999),
		number("output_style", &d.OutputStyle, 0, 99),
		name("conversion_exit", &d.ConversionExit, 5),
		flag("sign", &d.Sign),
		flag("lowercase", &d.Lowercase),
		flag("am_pm", &d.AmPm),
		name("value_table", &d.ValueTable, maxName),
		{key: "value", repeats: true, hasArgument: true, show: d.showValues, read: d.readValue},
	}
}

func (d *Domain) showValues() (lines []string) {
	literal := func(value string) string { return "'" + strings.ReplaceAll(value, "'", "''") + "'" }
	for _, v := range d.Values {
		bounds := literal(v.Low)
		if v.High != "" {
			bounds += ".." + literal(v.High)
		}
		lines = append(lines, " "+bounds+": "+Quote(v.Text))
	}
	return lines
}

var boundsPattern = regexp.MustCompile(`^'((?:[^']|'')*)'(?: *\.\. *'((?:[^']|'')*)')?$`)

func (d *Domain) readValue(bounds, text string) (err error) {
	match := boundsPattern.FindStringSubmatch(bounds)
	if match == nil {
		return errors.New("a fixed value reads value 'A': text, and an interval value 'A'..'C': text")
	}
	plain := func(literal string) string { return strings.TrimRight(strings.ReplaceAll(literal, "''", "'"), " ") }
	v := FixedValue{Low: plain(match[1]), High: plain(match[2])}
	for _, bound := range []string{v.Low, v.High} {
		if err := checkText(bound, maxFixedValue); err != nil {
			return fmt.Errorf("value %.40q: %w", bound, err)
		}
	}
	if len(d.Values) == maxFixedValues {
		return fmt.Errorf("a domain has at most %d fixed values", maxFixedValues)
	}
	v.Text, err = parseText(text, MaxDescription)
	d.Values = append(d.Values, v)
	return err
}
