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

// storeRows deletes, adds and indexes in three passes: FTS5 writes a segment whenever another statement comes between two of its own.
func storeRows(ctx context.Context, tx *sql.Tx, rows map[int64]*cacheRow) error {
	for slot := range rows {
		if _, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE slot = ?", slot); err != nil {
			return err
		}
	}
	var ids []int64
	var texts [][]byte
	for slot, row := range rows {
		if row.Value == nil {
			continue
		}
		var id int64
		const insert = "INSERT INTO entries (slot, stamp, written, checksum, value) VALUES (?, ?, unixepoch(), ?, ?) RETURNING id"
		if err := tx.QueryRowContext(ctx, insert, slot, row.Stamp, row.checksum, row.Value).Scan(&id); err != nil {
			return err
		}
		if row.Stamp != "" {
			ids, texts = append(ids, id), append(texts, row.Value[row.TextAt:])
		}
	}
	for i, id := range ids {
		if _, err := tx.ExecContext(ctx, "INSERT INTO trigrams (rowid, words) VALUES (?, ?)", id, distinctWords(string(texts[i]))); err != nil {
			return err
		}
	}
	return nil
}
