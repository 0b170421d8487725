package toolkit

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// ofSize returns a value of the argument's type that measures size, or nil if it has no size.
func ofSize(t reflect.Type, size int) any {
	switch kindOf(t) {
	case reflect.Int:
		return size
	case reflect.String:
		return strings.Repeat("x", size)
	case reflect.Slice:
		if t.Elem().Kind() != reflect.Struct {
			return slices.Repeat([]string{"x"}, size)
		}
		item := map[string]any{}
		for _, member := range argumentsOf(t.Elem()) {
			item[member.name] = ofSize(member.field.Type, 1)
		}
		return slices.Repeat([]any{item}, size)
	default:
		return nil
	}
}

func TestEveryArgumentHasALimitThatHoldsFromBothSides(t *testing.T) {
	t.Parallel()
	tried := map[string]bool{}
	for _, tool := range ProductTools {
		for _, a := range tool.arguments {
			kind := fmt.Sprint(a.field.Type, a.limit)
			if kindOf(a.field.Type) == reflect.Bool || tried[kind] {
				continue
			}
			tried[kind] = true
			decode := func(size int) error {
				value, _ := json.Marshal(ofSize(a.field.Type, size))
				return a.decode(value, reflect.New(a.field.Type).Elem())
			}
			if at, past := decode(a.limit), decode(a.limit+1); at != nil || past == nil || len(past.Error()) > maxEcho {
				t.Errorf("%s %s: at its limit of %d: %v; past it: %.300v", tool.Name, a.name, a.limit, at, past)
			}
		}
	}
}

func TestLimitsHoldInsideListsAndForTheSystem(t *testing.T) {
	t.Parallel()
	f := serveTools(t, Options{Mode: "full"}, ProductTools...)
	long := strings.Repeat("x", maxText+1)
	f.wantStart("GetSystemInfo", `{"system":"`+long+`"}`, "error: argument system: 1025 bytes are past the limit of 1 KiB")
	f.wantStart("GetSystemInfo", "{"+strings.Repeat(`"a":1,`, maxArguments)+`"a":1}`,
		"error: there are more arguments than the limit of 100")
	f.wantStart("Activate", `{"objects":["a","`+long+`"]}`, "error: argument objects: item 2: 1025 bytes")
	f.wantStart("RunReport", `{"name":"z","params":{"`+long+`":1}}`, "error: argument params: item 1: name: 1025 bytes")
}

func TestFailureClipsWhatItRepeats(t *testing.T) {
	t.Parallel()
	f := serveTools(t, Options{}, madeUp("Refuse", func(_ context.Context, _ *Call, in echoArgs) (string, error) {
		given := in.Name + strings.Join(in.List, "")
		return "", fmt.Errorf("%q is not %s, so fix it", given, Canonical(given))
	}))
	long := strings.Repeat(`ü\"`, 300)
	for _, c := range []struct{ tool, arguments, end string }{
		{"Refuse", `{"name":"` + long + `"}`, "so fix it"},
		{"Refuse", `{"name":"a","list":["` + long + `"]}`, "so fix it"},
		{"Refuse", `{"` + long + `":1}`, "text, list"},
		{strings.Repeat("x", 5000), `{}`, `…"`},
	} {
		if got := f.ask(c.tool, c.arguments); utf8.RuneCountInString(got) > 2*maxEcho+50 || !strings.HasSuffix(got, c.end) {
			t.Errorf("the failure is %q", got)
		}
	}
}

func TestOutputLimitCountsAllBlocks(t *testing.T) {
	t.Parallel()
	const limit = 1000
	f := serveTools(t, Options{MaxOutput: limit}, madeUp("Say", func(_ context.Context, c *Call, _ struct{}) (string, error) {
		c.Blocks = []string{strings.Repeat("b", limit), "hash: 1234"}
		c.Note("%s", strings.Repeat("c", limit))
		return strings.Repeat("a", limit), nil
	}))
	got := f.ask("Say", "{}")
	if size := len(got) - len("\n\n\n"); size != limit || strings.Count(got, "[CUT: ") != 3 || !strings.Contains(got, "\nhash: 1234\n") {
		t.Errorf("%d characters: %q", size, got)
	}
}
