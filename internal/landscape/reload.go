package landscape

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"sap-mcp/internal/config"
	"sap-mcp/internal/panics"
)

// follow takes in an edit of the file. It runs before each use, which costs
// one stat and needs no watcher. A broken edit keeps the last good systems.
func (l *Landscape) follow() {
	if l.path == "" || l.closed {
		return
	}
	current, _ := os.Stat(l.path) // Load reports what is wrong with the file
	if sameFile(current, l.file) {
		return
	}
	l.problem = l.reload()
	if l.problem != nil {
		l.options.Logger.Warn("keeping the last good configuration", "cause", l.problem)
	}
}

func sameFile(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (l *Landscape) reload() error {
	l.file, _ = os.Stat(l.path) // before reading, so that a later write is noticed
	systems, err := config.Load(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	l.apply(systems)
	return nil
}

// apply keeps the systems whose settings are unchanged, with their logon, and
// retires the others.
func (l *Landscape) apply(configured []config.System) {
	previous := l.systems
	l.configured, l.systems = configured, nil
	for _, system := range previous {
		if slices.ContainsFunc(configured, func(s config.System) bool { return reflect.DeepEqual(s, system.Config) }) {
			l.systems = append(l.systems, system)
			continue
		}
		l.retiring.Go(panics.Logged(func() {
			if err := system.close(context.Background()); err != nil {
				l.options.Logger.Warn("could not log off", "system", system.Config.Name, "cause", err)
			}
		}))
	}
}
