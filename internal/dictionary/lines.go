package dictionary

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// field ties a key of the text to a member of a definition, in both directions.
type field struct {
	key string // empty for a last field, which takes all other lines
	// show returns what follows the key on each of the field's lines.
	show func() []string
	// read takes what stands before and after the colon.
	read func(argument, value string) error

	required, repeats, hasArgument bool
}

func (f field) needed() field {
	f.required = true
	return f
}

func format(fields []field) string {
	var text strings.Builder
	for _, f := range fields {
		for _, rest := range f.show() {
			text.WriteString(strings.TrimRight(f.key+rest, " ") + "\n")
		}
	}
	return text.String()
}

// An argument may hold a colon between single quotes.
var linePattern = regexp.MustCompile(`^([A-Za-z_]*)((?:'[^']*'|[^:'])*):(.*)$`)

func parse(text string, fields []field) error {
	seen := map[string]bool{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := parseLine(line, fields, seen); err != nil {
			return &SyntaxError{Line: i + 1, Reason: err.Error()}
		}
	}
	for _, f := range fields {
		if f.required && !seen[f.key] {
			return &SyntaxError{Reason: fmt.Sprintf("the line %q is missing", f.key+": …")}
		}
	}
	return nil
}

func parseLine(line string, fields []field, seen map[string]bool) error {
	match := linePattern.FindStringSubmatch(line)
	if match == nil {
		return fmt.Errorf(`%.40q is not of the form "key: value"`, line)
	}
	key, argument := strings.ToLower(match[1]), strings.TrimSpace(match[2])
	i := slices.IndexFunc(fields, func(f field) bool { return f.key == key || f.key == "" })
	if i >= 0 && fields[i].key == "" {
		argument = strings.TrimSpace(match[1] + match[2])
	}
	switch {
	case i < 0 || argument != "" && !fields[i].hasArgument:
		return fmt.Errorf("unknown key %.40q; use %s", strings.TrimSpace(match[1]+match[2]), keysOf(fields))
	case seen[key] && !fields[i].repeats:
		return fmt.Errorf("%s is given twice", key)
	}
	seen[key] = true
	return fields[i].read(argument, strings.TrimSpace(match[3]))
}

func keysOf(fields []field) string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return strings.Join(keys, ", ")
}

// single is a field of one line, which an empty value leaves out.
func single(key string, show func() string, read func(value string) error) field {
	return field{
		key: key,
		show: func() []string {
			if value := show(); value != "" {
				return []string{": " + value}
			}
			return nil
		},
		read: func(_, value string) error { return read(value) },
	}
}

func description(text *string) field {
	return single("description", func() string { return Quote(*text) }, func(value string) (err error) {
		*text, err = parseText(value, MaxDescription)
		return err
	})
}

func name(key string, member *string, limit int) field {
	return single(key, func() string { return *member }, func(value string) (err error) {
		if value != "" {
			*member, err = parseName(value, limit)
		}
		return err
	})
}

func flag(key string, member *bool) field {
	show := func() string {
		if *member {
			return "true"
		}
		return ""
	}
	return single(key, show, func(value string) error {
		if *member = strings.EqualFold(value, "true"); !*member && !strings.EqualFold(value, "false") {
			return fmt.Errorf("%s is true or false, not %.40q", key, value)
		}
		return nil
	})
}

// number has no line while it is at its usual value.
func number(key string, member *int, usual, limit int) field {
	show := func() string {
		if *member == usual {
			return ""
		}
		return strconv.Itoa(*member)
	}
	return single(key, show, func(value string) (err error) {
		*member, err = parseNumber(value, limit)
		return err
	})
}

func parseNumber(value string, limit int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 || n > limit {
		return 0, fmt.Errorf("%.40q is not a number from 0 to %d", value, limit)
	}
	return n, nil
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_/$%<>&=.-]+$`)

func parseName(value string, limit int) (string, error) {
	if len(value) > limit || !namePattern.MatchString(value) {
		return "", fmt.Errorf("%.40q is not a name of at most %d characters", value, limit)
	}
	return strings.ToUpper(value), nil
}

// Quote protects a text that would not survive bare on a line.
func Quote(text string) string {
	if text != strings.TrimSpace(text) || Unquote(text) != text || strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// Unquote is the inverse of Quote.
func Unquote(value string) string {
	if text, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		return text
	}
	return value
}

func parseText(value string, limit int) (string, error) {
	text := strings.TrimRight(Unquote(value), " ") // SAP keeps no trailing blanks
	return text, checkText(text, limit)
}

func checkText(text string, limit int) error {
	unfit := func(r rune) bool { return r < ' ' && r != '\t' || r == 0xFFFE || r == 0xFFFF }
	switch length := utf8.RuneCountInString(text); {
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unfit):
		return errors.New("the text holds a control character or is not UTF-8")
	case length > limit:
		return fmt.Errorf("the text has %d characters, and the limit is %d", length, limit)
	default:
		return nil
	}
}
