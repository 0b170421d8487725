package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"path/filepath"
	"strconv"
)

// Cache keeps what can be fetched again, in a SQLite file of its own with an
// index of trigrams. Whatever goes wrong is a miss. The nil Cache keeps nothing.
type Cache struct {
	file  *cacheFile
	queue *cacheQueue
	owner string
}

// CacheEntry is what is kept under a key.
type CacheEntry struct {
	Value []byte
	// Stamp names the state that the value shows. Only an entry with one is indexed.
	Stamp string
	// TextAt is where the part of Value begins that is indexed.
	TextAt int
}

// NewCache returns the cache of a state folder, without touching the disk.
func NewCache(stateDir string) *Cache {
	file := &cacheFile{path: filepath.Join(stateDir, "cache", "index.db"), maxSize: 2 << 30}
	return &Cache{file: file, queue: &cacheQueue{file: file}}
}

// For returns a view whose entries no other owner finds. All share the limit of size.
func (c *Cache) For(owner string) *Cache {
	if c == nil {
		return nil
	}
	return &Cache{file: c.file, queue: c.queue, owner: c.owner + strconv.Quote(owner)}
}

// slot is the number under which the file has a key. The checksum tells two keys with one number apart.
func (c *Cache) slot(key string) int64 {
	sum := sha256.Sum256([]byte(c.owner + key))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// checksum shows damage within a value, which SQLite does not notice.
func (c *Cache) checksum(key string, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(c.owner+key)), crc32.IEEETable, value)
}

// Get returns the value of a key, or nil.
func (c *Cache) Get(ctx context.Context, key string) []byte {
	if c == nil {
		return nil
	}
	row, waiting := c.queue.find(c.slot(key))
	if !waiting {
		_ = c.file.read(ctx, func(db *cacheDatabase) error {
			err := db.valueOf.QueryRowContext(ctx, c.slot(key)).Scan(&row.checksum, &row.Value)
			if errors.Is(err, sql.ErrNoRows) {
				return nil
			}
			return err
		})
	}
	if row.checksum != c.checksum(key, row.Value) {
		return nil
	}
	return row.Value
}

// Put stores an entry, which nobody may change afterwards. It reaches the disk a moment later.
func (c *Cache) Put(key string, entry CacheEntry) {
	if c != nil {
		c.queue.add(c.slot(key), cacheRow{entry, c.checksum(key, entry.Value)})
	}
}

// Drop forgets a key.
func (c *Cache) Drop(key string) { c.Put(key, CacheEntry{}) }

// Lacking has, for each key whose text cannot hold what is needed, the stamp of that text, and otherwise "".
func (c *Cache) Lacking(ctx context.Context, keys []string, needed Needed) []string {
	stamps, match := make([]string, len(keys)), needed.match()
	if c == nil || match == "" || len(keys) == 0 {
		return stamps
	}
	slots := []byte{'['}
	for _, key := range keys {
		slots = append(strconv.AppendInt(slots, c.slot(key), 10), ',')
	}
	slots[len(slots)-1] = ']'
	// One statement sees one state of the file, whatever other processes write. One row is far quicker than many.
	const query = `SELECT group_concat(asked.key || ' ' || stamp, char(10))
		FROM json_each(?) AS asked CROSS JOIN entries INDEXED BY stamps ON slot = asked.value
		WHERE stamp != '' AND +entries.id NOT IN (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)`
	var found []byte
	_ = c.file.read(ctx, func(db *cacheDatabase) error {
		return db.QueryRowContext(ctx, query, string(slots), match).Scan(&found)
	})
	for line := range bytes.SplitSeq(found, []byte("\n")) {
		position, stamp, _ := bytes.Cut(line, []byte(" "))
		if i, err := strconv.Atoi(string(position)); err == nil {
			stamps[i] = string(stamp)
		}
	}
	return stamps
}

// Flush writes what is waiting. It fails if anything since the last Flush could not be written.
func (c *Cache) Flush() error {
	c.queue.write()
	return c.queue.takeFailure()
}

// Close writes what is waiting and releases the file, for all views. Later calls keep nothing.
func (c *Cache) Close() {
	c.queue.write()
	c.file.close()
}
