package abap

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Position is a place in a source.
type Position struct {
	Line   int
	Column int
}

func (p *Position) step(r rune) {
	if r == '\n' {
		p.Line, p.Column = p.Line+1, 0
	} else {
		p.Column++
	}
}

// FindText returns the first occurrence of text outside comments; literals
// count. Case is ignored, and any run of white space matches any other.
func FindText(source, text string, d Dialect) (Position, bool) {
	wanted := strings.ToUpper(strings.Join(strings.Fields(text), " "))
	if wanted == "" {
		return Position{}, false
	}
	var code strings.Builder
	for r := range foldedCode(source, d) {
		code.WriteRune(r)
	}
	before, _, found := strings.Cut(code.String(), wanted)
	if found {
		skip := utf8.RuneCountInString(before)
		for _, at := range foldedCode(source, d) {
			if skip == 0 {
				return at, true
			}
			skip--
		}
	}
	return Position{}, false
}

// foldedCode yields the characters of a source in upper case, with one blank
// for each run of white space and comments.
func foldedCode(source string, d Dialect) iter.Seq2[rune, Position] {
	return func(yield func(rune, Position) bool) {
		var previous Token
		for t := range newScanner(source, d).tokens {
			if t.Kind == Comment {
				continue
			}
			at, gap := Position{t.Line, t.Column}, !previous.Touches(t)
			for _, r := range t.Text {
				blank := unicode.IsSpace(r)
				if !blank && (gap && !yield(' ', at) || !yield(unicode.ToUpper(r), at)) {
					return
				}
				gap = blank
				at.step(r)
			}
			previous = t
		}
	}
}

// FindSymbol returns where a whole identifier occurs outside comments, in any
// case. A path such as "zcl_a=>run" or "ls_row-id" matches as a whole, at the
// position of its last name. The only literal that counts is the name in CALL
// FUNCTION '…', at the position of its first letter.
func FindSymbol(source, symbol string, d Dialect) []Position {
	path := symbolPath(symbol, d)
	if len(path) == 0 {
		return nil
	}
	var found []Position
	var run []Token // the latest tokens with nothing between them
	var previous [2]Token
	for t := range newScanner(source, d).tokens {
		if !t.isCode() {
			continue
		}
		if !previous[1].Touches(t) {
			run = run[:0]
		}
		run = append(run, t)
		callsFunction := t.Kind == Literal && previous[0].Is("CALL") && previous[1].Is("FUNCTION")
		switch {
		case len(run) >= len(path) && slices.EqualFunc(run[len(run)-len(path):], path, Token.Is):
			found = append(found, Position{t.Line, t.Column})
		case callsFunction && len(path) == 1 && strings.EqualFold(strings.Trim(t.Text, "'`| "), path[0]):
			found = append(found, Position{t.Line, t.Column + 1})
		}
		previous = [2]Token{previous[1], t}
	}
	return found
}

// maxPathTokens is far more than any real path has, and keeps the search linear.
const maxPathTokens = 64

// symbolPath splits a symbol into tokens, without the quotes or the empty
// parentheses that it may have been copied with.
func symbolPath(symbol string, d Dialect) []string {
	var path []string
	for t := range newScanner(strings.Trim(symbol, "'`() \t\r\n"), d).tokens {
		if t.Kind != Word && t.Kind != Punctuation || len(path) == maxPathTokens {
			return nil
		}
		path = append(path, t.Text)
	}
	return path
}

// IsWholeWord reports whether a range of bytes cuts through no name. A namespace and the brackets of
// a field symbol belong to the name.
func IsWholeWord(source string, from, to int) bool {
	cutsName := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(source[:at])
		after, _ := utf8.DecodeRuneInString(source[at:])
		return (isNameRune(before) || before == '/' || before == '<') && isNameRune(after) ||
			isNameRune(before) && (after == '/' || after == '>')
	}
	return !cutsName(from) && !cutsName(to)
}

// WithoutComments drops comments, and leaves a blank where code follows one. Lines keep their numbers.
func WithoutComments(source string, d Dialect) string {
	var code strings.Builder
	from := 0
	for _, t := range lex(source, d) {
		if t.Kind != Comment {
			continue
		}
		code.WriteString(source[from:t.Offset])
		from = t.Offset + len(t.Text)
		code.WriteString(strings.Repeat("\n", strings.Count(t.Text, "\n")))
		if from < len(source) && source[from] != '\n' {
			code.WriteByte(' ')
		}
	}
	return code.String() + source[from:]
}
