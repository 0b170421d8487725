package sqldb

import (
	"fmt"
	"slices"
	"strings"
)

// translation is what a query shares with the views that it reads.
type translation struct {
	dictionary dictionary
	client     string
	tables     map[string][]field // the database tables read
	sources    int
	nesting    int
}

// translator turns ABAP SQL, or the body of a CDS view, into SQLite's SQL. It writes only names
// found in the dictionary, quoted literals and words of its own, so SQLite itself is out of reach.
type translator struct {
	*translation
	cursor
	selector string     // between a table and its column
	scopes   [][]source // one for each enclosing query
}

// query is a translated SELECT.
type query struct {
	sql     string
	fields  []field
	groups  []string
	grouped bool
}

func (t *translator) cds() bool { return t.selector == "." }

// nest counts one level of nesting until the returned function is called.
func (t *translator) nest() func() {
	t.nesting++
	if t.nesting > maxNesting {
		t.refuse("The statement is nested too deeply.")
	}
	return func() { t.nesting-- }
}

func (t *translator) statement() query {
	if !t.at("SELECT") {
		t.fail(ErrNotSelect)
	}
	q := t.selection()
	t.expectEnd()
	return q
}

// selection reads FROM before the list of columns, whose names depend on it.
func (t *translator) selection() query {
	t.scopes = append(t.scopes, nil)
	defer func() { t.scopes = t.scopes[:len(t.scopes)-1] }()

	t.expect("SELECT")
	if t.at("SINGLE") {
		t.unexpected("A list of columns")
	}
	listStart := t.pos
	t.skipTo("FROM", ")")
	listFirst := t.pos > listStart
	t.expect("FROM")
	from := t.from()
	afterFrom := t.pos
	if listFirst {
		t.pos = listStart
	} else {
		t.expect("FIELDS")
	}
	distinct := t.accept("DISTINCT")
	items := t.selectList()
	if listFirst {
		t.expect("FROM")
		t.pos = afterFrom
	}
	q := t.filterAndGroup(distinct, items, from)
	if t.at("UNION") {
		t.fail(&UnsupportedError{"UNION"})
	}
	if t.accept("ORDER", "BY") {
		q.sql += " ORDER BY " + strings.Join(t.order(q), ", ")
	}
	return q
}

// list reads entries separated by commas or, as in the old syntax, by blanks, but not by both.
func (t *translator) list(entry func()) {
	entry()
	if t.at(",") {
		for t.accept(",") {
			entry()
		}
		return
	}
	for t.peek(0).kind == nameToken &&
		!t.at("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "UNION", "INTO", "UP", "OFFSET", "LIMIT", "ASC", "DESC") {
		entry()
	}
}

func (t *translator) selectList() []expression {
	if t.accept("*") {
		return t.allColumns("")
	}
	var items []expression
	t.list(func() {
		if alias := t.peek(0).text; t.accept(alias, "~", "*") {
			items = append(items, t.allColumns(alias)...)
		} else {
			items = append(items, t.item())
		}
	})
	t.requireUniqueNames(items)
	return items
}

func (t *translator) allColumns(alias string) []expression {
	var items []expression
	for _, s := range t.scopes[len(t.scopes)-1] {
		for _, f := range s.fields {
			if alias == "" || alias == s.alias {
				items = append(items, s.column(f))
			}
		}
	}
	if len(items) == 0 {
		t.fail(&UnknownColumnError{alias + "~*"})
	}
	return items
}

func (t *translator) item() expression {
	if t.at("FROM") {
		t.unexpected("A column")
	}
	item := t.value()
	if t.accept("AS") {
		item.name = t.name()
	}
	return item
}

func (t *translator) requireUniqueNames(items []expression) {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[item.name] || item.name == "" && len(t.scopes) == 1 {
			t.refuse("Each column needs a name of its own. Give it one with AS.")
		}
		seen[item.name] = true
	}
}

// filterAndGroup reads WHERE, GROUP BY and HAVING, and puts the query together.
func (t *translator) filterAndGroup(distinct bool, items []expression, from string) query {
	q := query{sql: "SELECT "}
	if distinct {
		q.sql += "DISTINCT "
	}
	var columns []string
	for _, item := range items {
		columns = append(columns, item.sql+" AS "+quoteName(item.name))
		q.fields = append(q.fields, item.field)
		q.grouped = q.grouped || item.aggregate
	}
	q.sql += strings.Join(columns, ", ") + " FROM " + from
	if t.accept("WHERE") {
		q.sql += " WHERE " + t.rowCondition()
	}
	if t.accept("GROUP", "BY") {
		t.list(func() { q.groups = append(q.groups, t.groupKey()) })
		q.sql += " GROUP BY " + strings.Join(q.groups, ", ")
		q.grouped = true
	}
	if t.accept("HAVING") {
		if !q.grouped {
			t.refuse("HAVING needs GROUP BY or an aggregate function.")
		}
		having := t.condition()
		t.requireGrouped(q, having)
		q.sql += " HAVING " + having.sql
	}
	for _, item := range items {
		t.requireGrouped(q, item)
	}
	return q
}

func (t *translator) groupKey() string {
	key := t.value()
	if key.aggregate || len(key.ungrouped) == 0 {
		t.refuse("GROUP BY takes columns.")
	}
	return key.sql
}

// requireGrouped refuses a column for which SQLite would pick any row of the group.
func (t *translator) requireGrouped(q query, e expression) {
	if !q.grouped || slices.Contains(q.groups, e.sql) {
		return
	}
	for _, column := range e.ungrouped {
		if !slices.Contains(q.groups, column.sql) {
			t.refuse("The field %q is missing in the GROUP BY clause.", column.name)
		}
	}
}

func (t *translator) order(q query) []string {
	if t.accept("PRIMARY", "KEY") {
		return t.primaryKey(q)
	}
	var keys []string
	t.list(func() {
		var key string
		if i := indexOf(q.fields, t.peek(0).text); i >= 0 && !t.peek(1).is("~", "(") {
			t.name()
			key = fmt.Sprint(i + 1)
		} else {
			column := t.column()
			t.requireGrouped(q, column)
			key = column.sql
		}
		if t.accept("DESCENDING") {
			key += " DESC"
		} else {
			t.accept("ASCENDING")
		}
		keys = append(keys, key)
	})
	return keys
}

func (t *translator) primaryKey(q query) []string {
	var keys []string
	for _, column := range t.allColumns("") {
		if column.key {
			t.requireGrouped(q, column)
			keys = append(keys, column.sql)
		}
	}
	if len(keys) == 0 || len(t.scopes[len(t.scopes)-1]) > 1 {
		t.refuse("ORDER BY PRIMARY KEY needs a single table or view with a key.")
	}
	return keys
}
