package adt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sap-mcp/internal/object"
)

// TextKind is the kind of a text element, as the ID of a row of TEXTPOOL.
type TextKind string

// The kinds that ADT serves. A program's title is its description instead.
const (
	Symbol        TextKind = "I"
	SelectionText TextKind = "S"
	ListHeading   TextKind = "T" // its key is empty
	ColumnHeading TextKind = "H" // its keys are 001 to 004
)

type textKind struct {
	kind  TextKind
	word  string
	part  object.Include
	key   *regexp.Regexp
	keys  string // what key takes, in words
	limit int
}

var textKinds = []textKind{
	{Symbol, "symbol", object.Symbols, regexp.MustCompile(`^[^\s=]{3}$`), "three characters", 255},
	{SelectionText, "selection", object.Selections, regexp.MustCompile(`^[^\s=]{1,8}$`), "a name of at most 8 characters", 30},
	{ListHeading, "list_heading", object.Headings, regexp.MustCompile(`^$`), "empty", 70},
	{ColumnHeading, "column_heading", object.Headings, regexp.MustCompile(`^00[1-4]$`), "001 to 004", 255},
}

func (k TextKind) rank() int {
	return slices.IndexFunc(textKinds, func(known textKind) bool { return known.kind == k })
}

func (k TextKind) traits() textKind {
	if rank := k.rank(); rank >= 0 {
		return textKinds[rank]
	}
	return textKind{word: "text of kind " + string(k)}
}

// TextKindNamed is the kind whose texts have names that begin with the word.
func TextKindNamed(word string) (TextKind, bool) {
	for _, known := range textKinds {
		if known.word == word {
			return known.kind, true
		}
	}
	return "", false
}

// PoolText is a text element.
type PoolText struct {
	Kind TextKind
	Key  string
	Text string
	// Length is the room that a symbol has, in any language. It is 0 for other kinds.
	Length int
	// FromDictionary marks a selection text that SAP takes from the field's label.
	FromDictionary bool
}

// Name is such as "symbol 001".
func (t PoolText) Name() string { return strings.TrimSpace(t.Kind.traits().word + " " + t.Key) }

// IsAbsent reports whether the text is one that a pool does not store, such as that of a parameter without any.
func (t PoolText) IsAbsent() bool {
	return t.Text == "" && !t.FromDictionary && (t.Kind != Symbol || t.Length == 0)
}

// Stored leaves out what SAP does not keep or replaces, so that equal texts compare equal.
func (t PoolText) Stored() PoolText {
	t.Text = strings.TrimRight(t.Text, " ")
	if t.Kind == Symbol {
		t.Length = cmp.Or(t.Length, utf8.RuneCountInString(t.Text))
	} else {
		t.Length = 0
	}
	if t.FromDictionary {
		t.Text = ""
	}
	return t
}

// Check refuses what SAP would refuse, or would read as another entry.
func (t PoolText) Check(owner object.Type) error {
	traits, length := t.Kind.traits(), utf8.RuneCountInString(t.Text)
	var fault string
	switch {
	case !slices.Contains(owner.PoolParts(), traits.part):
		fault = "a " + owner.Label() + " has no such texts"
	case !traits.key.MatchString(t.Key) || strings.HasPrefix(t.Key, "@") || strings.ContainsFunc(t.Key, unicode.IsControl):
		fault = "its key must be " + traits.keys
	case !utf8.ValidString(t.Text) || strings.ContainsFunc(t.Text, func(r rune) bool { return r < ' ' && r != '\t' }):
		fault = "the text holds a line end or another control character"
	case max(length, t.Length) > traits.limit:
		fault = fmt.Sprintf("%d characters are past the limit of %d", max(length, t.Length), traits.limit)
	case t.Length > 0 && length > t.Length:
		fault = fmt.Sprintf("the text has %d characters, and its length is %d", length, t.Length)
	case t.Kind == SelectionText && strings.TrimRight(t.Text, " ") == noSelectionText:
		fault = "that is SAP's mark for a missing text"
	case t.FromDictionary && t.Kind != SelectionText:
		fault = "only a selection text can come from the dictionary"
	default:
		return nil
	}
	return fmt.Errorf("%.40s: %s", t.Name(), fault)
}

// TextPool holds the text elements of a program, class or function group.
type TextPool []PoolText

func byKindAndKey(a, b PoolText) int {
	return cmp.Or(cmp.Compare(a.Kind.rank(), b.Kind.rank()), cmp.Compare(a.Key, b.Key))
}

// Find returns the pool's text of the same kind and key, which is absent if there is none.
func (p TextPool) Find(like PoolText) PoolText {
	if i := slices.IndexFunc(p, func(t PoolText) bool { return t.Kind == like.Kind && t.Key == like.Key }); i >= 0 {
		return p[i]
	}
	return PoolText{Kind: like.Kind, Key: like.Key}
}

// With returns a pool in which the text replaces that of its kind and key.
func (p TextPool) With(text PoolText) TextPool {
	return append(slices.DeleteFunc(slices.Clone(p), func(t PoolText) bool { return t.Kind == text.Kind && t.Key == text.Key }), text)
}

// Part returns the texts that ADT serves in one part.
func (p TextPool) Part(part object.Include) TextPool {
	return slices.DeleteFunc(slices.Clone(p), func(t PoolText) bool { return t.Kind.traits().part != part })
}

// Changes lists the texts of next that differ from those of the pool. One that next lacks is listed as absent.
func (p TextPool) Changes(next TextPool) TextPool {
	var changes TextPool
	for _, text := range slices.Concat(next, p) {
		if now := next.Find(text); now.Stored() != p.Find(text).Stored() {
			changes = append(changes, now)
		}
	}
	slices.SortFunc(changes, byKindAndKey)
	return slices.Compact(changes)
}

// Names lists the names of the first texts.
func (p TextPool) Names() string {
	const most = 10
	var names []string
	for _, text := range p[:min(most, len(p))] {
		names = append(names, text.Name())
	}
	if len(p) > most {
		names = append(names, fmt.Sprintf("%d more", len(p)-most))
	}
	return strings.Join(names, ", ")
}
