package toolkit

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"sap-mcp/internal/source"
)

// Each argument has a limit: that of its max tag, else of its name, else of its type.
const (
	maxNumber    = math.MaxInt32
	maxText      = 1 << 10 // bytes
	maxItems     = 5000
	maxListBytes = 1 << 20 // as sent
)

// maxArguments is far more than any tool takes.
const maxArguments = 100

// longTexts are the arguments that hold more than a name, with their limits in bytes.
var longTexts = map[string]int{
	"source": source.MaxSource, "old_string": source.MaxSource, "new_string": source.MaxSource,
	"query": 1 << 20, "where": 1 << 20, "order_by": 1 << 20, "texts": 1 << 20, "code": 1 << 20,
	"value": 64 << 10, "pattern": 16 << 10, "path": 4 << 10, "directory": 4 << 10,
}

// limitOf returns the largest number, the most bytes of a text or the most items of a list.
func limitOf(name string, field reflect.StructField) int {
	tagged, _ := strconv.Atoi(field.Tag.Get("max"))
	switch kindOf(field.Type) {
	case reflect.Int:
		return cmp.Or(tagged, maxNumber)
	case reflect.String:
		return cmp.Or(tagged, longTexts[name], maxText)
	case reflect.Slice:
		return cmp.Or(tagged, maxItems)
	default:
		return 0
	}
}

func kindOf(t reflect.Type) reflect.Kind {
	if t.Kind() == reflect.Pointer {
		return t.Elem().Kind()
	}
	return t.Kind()
}

// checkLimit looks at the decoded value, so that it holds for a type that decodes itself too.
func checkLimit(value reflect.Value, limit int) error {
	value = reflect.Indirect(value)
	switch value.Kind() {
	case reflect.Int:
		if value.Int() > int64(limit) {
			return fmt.Errorf("%d is past the limit of %d", value.Int(), limit)
		}
	case reflect.String:
		if value.Len() > limit {
			return fmt.Errorf("%d bytes are past the limit of %s", value.Len(), byteSize(limit))
		}
	case reflect.Slice:
		return checkItems(value, limit)
	case reflect.Struct:
		for _, member := range argumentsOf(value.Type()) {
			if err := checkLimit(value.FieldByIndex(member.field.Index), member.limit); err != nil {
				return fmt.Errorf("%s: %w", member.name, err)
			}
		}
	default:
	}
	return nil
}

func checkItems(list reflect.Value, limit int) error {
	if list.Len() > limit {
		return fmt.Errorf("%d items are past the limit of %d; give the list in parts", list.Len(), limit)
	}
	for i := range list.Len() {
		if err := checkLimit(list.Index(i), maxText); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

// statedLimit is the limit in the words of the reference.
func (a argument) statedLimit() string {
	switch kindOf(a.field.Type) {
	case reflect.Int:
		return strconv.Itoa(a.limit)
	case reflect.String:
		return byteSize(a.limit)
	case reflect.Slice:
		return fmt.Sprintf("%d items", a.limit)
	default:
		return ""
	}
}

func byteSize(bytes int) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	default:
		return fmt.Sprintf("%d bytes", bytes)
	}
}

// maxEcho is the most characters of an argument that a failure repeats.
const maxEcho = 200

func clip(text string) string {
	if Fits(text, maxEcho) {
		return text
	}
	return fmt.Sprintf("%.*s…", maxEcho, text)
}

// clipEchoes shortens each long argument that a message repeats, as given, quoted or in upper case.
func (raw rawArguments) clipEchoes(message string) string {
	for name, value := range raw {
		if len(value) <= maxEcho || len(message) <= maxEcho {
			continue
		}
		for _, text := range raw.texts(name) {
			text = strings.TrimSpace(text)
			if len(text) <= maxEcho || len(text) > len(message) {
				continue
			}
			for _, form := range []string{text, strings.ToUpper(text), strings.ToLower(text)} {
				quoted := strconv.Quote(form)
				quoted = quoted[1 : len(quoted)-1]
				message = strings.ReplaceAll(message, form, clip(form))
				message = strings.ReplaceAll(message, quoted, clip(quoted))
			}
		}
	}
	return message
}
