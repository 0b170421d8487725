package store

import (
	"context"
	"database/sql"
	"maps"
	"sync"
	"time"

	"sap-mcp/internal/panics"
)

const (
	// writeAfter gathers entries, since one transaction for many costs far less than one for each.
	writeAfter = 250 * time.Millisecond
	// mostWaiting is the number of bytes from which a caller waits for the disk.
	mostWaiting = 8 << 20
)

// cacheRow without a value stands for a deletion.
type cacheRow struct {
	CacheEntry
	checksum uint32
}

// cacheQueue holds entries on their way to the file, so that a read of SAP does not wait for the index.
type cacheQueue struct {
	file    *cacheFile
	writing sync.Mutex

	mu      sync.Mutex
	rows    map[int64]*cacheRow // until they are in the file
	size    int                 // of those that no write has taken up
	timer   *time.Timer
	failure error
}

func (q *cacheQueue) find(slot int64) (cacheRow, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if row := q.rows[slot]; row != nil {
		return *row, true
	}
	return cacheRow{}, false
}

func (q *cacheQueue) add(slot int64, row cacheRow) {
	q.mu.Lock()
	if q.rows == nil {
		q.rows = map[int64]*cacheRow{}
	}
	if q.timer == nil {
		q.timer = time.AfterFunc(writeAfter, panics.Logged(q.write))
	}
	q.rows[slot] = &row
	q.size += len(row.Value)
	full := q.size > mostWaiting
	q.mu.Unlock()
	if full {
		q.write()
	}
}

func (q *cacheQueue) write() {
	q.writing.Lock()
	defer q.writing.Unlock()
	q.mu.Lock()
	if q.timer != nil {
		q.timer.Stop()
	}
	rows := maps.Clone(q.rows)
	q.timer, q.size = nil, 0
	q.mu.Unlock()
	if len(rows) == 0 {
		return
	}

	ctx := context.Background() // the calls that brought the rows have ended
	err := q.file.write(ctx, func(tx *sql.Tx) error { return storeRows(ctx, tx, rows) })

	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.rows, func(slot int64, row *cacheRow) bool { return rows[slot] == row })
	if err != nil {
		q.failure = err
	}
}

func (q *cacheQueue) takeFailure() (err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	err, q.failure = q.failure, nil
	return err
}

func storeRows(ctx context.Context, tx *sql.Tx, rows map[int64]*cacheRow) error {
	for slot, row := range rows {
		_, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE slot = ?", slot)
		if err == nil && row.Value != nil {
			const insert = "INSERT INTO entries (slot, written, checksum, value) VALUES (?, unixepoch(), ?, ?)"
			_, err = tx.ExecContext(ctx, insert, slot, row.checksum, row.Value)
		}
		if err == nil && row.Stamp != "" {
			_, err = tx.ExecContext(ctx, "INSERT INTO trigrams VALUES (?, ?)", slot, summarize(slot, row.Stamp, row.Value[row.TextAt:]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
