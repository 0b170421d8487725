package abap

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// closedMethod is FindMethod for a method whose end is certain.
func closedMethod(source, name string) (Block, error) {
	method, err := FindMethod(source, name)
	if err == nil && !method.Closed {
		err = fmt.Errorf("method %s has no ENDMETHOD", method.Name)
	}
	return method, err
}

// ReplaceMethod gives a method a new implementation. The text is either all of
// it, from METHOD to ENDMETHOD, or the body alone.
func ReplaceMethod(source, name, text string) (string, error) {
	old, err := closedMethod(source, name)
	if err != nil {
		return "", err
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
	given := slices.DeleteFunc(Blocks(text), func(b Block) bool { return b.Kind == Macro || b.Kind == Event })
	switch {
	case len(given) == 0 && slices.ContainsFunc(Statements(text), func(s Statement) bool { return s.Keyword() == "ENDMETHOD" }):
		return "", errors.New("the source has ENDMETHOD without METHOD; pass both, or the body alone")
	case len(given) == 0:
		from, _ := old.Extent(source)
		return source[:old.Body] + "\n" + text + "\n" + source[from:old.From] + "ENDMETHOD." + source[old.To:], nil
	case len(given) > 1 || given[0].Kind != Method || given[0].Name != old.Name:
		last := given[len(given)-1]
		return "", fmt.Errorf("the source must hold method %s alone, but it holds %s %s", old.Name, last.Kind, last.Name)
	}
	method, err := closedMethod(text, old.Name)
	if err != nil {
		return "", err
	}
	return replaceBlock(source, old, text, method), nil
}

// replaceBlock puts text, which holds the block given, in the place of old. A text
// copied with the comments around it and its indentation replaces those too.
func replaceBlock(source string, old Block, text string, given Block) string {
	from, to, endsInComment := old.From, old.To, given.To < len(text)
	if above := strings.TrimSpace(text[:given.From]); above != "" && endsWithLines(source[:from], above) {
		from = strings.LastIndex(source[:from], above)
	}
	switch start := lineStart(source, from); {
	case given.From == 0:
	case strings.TrimSpace(source[start:from]) == "":
		from = start
	default: // a * begins a comment only in the first column
		text = "\n" + text
	}
	rest, _, _ := strings.Cut(source[to:], "\n")
	switch code := strings.TrimSpace(rest); {
	case !endsInComment || code == "":
	case code[0] == '"':
		to += len(rest)
	default: // a comment must not swallow the code that follows
		text += "\n"
	}
	return source[:from] + text + source[to:]
}

// endsWithLines ignores the blanks around lines, which must begin a line of text.
func endsWithLines(text, lines string) bool {
	before, found := strings.CutSuffix(strings.TrimSpace(text), lines)
	return found && strings.HasSuffix(strings.TrimRight(before, " \t"), "\n")
}

// Rename replaces a whole identifier outside comments, and keeps lower case
// where it was used. With words given, only what follows one of them counts.
// The only literal that counts is the name in CALL FUNCTION.
func Rename(source, from, to string, d Dialect, after ...string) string {
	var renamed strings.Builder
	var previous Token
	copied := 0
	for t := range newScanner(source, d).tokens {
		if !t.isCode() {
			continue
		}
		name, offset := t.Text, t.Offset
		if t.Kind == Literal && previous.Is("FUNCTION") {
			name, offset = strings.Trim(name, "'`|"), offset+1
		}
		if strings.EqualFold(name, from) && (len(after) == 0 || slices.ContainsFunc(after, previous.Is)) {
			renamed.WriteString(source[copied:offset])
			if name == strings.ToLower(name) {
				renamed.WriteString(strings.ToLower(to))
			} else {
				renamed.WriteString(to)
			}
			copied = offset + len(name)
		}
		previous = t
	}
	return renamed.String() + source[copied:]
}
