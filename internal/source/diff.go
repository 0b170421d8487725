package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Diff is the unified diff of two sources, or "" if they differ at most in
// line ends and trailing blanks.
func Diff(fromLabel, toLabel, from, to string, contextLines int) string {
	if len(from)+len(to) > 2*MaxSource { // a diff takes many times their size
		if Hash(from) == Hash(to) {
			return ""
		}
		return fmt.Sprintf("--- %s\n+++ %s\nThey differ, but are past the limit of %d MiB for showing how.\n", fromLabel, toLabel,
			2*MaxSource>>20)
	}
	from, to = asLines(from), asLines(to)
	diff, err := udiff.ToUnified(fromLabel, toLabel, from, udiff.Lines(from, to), contextLines)
	if err != nil {
		panic(fmt.Sprintf("edits made from a text fit that text: %v", err))
	}
	return diff
}

// ChangedLines lists the lines of the new source that are new or different, and those on both sides of a removal.
func ChangedLines(from, to string) (lines []int) {
	from, to = asLines(from), asLines(to)
	line, read := 1, 0
	for _, edit := range udiff.Lines(from, to) {
		line, read = line+strings.Count(from[read:edit.Start], "\n"), edit.End
		if edit.New == "" {
			lines = append(lines, line-1, line)
		}
		for range strings.Count(edit.New, "\n") {
			lines, line = append(lines, line), line+1
		}
	}
	return lines
}

func asLines(source string) string {
	if source = abap.Normalize(source); source == "" {
		return ""
	}
	return source + "\n"
}

// IsBlank reports whether a source is absent, or an include with only the
// comment that SAP starts it with, which differs between releases.
func IsBlank(source adt.Source) bool {
	return source.Include != object.Main && abapgit.IsPlaceholder(source.Text)
}

// MaxSource is the most bytes of source in one write.
const MaxSource = 8 << 20

// Hash identifies a source's text, whatever its line ends and trailing blanks.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(abap.Normalize(text)))
	return hex.EncodeToString(sum[:8])
}
