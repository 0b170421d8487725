package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode"
)

func cacheIn(t *testing.T, dir string) *Cache {
	c := NewCache(dir)
	t.Cleanup(c.Close)
	return c
}

func putText(t *testing.T, c *Cache, key, text string) {
	t.Helper()
	c.Put(key, CacheEntry{Value: []byte(text), Stamp: "stamp of " + key})
	check(t, c.Flush())
}

func TestCacheRulesOutOnlyWhatLacksTheWords(t *testing.T) {
	t.Parallel()
	c := cacheIn(t, t.TempDir())
	putText(t, c, "a", "overwritten")
	putText(t, c, "a", "SELECT \"Straße\x00 \xff300K")
	putText(t, c, "b", "write 日本語.")
	putText(t, c.For("ben"), "of ben", "write")
	c.Put("unstamped", CacheEntry{Value: []byte("write")})
	check(t, c.Flush())
	for _, test := range []struct {
		needed Needed
		want   string
	}{
		{Needed{{"overwritten"}}, "ab"}, {Needed{{`select "ſtraẞe`}}, "b"}, {Needed{{"\uFFFD300\u212A"}}, "b"}, {Needed{{"日本語"}}, "a"},
		{Needed{{"select", "write"}}, ""}, {Needed{{"select"}, {"write"}}, "ab"},
		{Needed{{"nowhere", "zz"}}, ""}, {Needed{{"zz"}, {"write"}}, "a"},
	} {
		got := strings.Join(c.Lacking(t.Context(), []string{"a", "missing", "b", "of ben", "unstamped"}, test.needed), "")
		if got = strings.ReplaceAll(got, "stamp of ", ""); got != test.want {
			t.Errorf("%q rules out %q, want %q", test.needed, got, test.want)
		}
	}
}

func TestIndexFoldsEveryLetterAsPatternsDo(t *testing.T) {
	t.Parallel()
	for letter := range unicode.MaxRune {
		if other := unicode.SimpleFold(letter); fold(letter) != fold(other) {
			t.Errorf("%U and %U are one letter to a pattern, and two to the index", letter, other)
		}
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"no database":     func([]byte) []byte { return []byte("damaged") },
		"cut":             func(whole []byte) []byte { return whole[:len(whole)/2] },
		"pages lost":      func(whole []byte) []byte { clear(whole[4096:]); return whole },
		"text changed":    func(whole []byte) []byte { return bytes.Replace(whole, []byte("source"), []byte("sauce!"), 1) },
		"another version": func(whole []byte) []byte { whole[63]++; return whole },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			c := cacheIn(t, dir)
			putText(t, c, "key", "source")
			c.Close()
			check(t, os.WriteFile(c.file.path, damage([]byte(contents(t, c.file.path))), privateFile))
			c = cacheIn(t, dir)
			equal(t, c.Get(t.Context(), "key"), nil)
			putText(t, c, "key", "again")
			equal(t, string(cacheIn(t, dir).Get(t.Context(), "key")), "again")
		})
	}
}

func TestDamagedTrigramsRuleNothingOut(t *testing.T) {
	t.Parallel()
	c, keys := cacheIn(t, t.TempDir()), []string{"key"}
	putText(t, c, "key", "sha1_blob")
	whole := summarize(c.slot("key"), "stamp of key", []byte("sha1_blob"))
	damages := [][]byte{{}, whole[:len(whole)-1], summarize(c.slot("other"), "stamp of key", nil)}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		damages = append(damages, flipped)
	}
	for _, damaged := range damages {
		_, err := c.file.db.ExecContext(t.Context(), "UPDATE trigrams SET summary = ?", damaged)
		check(t, err)
		equal(t, c.Lacking(t.Context(), keys, Needed{{"sha1_blob"}}), []string{""})
		equal(t, c.Get(t.Context(), "key"), nil) // which makes the caller read it again
		putText(t, c, "key", "sha1_blob")
		equal(t, c.Lacking(t.Context(), keys, Needed{{"elsewhere"}}), []string{"stamp of key"})
	}
}

func TestCacheReplacesTheFilesOfEarlierReleases(t *testing.T) {
	t.Parallel()
	c := cacheIn(t, t.TempDir())
	dir := filepath.Dir(c.file.path)
	check(t, os.MkdirAll(dir, privateDir))
	check(t, os.WriteFile(filepath.Join(dir, "0123abcd"), nil, privateFile))
	putText(t, c, "key", "source")
	c.Close()
	equal(t, fileNames(t, dir), []string{"index.db", "index.db.lock"})
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	t.Parallel()
	c, random := cacheIn(t, t.TempDir()), rand.New(rand.NewPCG(1, 1))
	c.file.maxSize = 1 << 20
	for i := range 300 {
		putText(t, c, fmt.Sprint(i), strings.Repeat(fmt.Sprint(random.Uint64(), " "), 500))
	}
	equal(t, c.Get(t.Context(), "0"), nil)
	equal(t, c.Get(t.Context(), "260") != nil, true)
	c.Close()
	if size := len(contents(t, c.file.path)); size > 1<<20 {
		t.Errorf("the file has %d bytes", size)
	}
}

func TestCachesOnOneFolderSeeWholeValues(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var users sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		users.Go(func() {
			c := cacheIn(t, dir)
			for range 10 {
				putText(t, c, "key", strings.Repeat(letter+" ", 25_000))
				if got := string(c.Get(t.Context(), "key")); got == "" || got != strings.Repeat(got[:2], 25_000) {
					t.Error("a value is lost, mixed or cut")
				}
			}
		})
	}
	users.Wait()
}
