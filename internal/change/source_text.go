package change

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/source"
)

// partialMark matches the lines by which results show that they are incomplete.
var partialMark = regexp.MustCompile(`(?m)^[ \t]*((\*|//) FRAGMENT lines \d+-\d+ of \d+|\[CUT: the result has \d+ characters)`)

// FragmentError is a part of a source, given where it would replace more.
type FragmentError struct{}

func (*FragmentError) Error() string {
	return "nothing was saved: the source holds the marker line of a fragment, so saving it would erase the rest. " +
		"Change a part with EditSource, a method with WriteSource and no marker line, or read the whole source first"
}

// CleanSource brings a caller's text into the form in which SAP's is read.
func CleanSource(text string) (string, error) {
	switch {
	case len(text) > source.MaxSource:
		return "", fmt.Errorf("the source has %d bytes, and the limit is %d MiB", len(text), source.MaxSource>>20)
	case strings.ContainsRune(text, 0):
		return "", errors.New("the source holds a NUL character, so it is not text")
	case partialMark.MatchString(text):
		return "", &FragmentError{}
	}
	if err := abap.CheckSize(text); err != nil {
		return "", fmt.Errorf("the source is too large: %w", err)
	}
	return withLF(strings.TrimPrefix(text, "\uFEFF")), nil
}

var withLF = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
