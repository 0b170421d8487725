package dumps

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/web"
)

const (
	mediaDump     = web.MediaADT + "runtime.dump.v1+xml"
	dumpRelations = web.Relations + "runtime/dump/"
	dumpDate      = "02.01.2006"
)

// withDump finds the dump that the path names. SAP's refusal has a type and no message of its own.
func (s *Log) withDump(handle func(*web.Call, *writtenDump) (web.Reply, error)) web.Handler {
	return func(c *web.Call) (web.Reply, error) {
		for _, d := range s.all() {
			if c.HasID(d.key) {
				return handle(c, d)
			}
		}
		missing := web.Refuse(http.StatusNotFound, "notFound", "An exception was raised").Keyed("SY", "530").SubTyped("notFound")
		missing.Namespace = "com.sap.adt.runtime.dump"
		return web.Reply{}, missing
	}
}

func (s *Log) dumpDocument(c *web.Call, d *writtenDump) (web.Reply, error) {
	date, clock := d.At.Format(dumpDate), d.At.Format(time.TimeOnly)
	root := web.El("dump:dump", "title", strings.Join([]string{d.say("Runtime Error") + ":", d.Error, date, clock, d.User}, " "),
		"error", d.Error, "author", d.User, "exception", d.Exception, "terminatedProgram", d.stack[0].Program,
		"serverInstance", s.InstanceName(), "datetime", d.At.Format(time.RFC3339), "systemDate", date, "systemTime", clock,
		"language", d.Language, "xmlns:dump", web.Categories+"dump")
	return c.XML(root.Add(s.dumpLinks(d), s.dumpIndex(d)))
}

func (s *Log) dumpLinks(d *writtenDump) *web.Element {
	links := web.El("dump:links")
	add := func(relation, uri, contentType string) {
		links.Add(web.El("dump:link", "relation", relation, "uri", uri, "contentType", contentType))
	}
	add("contents", d.uri()+"/formatted", web.MediaText)
	add("self", d.uri(), mediaDump)
	add("alternate", d.guiURI(), mediaGUI)
	add(dumpRelations+"summary", d.uri()+"/summary", web.MediaHTML)
	if uri := d.stack[0].URI; uri != "" {
		add(dumpRelations+"termination", s.SystemLink(uri), "")
	}
	return links
}

// dumpIndex lists the chapters by category, not in the order of the text.
func (s *Log) dumpIndex(d *writtenDump) *web.Element {
	_, chapters := s.formatDump(d)
	slices.SortStableFunc(chapters, func(a, b dumpChapter) int { return cmp.Compare(a.category, b.category) })
	index := web.El("dump:chapters")
	for _, chapter := range chapters {
		index.Add(web.El("dump:chapter", "name", chapter.name, "title", d.say(chapter.title), "category", d.say(dumpCategories[chapter.category]),
			"line", strconv.Itoa(chapter.line), "chapterOrder", strconv.Itoa(chapter.order), "categoryOrder", strconv.Itoa(chapter.category)))
	}
	return index
}
