package abapgit

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/bom"
)

// NotTextError is content that could only be read by guessing its encoding.
type NotTextError struct {
	Line int
}

func (e *NotTextError) Error() string {
	return fmt.Sprintf("line %d is not valid UTF-8 text; save the file as UTF-8", e.Line)
}

// A CRLF file that passes a second conversion has two CRs in each line end.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Text returns a file's content with LF line ends and without a byte order
// mark. It takes UTF-8, and UTF-16 that has the mark.
func Text(content []byte) (string, error) {
	text := lineEnds.Replace(strings.TrimLeft(string(bom.Decode(content)), "\uFEFF"))
	// U+FFFD stands for what could not be decoded, unless the file really holds it.
	wellFormed := utf8.Valid(content)
	if at := strings.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError && !wellFormed }); at >= 0 {
		return "", &NotTextError{Line: 1 + strings.Count(text[:at], "\n")}
	}
	if strings.HasPrefix(text, "<?xml") {
		return text, nil
	}
	return text, abap.CheckSize(text)
}

func readText(fsys fs.FS, path string) (string, error) {
	content, err := fs.ReadFile(fsys, path)
	if err != nil {
		return "", err
	}
	text, err := Text(content)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func parseXML[T any](path, text string) (document T, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Text has decoded it, whatever its declaration says.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err = checkMerged(text); err == nil {
		err = decoder.Decode(&document)
	}
	switch {
	case errors.Is(err, io.EOF):
		return document, fmt.Errorf("%s: it holds no XML", path)
	case err != nil:
		return document, fmt.Errorf("%s: %w", path, err)
	case strings.TrimSpace(xmlComment.ReplaceAllString(text[decoder.InputOffset():], "")) != "":
		return document, fmt.Errorf("%s: there is more after the end of its XML", path)
	}
	return document, nil
}

var (
	xmlComment   = regexp.MustCompile(`(?s)<!--.*?-->`)
	conflictMark = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)
)

func checkMerged(text string) error {
	if at := conflictMark.FindStringIndex(text); at != nil {
		return fmt.Errorf("line %d marks a merge conflict that is not resolved", 1+strings.Count(text[:at[0]], "\n"))
	}
	return nil
}

// Encode is the content of a file as abapGit writes it: only its own XML has a byte order mark, and no source.
func Encode(path, text string) string {
	name, named := ParseFileName(filepath.Base(path))
	if strings.HasSuffix(path, ".xml") && (!named || !name.IsSource()) {
		return byteOrderMark + text
	}
	return text
}
