package dictionary

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/beevik/etree"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// slot ties a node of ADT's document to a field, in both directions.
type slot struct {
	name   string // of an element, or after @ of an attribute
	field  string // in lower case if it is worked out for each reply, and never stored
	format Format
	slots  []slot

	optional bool
	perRow   bool
}

func group(name string, slots ...slot) slot { return slot{name: name, slots: slots} }

func held(name, field string, f Format) slot { return slot{name: name, field: field, format: f} }

func fixed(name, value string, f Format) slot {
	return held(name, "", Format{func(string) string { return value }, f.read})
}

// Format converts a value between its field and the document. An initial field is empty.
type Format struct {
	Show func(stored string) string
	read func(sent string) (stored string, valid bool)
}

func unchanged(value string) string { return value }

func matching(pattern string, normal func(string) string) Format {
	valid := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }) // not at every start
	return Format{unchanged, func(sent string) (string, bool) { return normal(sent), valid().MatchString(normal(sent)) }}
}

// textOf drops trailing blanks, as a field of SAP does.
func textOf(limit int) Format {
	return matching(fmt.Sprintf(`[\t -\x{10FFFF}]{0,%d}`, limit), func(sent string) string { return strings.TrimRight(sent, " ") })
}

func nameOf(shortest, longest int) Format {
	return matching(fmt.Sprintf(`[\w/$%%<>&=.-]{%d,%d}`, shortest, longest), strings.ToUpper)
}

func digitsOf(width, limit int) Format {
	return Format{func(stored string) string { return fmt.Sprintf("%0*s", width, stored) }, func(sent string) (string, bool) {
		n, err := strconv.Atoi(sent)
		return strings.TrimLeft(strconv.Itoa(n), "0"), err == nil && n >= 0 && n <= limit
	}}
}

// Coded takes pairs of a field's code and the document's word for it.
func Coded(pairs ...string) Format {
	words, codes := map[string]string{}, map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		words[pair[0]], codes[pair[1]] = pair[1], pair[0]
	}
	return Format{func(code string) string { return cmp.Or(words[code], code) }, func(word string) (string, bool) {
		code, known := codes[word]
		return code, known
	}}
}

// show adds a slot to an element of a reply.
func (l slot) show(parent *web.Element, prefix string, document repo.Document) {
	if attribute, is := strings.CutPrefix(l.name, "@"); is {
		parent.Optional(attribute, l.format.Show(document.Fields[l.field]))
		return
	}
	occurrences := []repo.Fields{document.Fields}
	if l.perRow {
		occurrences = document.Rows
	}
	for _, fields := range occurrences {
		e := web.El(prefix + l.name)
		if l.slots == nil {
			e = web.Leaf(prefix+l.name, l.format.Show(fields[l.field]))
		}
		for _, inner := range l.slots {
			inner.show(e, prefix, repo.Document{Fields: fields, Rows: document.Rows})
		}
		parent.Add(e)
	}
}

// sent is an element of a request. Reading it notes the first fault and goes on.
type sent struct {
	*etree.Element
	fault *error
}

// take reads the slots of an element into fields, and those that repeat into the rows of a document.
func (e sent) take(slots []slot, fields repo.Fields, document *repo.Document) {
	var order []string
	for _, l := range slots {
		if attribute, is := strings.CutPrefix(l.name, "@"); is {
			e.keep(l, e.attribute(attribute), fields)
			continue
		}
		order = append(order, l.name)
		found := e.all(l.name)
		if !l.perRow && !l.optional {
			found = []sent{e.child(l.name)}
		}
		for _, child := range found {
			into := fields
			if l.perRow {
				into = repo.Fields{}
				document.Rows = append(document.Rows, into)
			}
			child.keep(l, child.Text(), into)
			child.take(l.slots, into, document)
		}
	}
	e.ordered(order...)
}

func (e sent) keep(l slot, value string, fields repo.Fields) {
	if l.format.read == nil {
		return
	}
	if stored := e.checked(l.format, value); l.field != strings.ToLower(l.field) {
		fields[l.field] = stored
	}
}

func (e sent) checked(f Format, value string) string {
	stored, valid := f.read(value)
	e.require(valid, "The value '%.80s' is not valid", value)
	return stored
}

func (e sent) require(holds bool, message string, arguments ...any) {
	if !holds && *e.fault == nil {
		*e.fault = web.InvalidData(message, arguments...).Keyed("00", "001").With("XML_PATH", e.Tag)
	}
}

func (e sent) expect(holds bool, name string) {
	e.require(holds, "System expected the element '%s'", name)
}

func (e sent) all(name string) (children []sent) {
	for _, child := range e.SelectElements(name) {
		if space := child.NamespaceURI(); space == e.NamespaceURI() || space == nsDataElement {
			children = append(children, sent{child, e.fault})
		}
	}
	return children
}

func (e sent) child(name string) sent {
	found := e.all(name)
	e.expect(found != nil, name)
	return append(found, sent{etree.NewElement(name), e.fault})[0]
}

// ordered refuses children that are out of this order.
func (e sent) ordered(names ...string) sent {
	reached := 0
	for _, child := range e.ChildElements() {
		if place := slices.Index(names, child.Tag); place >= 0 {
			e.expect(place >= reached, names[reached])
			reached = place
		}
	}
	return e
}

// attribute looks in the element's own namespace, unless the name begins with adtcore:.
func (e sent) attribute(name string) string {
	prefix, local, _ := strings.Cut(name, ":")
	space := e.NamespaceURI()
	if prefix == "adtcore" {
		space = web.NSCore
	}
	if i := slices.IndexFunc(e.Attr, func(a etree.Attr) bool { return a.Key == local && a.NamespaceURI() == space }); i >= 0 {
		return e.Attr[i].Value
	}
	return ""
}
