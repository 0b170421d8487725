package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// runSQL changes the journal's file from outside, as another release would.
func runSQL(t *testing.T, dir, script string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(dir, "journal.db"))
	check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), script)
	check(t, err)
}

func TestReadingCreatesNothing(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	for _, dir := range []string{parent, filepath.Join(parent, "missing")} {
		j := journalIn(t, dir)
		equal(t, listIDs(t, j, Filter{}), nil)
		_, err := j.Get(t.Context(), 1)
		equal(t, errors.Is(err, ErrNoChange), true)
		_, err = j.Last(t.Context(), dev, program)
		equal(t, errors.Is(err, ErrNoChange), true)
		syncs, err := j.Syncs(t.Context(), "")
		check(t, err)
		equal(t, syncs, nil)
		equal(t, recent(t, NewAudit(dir), 5), nil)
	}
	equal(t, fileNames(t, parent), nil)
}

func TestOddFolderNames(t *testing.T) {
	t.Parallel()
	names := []string{"My State", "a#b", "100%", "a%20b", "Jürgen 注文", "a&b=c+d;'"}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=memory", `C:\Users`)
	}
	for _, name := range names {
		parent := t.TempDir()
		dir := filepath.Join(parent, name)
		j := journalIn(t, dir)
		begin(t, j, saveOf(program, "the old text"))
		check(t, j.Close())
		equal(t, fileNames(t, parent), []string{name})
		equal(t, strings.Contains(contents(t, dir, "journal.db"), "the old text"), true)
	}
}

func TestRelativeFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	begin(t, journalIn(t, "state"), Change{})
	equal(t, listIDs(t, journalIn(t, "./state"), Filter{}), []int64{1})
}

func TestFilesArePrivate(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("files inherit their folder's access list")
	}
	dir := filepath.Join(t.TempDir(), "state")
	begin(t, journalIn(t, dir), Change{})
	check(t, NewAudit(dir).Record(Call{}))
	names := fileNames(t, dir)
	equal(t, names, []string{"audit.log", "audit.log.lock", "journal.db", "journal.db-shm", "journal.db-wal", "journal.db.lock"})
	for _, name := range append(names, ".") {
		info, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestCommitsAreDurable(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	begin(t, j, Change{})
	var synchronous int
	check(t, j.db.QueryRowContext(t.Context(), "PRAGMA synchronous").Scan(&synchronous))
	equal(t, synchronous, 2) // FULL
}

func TestUnwritableFolderIsTriedAgain(t *testing.T) {
	t.Parallel()
	t.Run("a file in its place", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "state")
		check(t, os.WriteFile(dir, nil, privateFile))
		failsUntil(t, dir, func() error { return os.Remove(dir) })
	})
	t.Run("no permission", func(t *testing.T) {
		if runtime.GOOS == "windows" || os.Geteuid() == 0 {
			t.Skip("mode bits do not bind this user")
		}
		dir := t.TempDir()
		check(t, os.Chmod(dir, 0o500))
		failsUntil(t, dir, func() error { return os.Chmod(dir, privateDir) })
	})
}

func failsUntil(t *testing.T, dir string, mend func() error) {
	j, audit := journalIn(t, dir), NewAudit(dir)
	_, err := j.Begin(t.Context(), Change{})
	failsWith(t, err, filepath.Join(dir, "journal.db"))
	failsWith(t, audit.Record(Call{}), filepath.Join(dir, "audit.log"))
	check(t, mend())
	equal(t, begin(t, j, Change{}), 1)
	check(t, audit.Record(Call{}))
}

func TestDamagedJournalIsNamedAndKept(t *testing.T) {
	t.Parallel()
	whole := journalIn(t, t.TempDir())
	begin(t, whole, sized(100_000))
	check(t, whole.Close())
	for name, data := range map[string]string{
		"not a database": strings.Repeat("some text ", 100),
		"cut short":      contents(t, whole.path)[:10_000],
	} {
		t.Run(name, func(t *testing.T) {
			j := journalIn(t, t.TempDir())
			check(t, os.WriteFile(j.path, []byte(data), privateFile))
			_, err := j.Begin(t.Context(), Change{})
			failsWith(t, err, j.path, "is damaged")
			_, err = j.List(t.Context(), Filter{})
			failsWith(t, err, j.path, "is damaged")
			equal(t, contents(t, j.path), data)
		})
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	running := journalIn(t, dir)
	begin(t, running, Change{})
	runSQL(t, dir, "PRAGMA user_version = 99")
	for _, j := range []*Journal{running, journalIn(t, dir)} {
		_, err := j.Begin(t.Context(), Change{})
		failsWith(t, err, j.path, "format 99", "update sap-mcp")
		_, err = j.Get(t.Context(), 1)
		failsWith(t, err, "format 99")
	}
}
