// Package abap reads ABAP text without parsing its grammar: tokens, statements,
// blocks such as methods, and searches that skip comments.
//
// Every function accepts any text and takes time in proportion to its length.
// Lines count from 1 and columns from 0, in characters, as ADT counts them.
package abap

import (
	"fmt"
	"strings"
)

// Kind is the sort of a Token.
type Kind uint8

// The kinds of token.
const (
	// Word is one keyword, name or number: DATA, /abc/cl_x, <row>, 42.
	Word Kind = iota
	// Literal includes its delimiters. A string template with embedded code
	// comes in pieces: "|a{", the tokens of the code, "}b|".
	Literal
	// Comment includes its opening mark. Pseudo comments ("#EC) are comments.
	Comment
	// Pragma is ##NAME with its parameters.
	Pragma
	// Punctuation is "->", "=>" or any other single character.
	Punctuation
)

// Dialect selects the rules for comments and literals.
type Dialect uint8

// The dialects.
const (
	// ABAP is the language of programs, classes and function modules.
	ABAP Dialect = iota
	// DDL covers CDS, DCL, behavior, service and table definitions, whose
	// comments are //, -- and /* */.
	DDL
	// Plain is text without comments or literals.
	Plain
)

// Token is a piece of source. Only white space lies between two tokens.
type Token struct {
	Kind   Kind
	Text   string
	Offset int // in bytes
	Line   int
	Column int
}

// Lex returns all tokens of an ABAP source. A literal that is not closed ends
// with its line.
func Lex(source string) []Token { return lex(source, ABAP) }

// MaxTokens is the most tokens in a source, and the most lines. Each costs a hundred bytes or more
// to work on, and real code of 8 MiB has fewer.
const MaxTokens = 1_500_000

// CheckSize refuses a source of more than MaxTokens. Text from outside has to pass it.
func CheckSize(source string) error {
	if len(source) <= MaxTokens {
		return nil
	}
	if strings.Count(source, "\n") > MaxTokens {
		return fmt.Errorf("it has more lines than the limit of %d", MaxTokens)
	}
	n := 0
	for range newScanner(source, ABAP).tokens {
		if n++; n > MaxTokens {
			return fmt.Errorf("it has more words and signs than the limit of %d", MaxTokens)
		}
	}
	return nil
}

// lex stops at MaxTokens, since what CheckSize takes for one comment can be many tokens in DDL.
func lex(source string, d Dialect) (tokens []Token) {
	for t := range newScanner(source, d).tokens {
		if tokens = append(tokens, t); len(tokens) == MaxTokens {
			break
		}
	}
	return tokens
}

// Is reports whether the token is the given word or punctuation, in any case.
func (t Token) Is(text string) bool {
	return strings.EqualFold(t.Text, text)
}

// End is the offset of the first byte after the token.
func (t Token) End() int {
	return t.Offset + len(t.Text)
}

// Touches reports whether next follows the token with nothing in between.
func (t Token) Touches(next Token) bool {
	return t.End() == next.Offset
}

func (t Token) isCode() bool {
	return t.Kind != Comment && t.Kind != Pragma
}

// Quote makes a literal of a text.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// phrase is a run of tokens that can be read past both of its ends.
type phrase []Token

// at is the text of a token in upper case, or empty.
func (p phrase) at(i int) string {
	if i < 0 || i >= len(p) {
		return ""
	}
	return strings.ToUpper(p[i].Text)
}

// name is like at, but empty for anything other than a word.
func (p phrase) name(i int) string {
	if i < 0 || i >= len(p) || p[i].Kind != Word {
		return ""
	}
	return p.at(i)
}

// after is the name that follows two words, or empty.
func (p phrase) after(first, second string) string {
	for i := range p {
		if p.at(i) == first && p.at(i+1) == second {
			return p.name(i + 2)
		}
	}
	return ""
}

// text writes tokens on one line, without the escape mark before names.
func (p phrase) text() string {
	var text strings.Builder
	for i, t := range p {
		if i > 0 && !p[i-1].Touches(t) {
			text.WriteByte(' ')
		}
		if t.Text != "!" || p.name(i+1) == "" {
			text.WriteString(t.Text)
		}
	}
	return text.String()
}
