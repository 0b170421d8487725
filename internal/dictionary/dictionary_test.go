package dictionary

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// maker makes random definitions whose texts are full of what the format itself uses.
type maker struct{ *rand.Rand }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) text(limit int) string {
	var text string
	for range m.IntN(limit + 1) {
		text += pick(m, "a", "Z", "1", " ", `"`, `"`, "'", ":", ".", `\`, "(", "&", "<", "ü", "漢", "\t", "\u00A0", "\u2028", "`")
	}
	return strings.TrimRight(text, " ")
}

func (m maker) name() string { return pick(m, "ZKITE", "/ACME/KITE", "INT4", "DOMAIN", "CLASS") }

func (m maker) flag() bool { return m.IntN(2) == 0 }

func (m maker) builtIn() BuiltIn {
	name := pick(m, slices.Sorted(maps.Keys(builtIns))...)
	if builtIns[name] != needsLength && m.flag() {
		return usual(name)
	}
	return BuiltIn{name, m.IntN(20), m.IntN(3)}
}

func (m maker) typeOf(kinds ...Kind) Type {
	kind := pick(m, append(kinds, OfBuiltIn, RefToBuiltIn, RefToDictionary, RefToClass)...)
	if kind.IsBuiltIn() {
		return Type{Kind: kind, BuiltIn: m.builtIn()}
	}
	return Type{Kind: kind, Name: m.name()}
}

func (m maker) label(limit int) Label { return Label{m.text(pick(m, 0, limit)), pick(m, 0, 7, limit)} }

func (m maker) definitions() map[string]Definition {
	domain := Domain{
		Description: m.text(60), Type: m.builtIn(), OutputLength: m.IntN(20), OutputStyle: m.IntN(3), ConversionExit: pick(m, "", "ALPHA"),
		Sign: m.flag(), Lowercase: m.flag(), AmPm: m.flag(), ValueTable: pick(m, "", m.name()),
	}
	table := TableType{
		Description: m.text(3), Row: m.typeOf(OfDictionary, RangeOfBuiltIn, RangeOfDictionary), RangeRow: pick(m, "", m.name()),
		Access: pick(m, Standard, Sorted, Hashed, Index, AnyAccess), InitialRows: m.IntN(3),
		Key: Key{Uniqueness: pick(m, Unique, NonUnique, AnyUniqueness),
			Definition: pick(m, StandardKey, RowKey, ComponentsKey, EmptyKey, AnyKey)},
	}
	messages := MessageClass{Description: m.text(60)}
	binding := ServiceBinding{Description: m.text(60), Binding: Binding{"ODATA", pick(m, "V2", "V4"), m.flag()}}
	for i := range 1 + m.IntN(4) {
		domain.Values = append(domain.Values, FixedValue{m.text(10), m.text(pick(m, 0, 10)), m.text(60)})
		messages.Messages = append(messages.Messages, Message{fmt.Sprintf("%03d", i*111), m.text(pick(m, 3, MaxMessage)), m.flag()})
		binding.Services = append(binding.Services, Service{m.name(), fmt.Sprintf("%04d", i), m.name()})
		if table.Key.Definition == ComponentsKey {
			table.Key.Components = append(table.Key.Components, m.name())
		}
	}
	return map[string]Definition{"DOMA": domain, "TTYP": table, "MSAG": messages, "SRVB": binding, "DTEL": DataElement{
		Description: m.text(60), Type: m.typeOf(OfDomain),
		Short: m.label(MaxShort), Medium: m.label(MaxMedium), Long: m.label(MaxLong), Heading: m.label(MaxHeading),
		SearchHelp: pick(m, "", m.name()), SearchHelpParameter: pick(m, "", m.name()), ParameterID: pick(m, "", "BUK"),
		ComponentName:  pick(m, "", m.name()),
		NoInputHistory: m.flag(), ChangeDocument: m.flag(), LeftToRight: m.flag(), NoBidiFiltering: m.flag(),
	}}
}

func TestEveryDefinitionSurvivesItsText(t *testing.T) {
	t.Parallel()
	m := maker{rand.New(rand.NewPCG(1, 2))}
	for range 500 {
		for label, want := range m.definitions() {
			text := want.Format()
			for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", " \r\n\r\n  ")} {
				if got, err := Parse(label, saved); err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s\nreads as %#v (%v)\nwant %#v", saved, got, err, want)
				}
			}
		}
	}
}

func TestExamplesAreCanonical(t *testing.T) {
	t.Parallel()
	for label, example := range examples {
		if got, err := Canonical(label, example, ""); err != nil || got != example {
			t.Errorf("%s becomes\n%s(%v)", example, got, err)
		}
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ label, text, want string }{
		{"DOMA", "\n<doma:domain", "line 2: unknown key"},
		{"DOMA", "define domain", `not of the form "key: value"`},
		{"DOMA", "type: abap.char", "needs a length"},
		{"DOMA", "type: abap.char(99999999999999999999)", "not a number"},
		{"DOMA", "sign: true\nsign: false", "line 2: sign is given twice"},
		{"DOMA", "sign: yes", "true or false"},
		{"DOMA", "value A: Air", "value 'A': text"},
		{"DOMA", "value '12345678901': Long", "limit is 10"},
		{"DTEL", "type: ZKITE", "none of domain NAME"},
		{"DTEL", "short(11): Kind", "0 to 10"},
		{"DTEL", `long: "a\nb"`, "control character"},
		{"DTEL", "long: \xFC", "not UTF-8"},
		{"DTEL", "search_help: Z HELP", "not a name"},
		{"TTYP", "access: sorted", `"row: …" is missing`},
		{"TTYP", "row: domain ZKITE", "none of NAME"},
		{"TTYP", "row: ZKITE\nkey: unique ID", "none of [standard row"},
		{"MSAG", "1: One", "not a message number"},
		{"MSAG", "001: One\n001: Two", "001 is given twice"},
		{"MSAG", "001: " + strings.Repeat("ü", 74), "74 characters"},
		{"SRVB", "binding: ODATA V4 UI", `"service: …" is missing`},
		{"SRVB", "binding: V4", "not a binding"},
	} {
		_, err := Parse(test.label, test.text)
		if _, typed := errors.AsType[*SyntaxError](err); !typed || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}
