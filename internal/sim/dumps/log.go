// Package dumps keeps short dumps and shows them as ST22 does.
package dumps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// Dump describes a short dump to add.
type Dump struct {
	Error     string // such as COMPUTE_INT_ZERODIVIDE
	Exception string // the class that was not caught, if any
	ShortText string
	Analysis  string      // the reason, in a sentence or more
	User      string      // the system's own by default
	At        time.Time   // now by default
	Language  string      // EN by default, or DE
	Stack     []repo.Site // the failing line first, then its callers
	Variables []DumpVariable
}

// DumpVariable is a variable of the procedure that failed.
type DumpVariable struct{ Name, Value string }

// writtenDump never changes.
type writtenDump struct {
	Dump
	key   string           // the id without its escapes
	stack []repo.CodePoint // never empty
	pkg   string
}

// Log holds the short dumps.
type Log struct {
	*repo.Repository
	mu      sync.Mutex
	written []*writtenDump
}

// New returns an empty Log and adds its routes.
func New(repository *repo.Repository) *Log {
	s := &Log{Repository: repository}
	s.Serve(s.dumpRoutes())
	return s
}

// AddDump writes a short dump and returns its id, escaped as in the feed.
func (s *Log) AddDump(dump Dump) (id string) {
	d := &writtenDump{Dump: dump}
	d.User, d.Language = s.UserOrDefault(d.User), strings.ToUpper(cmp.Or(d.Language, "EN"))
	d.At, d.Variables = cmp.Or(d.At, web.Now()).UTC().Truncate(time.Second), slices.Clone(d.Variables)
	if len(d.Stack) == 0 {
		d.Stack = []repo.Site{{Name: "SAPMHTTP", Line: 1}}
	}
	for _, site := range d.Stack {
		d.stack = append(d.stack, s.PointAt(site))
	}
	if o := d.stack[0].Object; o != nil {
		d.pkg = s.Objects.PackageOf(o)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	d.key = fmt.Sprintf("%s%-32s%-12s%s%9d", d.At.Format(web.Timestamp), s.InstanceName(), d.User, s.Options().Client, len(s.written))
	s.written = append(s.written, d)
	return web.Escape(d.key)
}

// all returns the dumps in the order in which they were added.
func (s *Log) all() []*writtenDump {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.written)
}

func (d *writtenDump) uri() string    { return web.ADTRoot + "/runtime/dump/" + web.Escape(d.key) }
func (d *writtenDump) guiURI() string { return web.ADTRoot + "/vit/runtime/dumps/" + web.Escape(d.key) }
