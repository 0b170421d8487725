package sim

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sap-mcp/internal/abap"
)

// The versions of a source.
const (
	Active   = "active"
	Inactive = "inactive"
)

const (
	mainPart = "main"
	testPart = "testclasses"
)

// classParts are the sources of a class, in the order of its metadata.
var classParts = []string{"definitions", "implementations", "macros", testPart, mainPart}

func partPath(part string) string {
	if part == mainPart {
		return "source/main"
	}
	return "includes/" + part
}

// revision is one saved text. It never changes.
type revision struct {
	text         string // with LF line ends
	version      string // Active or Inactive
	author       string
	changedAt    time.Time
	statements   func() []abap.Statement
	declarations func() *declarations
	upper        func() string // for a quick look before parsing
}

func newRevision(text, version, author string, changedAt time.Time) *revision {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	statements := sync.OnceValue(func() []abap.Statement { return abap.Statements(text) })
	return &revision{
		text: text, version: version, author: author, changedAt: changedAt,
		statements:   statements,
		declarations: sync.OnceValue(func() *declarations { return readDeclarations(statements()) }),
		upper:        sync.OnceValue(func() string { return strings.ToUpper(text) }),
	}
}

// etag is unquoted: the time of the change, the version and a suffix.
func (r *revision) etag() string {
	state := "001"
	if r.version == Inactive {
		state = "000"
	}
	return r.changedAt.Format(timestamp) + state + "1"
}

// part is one source of an object. At least one of its versions exists.
type part struct{ active, inactive *revision }

// read returns the version asked for, or else the one that exists. The draft
// wins unless the active version is asked for.
func (p part) read(version string) *revision {
	if p.inactive == nil || version == Active && p.active != nil {
		return p.active
	}
	return p.inactive
}

// nextChange is the time for a change of the part. ETags have whole seconds
// and tests are quicker than that, so it always lies after the last change.
func (p part) nextChange() time.Time {
	next := now()
	for _, r := range []*revision{p.active, p.inactive} {
		if r != nil && !next.After(r.changedAt) {
			next = r.changedAt.Add(time.Second)
		}
	}
	return next
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// object is a snapshot of a repository object. A change stores a copy.
type object struct {
	kind         *kind
	name         string
	group        string // of a function module or a group's include
	pkg          string // of a package: its superpackage
	description  string
	language     string // the original one; empty means EN
	isPool       bool   // stands for the text pool in the lock table
	variant      string // the value of its kind's variant, if a request created it
	isExtension  bool   // of a service or behavior definition
	createdBy    string
	createdAt    time.Time
	parts        map[string]part
	versions     []storedVersion   // oldest first
	translations map[string]Form   // by language
	transport    transportSettings // of a package
	extras       FormExtras
}

func (o *object) key() objectKey {
	if o.isPool {
		return keyOf(o.kind.name+" "+wholePool, o.name)
	}
	return keyOf(o.kind.name, o.name)
}

// source returns a version of a part, or nil if the object lacks the part.
func (o *object) source(part, version string) *revision { return o.parts[part].read(version) }

// partNames lists the parts that exist.
func (o *object) partNames() []string {
	return slices.DeleteFunc(slices.Clone(classParts), func(name string) bool { return o.parts[name] == part{} })
}

// drafts lists the parts that have an inactive version.
func (o *object) drafts() []string {
	return slices.DeleteFunc(o.partNames(), func(name string) bool { return o.parts[name].inactive == nil })
}

func (o *object) withDraft(name, text, author string) *object {
	p := o.parts[name]
	p.inactive = newRevision(text, Inactive, author, p.nextChange())
	return o.withPart(name, p)
}

func (o *object) withPart(name string, p part) *object {
	changed := *o
	changed.parts = maps.Clone(o.parts)
	changed.parts[name] = p
	return &changed
}
