package dumps

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	dumpWidth      = 100
	dumpInnerWidth = dumpWidth - 2
	dumpProseWidth = 78
	dumpIndent     = "    "
)

var dumpRule = strings.Repeat("-", dumpWidth)

// formatDump returns the text that ST22 shows, and its chapters with their places in it.
func (s *Log) formatDump(d *writtenDump) (string, []dumpChapter) {
	lines := []string{dumpRule}
	field := func(label, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("%-23s%s", d.say(label), value))
		}
	}
	field("Category", d.say("ABAP programming error"))
	field("Runtime Errors", d.Error)
	field("Except.", d.Exception)
	field("ABAP: Program", d.stack[0].Program)
	field("Application Component", d.say("Not assigned"))
	field("Date and Time", d.At.Format(dumpDate+" "+time.TimeOnly)+" (UTC)")
	lines = append(lines, dumpRule)

	chapters := s.dumpChapters(d)
	for i, chapter := range chapters {
		lines = append(lines, "", dumpRule, framed(d.say(chapter.title)))
		chapters[i].order, chapters[i].line = i+1, len(lines)
		for _, row := range chapter.rows {
			lines = append(lines, framed(row))
		}
		if lines[len(lines)-1] != dumpRule {
			lines = append(lines, dumpRule)
		}
	}
	return strings.Join(lines, "\n") + "\n", chapters
}

func framed(row string) string {
	if row == dumpRule {
		return row
	}
	return fmt.Sprintf("|%-*.*s|", dumpInnerWidth, dumpInnerWidth, row)
}

// proseRows indents each line by four, and what wraps by five.
func proseRows(text string) []string {
	var rows []string
	for line := range strings.Lines(text) {
		words := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		row := words[0]
		for _, word := range words[1:] {
			if utf8.RuneCountInString(row+" "+word) > dumpProseWidth {
				rows, row = append(rows, dumpIndent+row), ""
			}
			row += " " + word
		}
		rows = append(rows, dumpIndent+row)
	}
	return rows
}
