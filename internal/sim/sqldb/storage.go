package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// storage is the copy of the tables in SQLite. The zero value is not yet opened.
type storage struct {
	db      *sql.DB
	current map[string]bool // the tables whose copy is up to date
}

// storageName keeps table names apart from those that SQLite reserves.
func storageName(table string) string { return quoteName("abap_" + table) }

func (s *storage) close() error {
	if s.db == nil {
		return nil
	}
	db := s.db
	*s = storage{}
	return db.Close()
}

// load brings the copy of a table up to date.
func (s *storage) load(ctx context.Context, table string, fields []field, rows []row) error {
	if s.current[table] {
		return nil
	}
	if s.db == nil {
		db, err := sql.Open("sqlite", ":memory:")
		if err != nil {
			return err
		}
		db.SetMaxOpenConns(1) // each connection would have a database of its own
		*s = storage{db: db, current: map[string]bool{}}
	}
	if _, err := s.db.ExecContext(ctx, recreateTable(table, fields)); err != nil {
		return errors.Join(err, s.close())
	}
	if err := s.fill(ctx, table, fields, rows); err != nil {
		return errors.Join(err, s.close())
	}
	s.current[table] = true
	return nil
}

func recreateTable(table string, fields []field) string {
	var columns, keys []string
	for _, f := range fields {
		columns = append(columns, quoteName(f.name)+" "+f.typ.affinity())
		if f.key {
			keys = append(keys, quoteName(f.name))
		}
	}
	if len(keys) > 0 {
		columns = append(columns, "PRIMARY KEY ("+strings.Join(keys, ", ")+")")
	}
	return fmt.Sprintf("DROP TABLE IF EXISTS %[1]s; CREATE TABLE %[1]s (%s)", storageName(table), strings.Join(columns, ", "))
}

func (s *storage) fill(ctx context.Context, table string, fields []field, rows []row) error {
	insert, err := s.db.PrepareContext(ctx,
		"INSERT OR REPLACE INTO "+storageName(table)+" VALUES (?"+strings.Repeat(", ?", len(fields)-1)+")")
	if err != nil {
		return err
	}
	defer insert.Close()
	values := make([]any, len(fields))
	for _, r := range rows {
		for i, f := range fields {
			if values[i], err = f.typ.convert(r[f.name]); err != nil {
				return &UnsupportedError{fmt.Sprintf("rows that do not fit the changed field %s: %v", f.name, err)}
			}
		}
		if _, err := insert.ExecContext(ctx, values...); err != nil {
			return err
		}
	}
	return nil
}

func (s *storage) run(ctx context.Context, q query, maxRows int) (Result, error) {
	result, err := s.read(ctx, q, maxRows)
	if err == nil {
		return result, nil
	}
	// The driver gives up an interrupted connection, and the tables go with it.
	if err := errors.Join(ctx.Err(), s.close()); err != nil {
		return Result{}, err
	}
	return Result{}, &UnsupportedError{"a statement or a number of this size"}
}

func (s *storage) read(ctx context.Context, q query, maxRows int) (Result, error) {
	rows, err := s.db.QueryContext(ctx, q.sql)
	if err != nil {
		return Result{}, err
	}
	defer rows.Close()

	var result Result
	values := make([]any, len(q.fields))
	targets := make([]any, len(q.fields))
	for i, f := range q.fields {
		result.Columns = append(result.Columns, Column{Name: f.name, Type: f.typ.letter})
		targets[i] = &values[i]
	}
	for rows.Next() {
		result.TotalRows++
		if maxRows > 0 && result.TotalRows > maxRows {
			continue
		}
		if err := rows.Scan(targets...); err != nil {
			return Result{}, err
		}
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = q.fields[i].typ.format(value)
		}
		result.Rows = append(result.Rows, texts)
	}
	return result, rows.Err()
}
