package source

import (
	"encoding/json"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// cached is an entry of the source cache: one source, or all of a class. It is
// used only after SAP has confirmed its stamp or its ETags.
type cached struct {
	// Stamp was read before the sources, so it can be too old but never too new.
	Stamp   string
	Sources []adt.Source
}

func (c cached) confirmedBy(stamp adt.Stamp) bool { return c.Stamp != "" && c.Stamp == stamp.Digest }

// source is the entry's text of a part, which is empty if it has none.
func (c cached) source(part object.Part) adt.Source {
	if i := slices.IndexFunc(c.Sources, func(s adt.Source) bool { return s.Part == part }); i >= 0 {
		return c.Sources[i]
	}
	return adt.Source{Part: part}
}

func (c cached) without(include object.Include) cached {
	c.Sources = slices.DeleteFunc(slices.Clone(c.Sources), func(s adt.Source) bool { return s.Include == include })
	return c
}

// cachedHeader is the first line of a stored entry. The texts follow as they are, since decoding
// them would take longer than searching them. The index may see a word run from one into the next, which hides none.
type cachedHeader struct {
	Entry cached
	Sizes []int
}

func (c cached) encode() []byte {
	header := cachedHeader{Entry: cached{Stamp: c.Stamp}}
	var texts []byte
	for _, source := range c.Sources {
		texts, header.Sizes = append(texts, source.Text...), append(header.Sizes, len(source.Text))
		source.Text = ""
		header.Entry.Sources = append(header.Entry.Sources, source)
	}
	line, _ := json.Marshal(header) // strings, numbers and flags cannot fail
	return slices.Concat(line, []byte("\n"), texts)
}

// decodeCached returns an empty entry for anything that encode did not write.
func decodeCached(stored []byte) cached {
	var header cachedHeader
	line, texts, _ := strings.Cut(string(stored), "\n")
	if json.Unmarshal([]byte(line), &header) != nil || len(header.Sizes) != len(header.Entry.Sources) {
		return cached{}
	}
	for i, size := range header.Sizes {
		if size < 0 || size > len(texts) {
			return cached{}
		}
		header.Entry.Sources[i].Text, texts = texts[:size], texts[size:]
	}
	return header.Entry
}
