package dumps

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/web"
)

const (
	mediaGUI = web.MediaADT + "sapgui"

	dumpFeedPath = web.ADTRoot + "/runtime/dumps"

	// The feed reaches no further, whatever a request asks for.
	dumpFeedDays = 8
	dumpFeedRows = 1000
)

func (s *Log) dumpRoutes() []web.Route {
	view := func(path, mediaType string, handle func(*web.Call, *writtenDump) (web.Reply, error)) web.Route {
		return web.Get("runtime/dump/{id}"+path, s.withDump(handle), mediaType).Since758()
	}
	return []web.Route{
		web.Get("runtime/dumps", s.listDumps, web.MediaFeed),
		view("", mediaDump, s.dumpDocument),
		view("/formatted", web.MediaText, func(_ *web.Call, d *writtenDump) (web.Reply, error) {
			text, _ := s.formatDump(d)
			return web.TextReply(http.StatusOK, text), nil
		}),
		view("/summary", web.MediaHTML, func(_ *web.Call, d *writtenDump) (web.Reply, error) {
			return web.Reply{ContentType: web.MediaHTML + web.UTF8Param, Body: s.dumpSummary(d)}, nil
		}),
	}
}

// listDumps ignores $filter, $skip and $orderby, as SAP does.
func (s *Log) listDumps(c *web.Call) (web.Reply, error) {
	dumps, err := s.selectDumps(c.Query)
	if err != nil {
		return web.Reply{}, err
	}
	top, _ := strconv.Atoi(c.Query.Get("$top"))
	more := top > 0 && top < len(dumps)
	if more {
		dumps = dumps[:top]
	}
	root := s.SapFeed().Add(web.Leaf("atom:icon", s.SystemLink(web.ADTRoot+"/feeds/icons/sap/public/bc/adt/runtimeerrors/feed_icon.gif")))
	if len(dumps) == 0 {
		root.Add(web.Link(c.Request.URL.RequestURI(), "self", "type", web.MediaAtom))
	} else {
		root.Add(pageLink(c.Query, "self", "from", dumps[0].At))
	}
	if more { // the bound is inclusive, so the next page repeats this second
		root.Add(pageLink(c.Query, "next", "to", dumps[top-1].At))
	}
	root.Add(web.Leaf("atom:title", "ABAP Short Dump Analysis: Selected ABAP Runtime Errors"), web.TimeLeaf("atom:updated", web.Now()))
	for _, d := range dumps {
		root.Add(s.dumpEntry(d))
	}
	return c.XML(root)
}

// selectDumps returns the newest first.
func (s *Log) selectDumps(query url.Values) ([]*writtenDump, error) {
	matches, err := parseDumpQuery(query.Get("$query"))
	if err != nil {
		return nil, err
	}
	from := web.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-dumpFeedDays)
	if asked, err := time.Parse(web.Timestamp, query.Get("from")); err == nil && asked.After(from) {
		from = asked
	}
	to, malformed := time.Parse(web.Timestamp, query.Get("to"))
	dumps := slices.DeleteFunc(s.all(), func(d *writtenDump) bool {
		return d.At.Before(from) || malformed == nil && d.At.After(to) || !matches(d)
	})
	slices.Reverse(dumps)
	slices.SortStableFunc(dumps, func(a, b *writtenDump) int { return b.At.Compare(a.At) })
	return dumps[:min(len(dumps), dumpFeedRows)], nil
}

func pageLink(query url.Values, rel, bound string, at time.Time) *web.Element {
	query = maps.Clone(query)
	query.Set(bound, at.Format(web.Timestamp))
	return web.Link(dumpFeedPath+"?"+strings.ReplaceAll(query.Encode(), "+", "%20"), rel, "type", web.MediaAtom)
}

func (s *Log) dumpEntry(d *writtenDump) *web.Element {
	return web.El("atom:entry", "xml:lang", d.Language).Add(
		web.El("atom:author", "FullName", d.User).Add(web.Leaf("atom:name", d.User)),
		web.El("atom:category", "term", d.Error, "label", d.say("ABAP runtime error")),
		web.El("atom:category", "term", d.stack[0].Program, "label", d.say("Terminated ABAP program")),
		web.Leaf("atom:id", d.guiURI()),
		web.Link(s.SystemLink(d.guiURI()), "alternate", "type", mediaGUI),
		web.Link(s.SystemLink(d.uri()), "self", "type", web.MediaText), // which that resource refuses
		web.TimeLeaf("atom:published", d.At),
		web.Leaf("atom:summary", s.dumpSummary(d), "type", "html"),
		web.Leaf("atom:title", d.ShortText),
		web.TimeLeaf("atom:updated", d.At),
	)
}
