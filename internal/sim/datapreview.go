package sim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/sqldb"
)

const (
	maxLineLength   = 255
	previewMessages = "ADT_DATAPREVIEW_MSG"
)

// AddRows inserts rows into a table that was added before.
func (s *System) AddRows(table string, columns []string, rows [][]string) error {
	return s.db.Insert(s.running, table, columns, rows)
}

func (s *System) dataPreviewRoutes() []route {
	post := func(path, title, term string, handle func(*call) (reply, error)) route {
		return route{
			method: http.MethodPost, path: path, produces: adtMedia("datapreview.table.v1"), consumes: []string{mediaText}, handle: handle,
			optionalBody: path == "datapreview/ddic",
			listed:       &collection{workspace: "Data Preview", title: title, term: term, scheme: categories + "datapreview"},
		}
	}
	return []route{
		post("datapreview/freestyle", "Freestyle Data Preview for DDIC", "DatapreviewFreeStyle", s.previewQuery),
		post("datapreview/ddic", "Modelled Data Preview for DDIC", "DatapreviewDdic", s.previewEntity),
	}
}

func (s *System) previewQuery(c *call) (reply, error) {
	limit, err := c.rowNumber()
	if err != nil {
		return reply{}, err
	}
	table, err := s.preview(c, c.body, limit)
	if err != nil {
		return reply{}, err
	}
	return c.xml(table.element())
}

// previewEntity gives one row more than was asked for, and no total.
func (s *System) previewEntity(c *call) (reply, error) {
	name, err := c.parameter("ddicEntityName")
	if err != nil {
		return reply{}, err
	}
	limit, err := c.rowNumber()
	if err != nil {
		return reply{}, err
	}
	if limit > 0 {
		limit++
	}
	table, err := s.preview(c, cmp.Or(c.body, "SELECT * FROM "+name), limit)
	if err != nil {
		return reply{}, err
	}
	table.TotalRows, table.name = 0, strings.ToUpper(name)
	return c.xml(table.element())
}

// rowNumber is 0 for no limit.
func (c *call) rowNumber() (int, error) {
	limit, err := strconv.ParseInt(cmp.Or(c.query.Get("rowNumber"), "0"), 10, 32)
	if err != nil || limit < 0 {
		return 0, invalidData("%s is not a valid number of rows", c.query.Get("rowNumber"))
	}
	return int(limit), nil
}

type previewTable struct {
	sqldb.Result
	name, executed string
	took           time.Duration
}

func (s *System) preview(c *call, text string, limit int) (previewTable, error) {
	if s.options.DataPreviewForbidden {
		return previewTable{}, previewError("You are not authorized to display data").keyed(previewMessages, "023")
	}
	query, err := s.queryAsRead(text)
	if err != nil {
		return previewTable{}, err
	}
	started := time.Now()
	result, err := s.query(c.request.Context(), query, limit)
	if err != nil {
		return previewTable{}, previewRefusal(err)
	}
	executed := fmt.Sprintf("%s   INTO     TABLE @DATA(LT_RESULT)   UP TO %d  ROWS   .", strings.TrimSpace(query), limit)
	return previewTable{Result: result, executed: executed, took: time.Since(started)}, nil
}

// queryAsRead returns a query as SAP reads it: as ABAP source whose lines are
// cut every 255 characters, even inside a name or a literal, without comments.
func (s *System) queryAsRead(text string) (string, error) {
	var lines []string
	for line := range strings.Lines(text) {
		for piece := range slices.Chunk([]rune(strings.TrimRight(line, "\r\n")), maxLineLength) {
			// Newer releases take an indented asterisk for a comment too.
			if s.is750() || !strings.HasPrefix(strings.TrimSpace(string(piece)), "*") {
				lines = append(lines, string(piece))
			}
		}
	}
	var query strings.Builder
	var last abap.Token
	for _, t := range abap.Lex(strings.Join(lines, "\n")) {
		if t.Kind == abap.Comment {
			continue
		}
		if unclosed(t) {
			return "", previewError("Literals across more than one line are not allowed.")
		}
		if !last.Touches(t) {
			query.WriteByte(' ')
		}
		query.WriteString(t.Text)
		last = t
	}
	return query.String(), nil
}

// unclosed reports whether a token is a quoted literal that its line ended.
func unclosed(t abap.Token) bool {
	return t.Kind == abap.Literal && strings.ContainsAny(t.Text[:1], "'`") && strings.Count(t.Text, t.Text[:1])%2 == 1
}

func previewError(format string, args ...any) *exception {
	e := refuse(http.StatusBadRequest, "ExceptionDataPreviewGeneral", format, args...)
	e.namespace = "http://www.sap.com/adt/wda/dataPreview"
	return e
}

func previewRefusal(err error) *exception {
	if e, ok := errors.AsType[*sqldb.UnknownTableError](err); ok {
		return previewError("Cannot find '%s'", e.Name).keyed(previewMessages, "022", e.Name)
	}
	if e, ok := errors.AsType[*sqldb.UnknownColumnError](err); ok {
		message := fmt.Sprintf("Unknown column name %q.", e.Name)
		return previewError("%s", message).keyed(previewMessages, "004", message)
	}
	if errors.Is(err, sqldb.ErrNotSelect) {
		return previewError("Invalid query string. Only SELECT statement is allowed.")
	}
	return previewError("%v", err)
}

// element lays the table out column by column.
func (t previewTable) element() *element {
	root := el("dataPreview:tableData", "xmlns:dataPreview", "http://www.sap.com/adt/dataPreview").
		add(leaf("dataPreview:totalRows", strconv.Itoa(t.TotalRows)))
	if t.name != "" {
		root.add(leaf("dataPreview:name", t.name))
	}
	root.add(
		leaf("dataPreview:isHanaAnalyticalView", "false"),
		leaf("dataPreview:executedQueryString", t.executed),
		leaf("dataPreview:queryExecutionTime", fmt.Sprintf("%.7f", t.took.Seconds()*1000)),
	)
	for i, column := range t.Columns {
		values := el("dataPreview:dataSet")
		for _, row := range t.Rows {
			values.add(leaf("dataPreview:data", row[i]))
		}
		root.add(el("dataPreview:columns").add(
			el("dataPreview:metadata", "dataPreview:name", column.Name, "dataPreview:type", column.Type, "dataPreview:description", column.Name,
				"dataPreview:keyAttribute", "false", "dataPreview:colType", "", "dataPreview:isKeyFigure", "false"),
			values,
		))
	}
	return root
}
