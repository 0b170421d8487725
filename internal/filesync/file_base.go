package filesync

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/store"
	"sap-mcp/internal/workspace"
)

// Base is the state of a source that a file came from. It is zero if none is known.
type Base struct {
	InSAP string // the hash of SAP's text at the time
	// Unedited means that the file still holds what it held then.
	Unedited bool
	// InDoubt is a file without a base that has taken the place of one which had.
	InDoubt bool
}

// WasInSAP reports whether the source is known to have existed in the system.
func (b Base) WasInSAP() bool { return b.InSAP != "" || b.InDoubt }

// KindOfImport tells how to record an import that replaced the text with this hash.
func (b Base) KindOfImport(replaced string) store.SyncKind {
	if b.InSAP == replaced && !b.Unedited {
		return store.SyncEdited
	}
	return store.SyncMatched
}

// ConflictError is a source that an import would overwrite or bring back, though SAP's state may be the newer one.
type ConflictError struct {
	Source  fmt.Stringer
	File    workspace.File
	Base    Base
	Deleted bool
}

func (e *ConflictError) Error() string {
	switch {
	case e.Deleted:
		return fmt.Sprintf("%s was deleted in SAP since %s was last exported or imported", e.Source, e.File)
	case e.Base.InDoubt:
		return fmt.Sprintf("%s differs from %s, which looks like an older or other copy than the one last exported or imported there. "+
			"An edit that takes out SAP's latest lines looks the same, and only force imports it", e.Source, e.File)
	case e.Base.InSAP != "":
		return fmt.Sprintf("%s has changed in SAP since %s was last exported or imported with that text", e.Source, e.File)
	default:
		return fmt.Sprintf("%s differs from %s, which was not exported from this system to that place", e.Source, e.File)
	}
}

// fileHistory is a file as it is now, and the syncs of its source in all systems and folders, newest first.
type fileHistory struct {
	now   store.Sync
	syncs []store.Sync
}

// base does not go by the path alone, since git or a copy can put any file there. Only equal
// content gives a file another base; its time and its likeness to other syncs can only take the base away.
func (h fileHistory) base() Base {
	last, hasLast := h.find(h.isHere)
	if hasLast && last.InFile == h.now.InFile {
		return Base{InSAP: last.InSAP, Unedited: true}
	}
	from, isCopy := h.find(func(s store.Sync) bool { return s.Origin == h.now.Origin && s.InFile == h.now.InFile })
	if hasLast && !isCopy {
		from = h.closest(last)
	}
	switch {
	case hasLast && !h.predates(last) && (h.continues(from, last) || !isCopy && from.Origin == last.Origin && from.InSAP == last.InSAP):
		return Base{InSAP: last.InSAP}
	case isCopy:
		return Base{InSAP: from.InSAP, Unedited: true}
	default:
		return Base{InDoubt: hasLast}
	}
}

func (h fileHistory) isHere(s store.Sync) bool {
	return s.Origin == h.now.Origin && s.Path == h.now.Path
}

// candidates has the syncs of the file's own path first.
func (h fileHistory) candidates() []store.Sync {
	here := slices.DeleteFunc(slices.Clone(h.syncs), func(s store.Sync) bool { return s.Path != h.now.Path })
	elsewhere := slices.DeleteFunc(slices.Clone(h.syncs), func(s store.Sync) bool { return s.Path == h.now.Path })
	return append(here, elsewhere...)
}

func (h fileHistory) find(matches func(store.Sync) bool) (store.Sync, bool) {
	candidates := h.candidates()
	if at := slices.IndexFunc(candidates, matches); at >= 0 {
		return candidates[at], true
	}
	return store.Sync{}, false
}

// predates reports whether the file was last saved before its path first had SAP's text of the last sync.
func (h fileHistory) predates(last store.Sync) bool {
	return !slices.ContainsFunc(h.syncs, func(s store.Sync) bool {
		return h.isHere(s) && s.InSAP == last.InSAP && s.Modified <= h.now.Modified
	})
}

// closest is the sync from which the fewest changed lines lead to the file.
func (h fileHistory) closest(last store.Sync) store.Sync {
	best, fewest := last, -1
	for _, s := range h.candidates() {
		// An import into another system puts no text into a file.
		if s.Origin != h.now.Origin && s.Kind != store.SyncExported || s.Lines == nil && s.InFile != h.now.InFile {
			continue
		}
		if s.InFile == h.now.InFile {
			return s
		}
		if changed := changedLines(s.Lines, h.now.Lines); last.Lines != nil && (fewest < 0 || changed < fewest) {
			best, fewest = s, changed
		}
	}
	return best
}

// continues reports whether a file that came from one sync has seen all the work that SAP had at the last one.
func (h fileHistory) continues(from, last store.Sync) bool {
	// To take back edits that went in through this very file undoes nobody else's work.
	onlyOwnEdits := from.Path == last.Path && from.ID <= last.ID && !slices.ContainsFunc(h.syncs, func(s store.Sync) bool {
		return h.isHere(s) && s.ID > from.ID && s.Kind != store.SyncEdited
	})
	// The text of another system builds on this one's if that system has had it.
	return onlyOwnEdits || from.Origin != last.Origin && slices.ContainsFunc(h.syncs, func(s store.Sync) bool {
		return s.Origin == from.Origin && s.ID <= from.ID && s.InFile == last.InFile
	})
}

const lineHashSize = 4

func lineHashes(text string) (hashes []byte) {
	for line := range strings.Lines(abap.Normalize(text) + "\n") {
		hashes = binary.BigEndian.AppendUint32(hashes, crc32.ChecksumIEEE([]byte(line)))
	}
	return hashes
}

// changedLines counts the lines that only one of two texts has, in whatever order.
func changedLines(a, b []byte) (changed int) {
	surplus := map[uint32]int{}
	for hash := range slices.Chunk(a, lineHashSize) {
		surplus[binary.BigEndian.Uint32(hash)]++
	}
	for hash := range slices.Chunk(b, lineHashSize) {
		surplus[binary.BigEndian.Uint32(hash)]--
	}
	for _, count := range surplus {
		changed += max(count, -count)
	}
	return changed
}
