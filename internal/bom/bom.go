// Package bom reads text that may begin with a byte order mark, as Windows programs write it.
package bom

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops the mark, and turns UTF-16 that has one into UTF-8. Other bytes
// stay as they are, so the result need not be valid UTF-8.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // the decoders replace what they cannot read
	return text
}
