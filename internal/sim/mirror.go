package sim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/sim/sqldb"
)

// mirror is a standard table whose rows are made from the system's state.
type mirror struct {
	name   string
	keys   int
	fields []string // a name and a type each
	rows   func(*System) [][]string
}

var mirrors = []mirror{
	programTable, screenTable, indexTable,
	{"TADIR", 3, []string{
		"pgmid char(4)", "object char(4)", "obj_name char(40)", "srcsystem char(10)", "author char(12)", "devclass char(30)",
		"masterlang lang", "delflag char(1)", "genflag char(1)", "created_on dats",
	}, (*System).directoryRows},
	{"E070", 1, []string{
		"trkorr char(20)", "trfunction char(1)", "trstatus char(1)", "tarsystem char(10)", "korrdev char(4)",
		"as4user char(12)", "as4date dats", "as4time tims", "strkorr char(20)",
	}, (*System).headerRows},
	{"E07T", 2, []string{"trkorr char(20)", "langu lang", "as4text char(60)"}, (*System).textRows},
	{"E071", 2, []string{
		"trkorr char(20)", "as4pos numc(6)", "pgmid char(4)", "object char(4)", "obj_name char(120)", "objfunc char(1)", "lockflag char(1)",
	}, (*System).entryRows},
}

// query fills the mirrors that a query names, and runs it. A table that was
// added under such a name keeps its own rows.
func (s *System) query(ctx context.Context, query string, limit int) (sqldb.Result, error) {
	if result, ok := s.programsByName(query, limit); ok {
		return result, nil
	}
	s.mirroring.Lock()
	defer s.mirroring.Unlock()
	for _, m := range withTableDirectory(slices.Concat(mirrors, textMirrors, viewMirrors)) {
		if strings.Contains(strings.ToUpper(query), m.name) && !s.Exists(tableKind.name, m.name) {
			if err := s.fill(ctx, m); err != nil {
				return sqldb.Result{}, err
			}
		}
	}
	return s.db.Query(ctx, query, limit)
}

func (s *System) fill(ctx context.Context, m mirror) error {
	var columns, fields []string
	for i, field := range m.fields {
		name, dataType, _ := strings.Cut(field, " ")
		columns, fields = append(columns, name), append(fields, name+" : abap."+dataType+";")
		if i < m.keys {
			fields[i] = "key " + fields[i]
		}
	}
	s.changing.Lock()
	rows := m.rows(s)
	s.changing.Unlock()
	if err := s.db.Drop(ctx, m.name); err != nil {
		return err
	}
	if err := s.db.Define(ctx, "define table "+m.name+" {"+strings.Join(fields, " ")+"}"); err != nil {
		return err
	}
	return s.db.Insert(ctx, m.name, columns, rows)
}

func (s *System) directoryRows() [][]string {
	var rows [][]string
	for _, o := range slices.Concat(s.repo.all(), s.awaitingRemoval()) {
		if e := entryOf(o); !o.kind.inGroup() {
			rows = append(rows, []string{
				"R3TR", e.Type, e.Name, s.options.SID, o.createdBy, s.repo.packageOf(o),
				languageKey(o.originalLanguage()), abapBool(!s.Exists(e.Type, e.Name)), "", o.createdAt.Format("20060102"),
			})
		}
	}
	return rows
}

func (s *System) headerRows() [][]string {
	var rows [][]string
	for _, r := range s.organizer.requests {
		category, date, clock := "SYST", r.ChangedAt.Format("20060102"), r.ChangedAt.Format("150405")
		if r.Type == "W" {
			category = "CUST"
		}
		rows = append(rows, []string{r.Number, r.Type, r.Status, r.Target, category, r.Owner, date, clock, ""})
		for _, task := range r.Tasks {
			function, _ := r.taskType(task)
			rows = append(rows, []string{task.Number, function, task.Status, "", category, task.Owner, date, clock, r.Number})
		}
	}
	return rows
}

// taskType is a task's type as a letter and as a text. It gets one with its first object.
func (r *TransportRequest) taskType(task Task) (function, text string) {
	switch {
	case r.Type == "W":
		return "Q", "Customizing Task"
	case len(task.Entries) == 0:
		return "X", "Unclassified"
	}
	return "S", "Development/Correction"
}

func (s *System) textRows() [][]string {
	var rows [][]string
	for _, r := range s.organizer.requests {
		rows = append(rows, []string{r.Number, "E", r.Description})
		for _, task := range r.Tasks {
			rows = append(rows, []string{task.Number, "E", r.Description})
		}
	}
	return rows
}

func (s *System) entryRows() [][]string {
	var rows [][]string
	for _, r := range s.organizer.requests {
		add := func(number string, entries []Entry) {
			for i, e := range entries {
				rows = append(rows, []string{number, fmt.Sprintf("%06d", i+1), "R3TR", e.Type, e.Name, "", abapBool(modifiable(r.Status))})
			}
		}
		add(r.Number, r.ownEntries())
		for _, task := range r.Tasks {
			add(task.Number, task.Entries)
		}
	}
	return rows
}

// ownEntries are those that the release of tasks has copied to the request.
func (r *TransportRequest) ownEntries() []Entry {
	released := TransportRequest{Tasks: slices.DeleteFunc(slices.Clone(r.Tasks), func(t Task) bool { return modifiable(t.Status) })}
	return released.entries()
}
