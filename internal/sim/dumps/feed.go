package dumps

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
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
	return c.XML(root.Add(web.Each(dumps, s.dumpEntry)...))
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

// dumpFilter is a condition of the feed's $query.
type dumpFilter func(*writtenDump) bool

var dumpAttributes = map[string]func(*writtenDump) string{
	"user":         func(d *writtenDump) string { return d.User },
	"runtimeError": func(d *writtenDump) string { return d.Error },
	"exception":    func(d *writtenDump) string { return d.Exception },
	"package":      func(d *writtenDump) string { return d.pkg },
}

const dumpQueryDepth = 2

var dumpQueryToken = regexp.MustCompile(`[(),]|[^(),\s]+`)

// parseDumpQuery reads a query such as and( equals( user, ZDEV ) ). It knows
// equals and notEquals on the attributes above, which is less than SAP does.
func parseDumpQuery(query string) (dumpFilter, error) {
	if query == "" {
		return func(*writtenDump) bool { return true }, nil
	}
	p := dumpQueryParser{dumpQueryToken.FindAllString(query, -1)}
	if filter := p.junction(dumpQueryDepth); filter != nil && len(p.tokens) == 0 {
		return filter, nil
	}
	return nil, web.InvalidData("Data is invalid and could not be converted")
}

// dumpQueryParser's methods return nil for what they cannot read.
type dumpQueryParser struct{ tokens []string }

func (p *dumpQueryParser) take(tokens ...string) bool {
	found := slices.Equal(p.tokens[:min(len(tokens), len(p.tokens))], tokens)
	if found {
		p.tokens = p.tokens[len(tokens):]
	}
	return found
}

func (p *dumpQueryParser) junction(depth int) dumpFilter {
	either := p.take("or", "(")
	if depth == 0 || !either && !p.take("and", "(") {
		return nil
	}
	var operands []dumpFilter
	for more := true; more; more = p.take(",") {
		operand := p.comparison()
		if operand == nil {
			operand = p.junction(depth - 1)
		}
		if operand == nil {
			return nil
		}
		operands = append(operands, operand)
	}
	if !p.take(")") {
		return nil
	}
	return func(d *writtenDump) bool { // one true operand decides "or", one false operand "and"
		return slices.ContainsFunc(operands, func(operand dumpFilter) bool { return operand(d) == either }) == either
	}
}

func (p *dumpQueryParser) comparison() dumpFilter {
	if len(p.tokens) < 6 {
		return nil
	}
	operator, attribute, value := p.tokens[0], p.tokens[2], p.tokens[4]
	read := dumpAttributes[attribute]
	if read == nil || operator != "equals" && operator != "notEquals" || !p.take(operator, "(", attribute, ",", value, ")") {
		return nil
	}
	return func(d *writtenDump) bool { return (read(d) == value) == (operator == "equals") }
}
