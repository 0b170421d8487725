package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// cacheSchema has no migrations: a file of another version is replaced.
// Ids rise with the time of writing. The value comes last, so that the other columns are read without it.
const (
	cacheVersion = 2
	cacheSchema  = `
CREATE TABLE entries (
	id       INTEGER PRIMARY KEY,
	slot     INTEGER NOT NULL,
	written  INTEGER NOT NULL,
	checksum INTEGER NOT NULL,
	value    BLOB NOT NULL
);
CREATE INDEX slots ON entries (slot);
CREATE TABLE trigrams (slot INTEGER PRIMARY KEY, summary BLOB NOT NULL);
CREATE TRIGGER unindex AFTER DELETE ON entries BEGIN DELETE FROM trigrams WHERE slot = old.slot; END;
`
)

var errOtherCacheVersion = errors.New("another release wrote it")

// cacheDatabase keeps its most frequent statement, which takes longer to prepare than to run.
type cacheDatabase struct {
	*sql.DB
	valueOf *sql.Stmt
}

// eachSummary visits those of the slots that are indexed. A summary is valid only during its visit.
func (db *cacheDatabase) eachSummary(ctx context.Context, slots []int64, visit func(slot int64, summary []byte)) error {
	list, _ := json.Marshal(slots) // numbers cannot fail
	const query = "SELECT asked.value, summary FROM json_each(?) AS asked CROSS JOIN trigrams ON slot = asked.value"
	rows, err := db.QueryContext(ctx, query, string(list))
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var slot int64
		var summary sql.RawBytes
		if err := rows.Scan(&slot, &summary); err != nil {
			return err
		}
		visit(slot, summary)
	}
	return rows.Err()
}

// cacheFile is the cache's database. It opens at first use, stays within its size, and is replaced if it is damaged.
type cacheFile struct {
	path    string
	maxSize int64

	mu     sync.Mutex
	db     *cacheDatabase
	closed bool
}

// read does not create the file.
func (f *cacheFile) read(ctx context.Context, work func(*cacheDatabase) error) error {
	db, err := f.database(ctx, false)
	if err == nil {
		err = work(db)
		f.recoverFrom(ctx, db, err)
	}
	return err
}

func (f *cacheFile) write(ctx context.Context, work func(*sql.Tx) error) error {
	db, err := f.database(ctx, true)
	if err == nil {
		err = inTransaction(ctx, db.DB, sql.TxOptions{}, func(tx *sql.Tx) error {
			if err := work(tx); err != nil {
				return err
			}
			return f.prune(ctx, tx)
		})
		f.recoverFrom(ctx, db, err)
	}
	if err != nil {
		return fmt.Errorf("index %s: %w", f.path, err)
	}
	return nil
}

// prune deletes the oldest entries while they are too old or the file is too full. SQLite uses their pages again.
func (f *cacheFile) prune(ctx context.Context, tx *sql.Tx) error {
	const oldest = `DELETE FROM entries WHERE id IN (SELECT id FROM entries ORDER BY id LIMIT 16) AND (written < unixepoch('now', '-90 days')
		OR (SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size) > ?)`
	for {
		result, err := tx.ExecContext(ctx, oldest, f.maxSize-f.maxSize/16) // leaves room for the next write
		if err != nil {
			return err
		}
		if deleted, err := result.RowsAffected(); deleted == 0 {
			return err
		}
	}
}

func (f *cacheFile) database(ctx context.Context, create bool) (*cacheDatabase, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, fs.ErrClosed
	}
	if f.db != nil && !create {
		return f.db, nil
	}
	_, err := os.Stat(f.path)
	switch {
	case err == nil && f.db != nil:
		return f.db, nil
	case err != nil && !create:
		return nil, err
	}
	f.release() // of a file that somebody has deleted
	if err := os.MkdirAll(filepath.Dir(f.path), privateDir); err != nil {
		return nil, err
	}
	err = locked(ctx, f.path, func() error {
		if _, err := os.Stat(f.path); errors.Is(err, fs.ErrNotExist) {
			f.remove()
		}
		err := f.open(ctx)
		if isDamage(err) {
			f.remove()
			err = f.open(ctx)
		}
		return err
	})
	return f.db, err
}

func (f *cacheFile) open(ctx context.Context) error {
	// A power cut may lose the last entries, which costs only their reading.
	db, err := openSQLite(f.path, "synchronous(NORMAL)", "journal_size_limit(16777216)")
	if err != nil {
		return err
	}
	const connections = 3 // readers go on beside a writer
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	var version int
	err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	switch {
	case err != nil:
	case version == 0:
		err = inTransaction(ctx, db, sql.TxOptions{}, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", cacheSchema, cacheVersion))
			return err
		})
	case version != cacheVersion:
		err = errOtherCacheVersion
	}
	opened := &cacheDatabase{DB: db}
	if err == nil {
		opened.valueOf, err = db.PrepareContext(ctx, "SELECT checksum, value FROM entries WHERE slot = ?")
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	f.db = opened
	return nil
}

// sqliteCode leaves out the upper bits, which only refine the code. It is 0 for another error.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// isDamage includes SQLite's general error, which is what a lost table or index gives.
func isDamage(err error) bool {
	codes := []int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}
	return slices.Contains(codes, sqliteCode(err)) || errors.Is(err, errOtherCacheVersion)
}

// recoverFrom lets the next use begin with an empty file, if err shows that this one is damaged.
func (f *cacheFile) recoverFrom(ctx context.Context, db *cacheDatabase, err error) {
	if !isDamage(err) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.db == db {
		f.release()
		_ = locked(ctx, f.path, func() error { f.remove(); return nil })
	}
}

// remove empties the folder but for the lock. Windows refuses while another
// process has the file open, which closes it when it meets the damage too.
func (f *cacheFile) remove() {
	dir := filepath.Dir(f.path)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".lock") {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

func (f *cacheFile) release() {
	if f.db != nil {
		_ = f.db.Close() // nothing is lost with it
		f.db = nil
	}
}

func (f *cacheFile) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.release()
}
