package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bits-and-blooms/bloom/v3"
)

// Needed is what a text must hold, in any letter case: of each list at least one string.
type Needed [][]string

// fold gives all letters that a regular expression takes for one the same form, and turns what separates words into a blank.
func fold(letter rune) rune {
	switch {
	case letter <= ' ':
		return ' '
	case 'a' <= letter && letter <= 'z':
		return letter - 'a' + 'A'
	case letter < utf8.RuneSelf:
		return letter
	}
	least := letter
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

// trigrams yields each three letters in a row within the words of a text, folded.
func trigrams(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{} // code repeats its words
		for word := range strings.FieldsSeq(strings.Map(fold, text)) {
			if seen[word] {
				continue
			}
			seen[word] = true
			first, second := -1, -1
			for third, letter := range word {
				if first >= 0 && !yield(word[first:third+utf8.RuneLen(letter)]) {
					return
				}
				first, second = second, third
			}
		}
	}
}

// falseHits is how often a filter claims a trigram that its text lacks, which costs only the reading of that text.
const falseHits = 0.03

// summarize returns a checksum, the stamp, a line break and a Bloom filter of the text's trigrams. All that rules a text
// out is thus under one checksum. In an inverted index such as FTS5, an entry lost to damage would look like proof.
func summarize(slot int64, stamp string, text []byte) []byte {
	distinct := map[string]bool{}
	for trigram := range trigrams(string(text)) {
		distinct[trigram] = true
	}
	filter := bloom.NewWithEstimates(uint(len(distinct)+8), falseHits)
	for trigram := range distinct {
		filter.AddString(trigram)
	}
	content := bytes.NewBufferString(stamp + "\n")
	_, _ = filter.WriteTo(content) // a buffer takes everything
	return append(summaryChecksum(slot, content.Bytes()), content.Bytes()...)
}

func summaryChecksum(slot int64, content []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(uint32(slot), crc32.IEEETable, content))
}

// readSummary fills the filter from what summarize returned for this slot.
func readSummary(slot int64, summary []byte, filter *bloom.BloomFilter) (stamp string, intact bool) {
	if len(summary) < crc32.Size || !bytes.Equal(summary[:crc32.Size], summaryChecksum(slot, summary[crc32.Size:])) {
		return "", false
	}
	line, bits, _ := bytes.Cut(summary[crc32.Size:], []byte("\n"))
	_, err := filter.ReadFrom(bytes.NewReader(bits))
	return string(line), err == nil
}

// alternatives has the trigrams of each string in a list of Needed.
type alternatives [][]string

// conditions leaves out the lists that any text could meet.
func (n Needed) conditions() (conditions []alternatives) {
	for _, list := range n {
		var condition alternatives
		for _, text := range list {
			condition = append(condition, slices.Collect(trigrams(text)))
		}
		if len(condition) > 0 && !slices.ContainsFunc(condition, func(all []string) bool { return len(all) == 0 }) {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

func (a alternatives) mayBeIn(filter *bloom.BloomFilter) bool {
	absent := func(trigram string) bool { return !filter.TestString(trigram) }
	return slices.ContainsFunc(a, func(all []string) bool { return !slices.ContainsFunc(all, absent) })
}
