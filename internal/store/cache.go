package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bits-and-blooms/bloom/v3"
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
// An entry whose trigrams are damaged is dropped, so that it is read and indexed again.
func (c *Cache) Lacking(ctx context.Context, keys []string, needed Needed) []string {
	stamps, conditions := make([]string, len(keys)), needed.conditions()
	if c == nil || len(conditions) == 0 || len(keys) == 0 {
		return stamps
	}
	positions := make(map[int64]int, len(keys))
	for i, key := range keys {
		positions[c.slot(key)] = i
	}
	var filter bloom.BloomFilter
	unmet := func(condition alternatives) bool { return !condition.mayBeIn(&filter) }
	var damaged []string
	_ = c.file.read(ctx, func(db *cacheDatabase) error {
		return db.eachSummary(ctx, slices.Sorted(maps.Keys(positions)), func(slot int64, summary []byte) {
			switch stamp, intact := readSummary(slot, summary, &filter); {
			case !intact:
				damaged = append(damaged, keys[positions[slot]])
			case slices.ContainsFunc(conditions, unmet):
				stamps[positions[slot]] = stamp
			}
		})
	})
	for _, key := range damaged {
		c.Drop(key)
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
