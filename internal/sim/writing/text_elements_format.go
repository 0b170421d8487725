package writing

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

const noHeadings = "listHeader=\n\ncolumnHeader_1=\ncolumnHeader_2=\ncolumnHeader_3=\ncolumnHeader_4="

var headingKey = regexp.MustCompile(`^(listHeader|columnHeader_[1-4])$`)

func badTextElement(class, number, reason string) error {
	return web.Refuse(http.StatusNotAcceptable, "ExceptionResourceSaveFailure", "%s", reason).Keyed(class, number)
}

// storedPoolPart checks the body of a save and returns it as it is kept.
func storedPoolPart(part, body string) (string, error) {
	text := strings.ReplaceAll(body, "\r\n", "\n")
	if strings.HasSuffix(text, "\n") {
		return "", badTextElement("SEDX_ADT", "106", "The last entry is empty")
	}
	room := 0
	for line := range strings.SplitSeq(text, "\n") {
		if length, isLength := strings.CutPrefix(line, "@MaxLength:"); isLength && part == repo.SymbolsPart {
			room, _ = strconv.Atoi(length)
		} else if line != "" && (line != "@DDICReference" || part != repo.SelectionsPart) {
			if err := checkTextElement(part, line, room); err != nil {
				return "", err
			}
			room = 0
		}
	}
	if text == noHeadings {
		return "", nil
	}
	return text, nil
}

func checkTextElement(part, line string, room int) error {
	key, text, _ := strings.Cut(line, "=")
	keyLength, length := utf8.RuneCountInString(strings.TrimRight(key, " ")), utf8.RuneCountInString(text)
	switch {
	case part == repo.SymbolsPart && keyLength != 3:
		return badTextElement("SEDX_ADT", "106", "Text symbol "+key+" is not valid")
	case part == repo.SymbolsPart && (room == 0 || length > room):
		return badTextElement("DS", "512", "Text elements contain errors")
	case part == repo.SelectionsPart && keyLength > 8:
		return badTextElement("SEDX_ADT", "102", "Name "+key+" is too long")
	case part == repo.SelectionsPart && length > 30:
		return badTextElement("SEDX_ADT", "110", "Selection text of "+key+" is too long")
	case part == repo.HeadingsPart && !headingKey.MatchString(key):
		return badTextElement("SEDX_ADT", "101", "Heading "+key+" is not known")
	}
	return nil
}

// selectionFields lists the parameters and select-options of the main source.
func selectionFields(o *repo.Object) []string {
	var names []string
	for _, statement := range o.Source(repo.MainPart, repo.Active).Statements() {
		if words := statement.Words(); len(words) > 1 && (statement.StartsWith("PARAMETERS") || statement.StartsWith("SELECT-OPTIONS")) {
			name, _, _ := strings.Cut(words[1], "(")
			names = append(names, strings.ToUpper(name))
		}
	}
	return names
}
