package adt

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

func poolPartURI(pool object.Object, part object.Include) string {
	return pool.URI() + "/source/" + string(part)
}

func poolMedia(part object.Include) string {
	return wire.Vendor("textelements." + string(part) + ".v1")
}

// PoolPart reads one part of an object's text pool. It is in the original language, whatever the logon's.
func (c *Client) PoolPart(ctx context.Context, owner object.Object, part object.Include, version object.Version) (TextPool, error) {
	request := wire.Get(poolPartURI(owner.Pool(), part), poolMedia(part), versionQuery(version))
	return wire.Exchange(ctx, c.conn, request, func(body []byte) (TextPool, error) { return ParsePoolPart(part, string(body)) })
}

// SavePoolPart replaces a whole part of the locked pool, as a draft.
func (l *Lock) SavePoolPart(ctx context.Context, part object.Include, pool TextPool, request string) error {
	return l.send(ctx, request, icf.Request{
		Method: http.MethodPut, Path: poolPartURI(l.Object, part), Accept: poolMedia(part), ContentType: poolMedia(part),
		Body: []byte(strings.ReplaceAll(pool.Format(part), "\n", "\r\n")),
	})
}

const (
	lengthMark      = "@MaxLength:"
	dictionaryMark  = "@DDICReference"
	noSelectionText = "?..."
	listHeader      = "listHeader"
	columnHeader    = "columnHeader_"
	columnHeadings  = 4
)

// ParsePoolPart reads ADT's text of a part. A line that it does not know is an
// error, since a save of the part would drop it.
func ParsePoolPart(part object.Include, body string) (TextPool, error) {
	var pool TextPool
	var next PoolText
	for line := range strings.SplitSeq(wire.WithLF(body), "\n") {
		line = strings.TrimRight(line, " ")
		known := true
		switch length, isLength := strings.CutPrefix(line, lengthMark); {
		case line == "":
		case isLength && part == object.Symbols:
			var err error
			next.Length, err = strconv.Atoi(strings.TrimSpace(length))
			known = err == nil
		case line == dictionaryMark && part == object.Selections:
			next.FromDictionary = true
		default:
			known = next.read(part, line)
			if next.Kind == SelectionText || !next.IsAbsent() {
				pool = append(pool, next)
			}
			next = PoolText{}
		}
		if !known {
			return nil, fmt.Errorf("%.60q is not a line of %s", line, part)
		}
	}
	return pool, nil
}

func (t *PoolText) read(part object.Include, line string) (known bool) {
	key, text, isEntry := strings.Cut(line, "=")
	t.Key, t.Text = strings.TrimRight(key, " "), text
	switch column, isColumn := strings.CutPrefix(key, columnHeader); {
	case part == object.Symbols:
		t.Kind = Symbol
	case part == object.Selections:
		t.Kind = SelectionText
		if text == noSelectionText {
			t.Text = ""
		}
	case key == listHeader:
		t.Kind, t.Key = ListHeading, ""
	case isColumn:
		t.Kind, t.Key = ColumnHeading, "00"+column
	default:
		return false
	}
	return isEntry && !strings.HasPrefix(key, "@") && t.Kind.traits().key.MatchString(t.Key)
}

// Format returns ADT's text of one part, with LF line ends and none after the last line.
func (p TextPool) Format(part object.Include) string {
	if part == object.Headings {
		lines := []string{listHeader + "=" + p.Find(PoolText{Kind: ListHeading}).Text, ""}
		for column := 1; column <= columnHeadings; column++ {
			heading := p.Find(PoolText{Kind: ColumnHeading, Key: fmt.Sprintf("%03d", column)})
			lines = append(lines, fmt.Sprintf("%s%d=%s", columnHeader, column, heading.Text))
		}
		return strings.Join(lines, "\n")
	}
	var entries []string
	for _, t := range slices.SortedFunc(slices.Values(p.Part(part)), byKindAndKey) {
		switch {
		case t.IsAbsent():
		case part == object.Symbols:
			entries = append(entries, fmt.Sprintf("%s%d\n%s=%s", lengthMark, t.Stored().Length, t.Key, t.Text))
		case t.FromDictionary:
			entries = append(entries, fmt.Sprintf("%s\n%-8s=%s", dictionaryMark, t.Key, t.Text))
		default:
			entries = append(entries, fmt.Sprintf("%-8s=%s", t.Key, t.Text))
		}
	}
	return strings.Join(entries, "\n\n")
}
