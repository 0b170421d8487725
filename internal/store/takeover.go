package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrInUse means that another process works with a state folder.
var ErrInUse = errors.New("another sap-mcp is using it")

// TakeOver runs work while no other process has the journal or the audit log of a state folder open,
// or can open them. By then journal.db holds all that its write-ahead log did, and can be copied alone.
func TakeOver(ctx context.Context, dir string, work func() error) error {
	journal, audit := NewJournal(dir), NewAudit(dir)
	return locked(ctx, journal.path, func() error {
		if exists(journal.path) {
			if err := checkpoint(ctx, journal.path); err != nil {
				return journal.explain(err)
			}
		}
		return locked(ctx, audit.path, work)
	})
}

// checkpoint empties the write-ahead log into the database, and leaves its format as it is.
// The exclusive mode fails while any other connection is open, even an idle one.
func checkpoint(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?mode=rw&_pragma=locking_mode(EXCLUSIVE)")
	if err != nil {
		return err
	}
	var busy bool
	err = db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	if failure, ok := errors.AsType[*sqlite.Error](err); busy || ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY {
		err = ErrInUse
	}
	return errors.Join(err, db.Close())
}
