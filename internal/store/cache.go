package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
)

// Cache keeps what can be fetched again, one file for each key. A file appears
// whole or not at all, so processes need no lock. Whatever goes wrong is a miss.
// The nil Cache keeps nothing.
type Cache struct {
	dir     string
	maxSize int64
	owner   string
	// untilPruning counts down the bytes that may be written before the next pruning.
	untilPruning *atomic.Int64
}

// NewCache returns the cache of a state folder, without touching the disk.
func NewCache(stateDir string) *Cache {
	return &Cache{dir: filepath.Join(stateDir, "cache"), maxSize: 256 << 20, untilPruning: new(atomic.Int64)}
}

// For returns a view whose entries no other owner finds. All share the limit of size.
func (c *Cache) For(owner string) *Cache {
	if owner == "" {
		return c
	}
	view := *c
	view.owner = strconv.Quote(owner)
	return &view
}

func (c *Cache) path(key string) string {
	sum := sha256.Sum256([]byte(c.owner + key))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:16]))
}

func checksum(key string, value []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, value))
}

// Get returns the value of a key, or nil. It throws a damaged entry away.
func (c *Cache) Get(key string) []byte {
	if c == nil {
		return nil
	}
	content, err := os.ReadFile(c.path(key))
	if err != nil {
		return nil
	}
	if len(content) < crc32.Size || !bytes.Equal(content[:crc32.Size], checksum(key, content[crc32.Size:])) {
		c.Drop(key)
		return nil
	}
	return content[crc32.Size:]
}

// Put stores a value. It does not wait for the disk: the checksum shows a torn file.
func (c *Cache) Put(key string, value []byte) {
	if c == nil || os.MkdirAll(c.dir, privateDir) != nil {
		return
	}
	file, err := os.CreateTemp(c.dir, "new-")
	if err != nil {
		return
	}
	_, err = file.Write(append(checksum(key, value), value...))
	if closeErr := file.Close(); err != nil || closeErr != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
	}
	if left := c.untilPruning.Add(-int64(len(value))); left < 0 && c.untilPruning.CompareAndSwap(left, c.maxSize/16) {
		c.prune()
	}
}

// Drop forgets a key.
func (c *Cache) Drop(key string) {
	if c != nil {
		_ = os.Remove(c.path(key))
	}
}

// prune keeps the newest files that fit, with room for the writes until the next pruning.
func (c *Cache) prune() {
	const maxAge = 90 * 24 * time.Hour
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := c.maxSize - c.maxSize/8
	for _, file := range files {
		room -= file.Size()
		if room < 0 || time.Since(file.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
