package dumps

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"sap-mcp/internal/sim/web"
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

// The categories of chapters, in their order.
const (
	environmentView = iota + 1
	userView
	developerView
)

var dumpCategories = map[int]string{environmentView: "System Environment", userView: "User View", developerView: "ABAP Developer View"}

// dumpChapter is one box of a dump's text.
type dumpChapter struct {
	name, title string
	category    int
	rows        []string // without their frame
	order, line int      // set by formatDump
}

// dumpChapters are in the order of the text. A chapter with nothing to say is missing.
func (s *Log) dumpChapters(d *writtenDump) []dumpChapter {
	var chapters []dumpChapter
	add := func(name, title string, category int, rows []string) {
		if len(rows) > 0 {
			chapters = append(chapters, dumpChapter{name: name, title: title, category: category, rows: rows})
		}
	}
	add("kap0", "Short Text", developerView, proseRows(d.ShortText))
	add("kap1", "What happened?", userView, proseRows(d.whatHappened()))
	add("kap2", "What can I do?", userView, proseRows(d.say(dumpAdvice)))
	add("kap3", "Error analysis", developerView, proseRows(d.errorAnalysis()))
	add("kap5", "System environment", environmentView, proseRows(d.sayf(dumpEnvironment, s.Options().Release, web.ApplicationHost)))
	add("kap6", "User and Transaction", environmentView, proseRows(d.sayf(dumpUser, s.Options().Client, d.User, d.stack[0].Program)))
	add("kap28", "Chain of Exception Objects", developerView, d.exceptionRows())
	add("kap7", "Information on where terminated", developerView, proseRows(d.whereTerminated()))
	add("kap8", "Source Code Extract", developerView, d.sourceRows())
	add("kap9", "Contents of system fields", developerView, d.systemFieldRows())
	add("kap11", "Active Calls/Events", developerView, d.stackRows())
	add("kap10", "Selected Variables", developerView, d.variableRows())
	return chapters
}

func (d *writtenDump) whatHappened() string { return d.sayf(dumpHappened, d.stack[0].Program) }

func (d *writtenDump) errorAnalysis() string {
	if d.Exception == "" {
		return d.Analysis
	}
	return strings.TrimSpace(d.sayf(dumpUncaught, d.Exception, d.stack[0].Routine(), d.stack[0].Event) + "\n" + d.Analysis)
}

func (d *writtenDump) whereTerminated() string {
	at := d.stack[0]
	return d.sayf(dumpTerminated, at.Program, at.Routine(), d.stack[len(d.stack)-1].Program, at.Line, at.Include)
}

func (d *writtenDump) exceptionRows() []string {
	if d.Exception == "" {
		return nil
	}
	attribute := func(name string, value any) string { return fmt.Sprintf("%-31s%v", name, value) }
	at := d.stack[0]
	return []string{
		dumpRule, "Level        Class", attribute("Attrib. Name", "Value"), dumpRule, "1            " + d.Exception,
		attribute("(Program)", at.Program), attribute("(Include)", at.Include), attribute("(Row)", at.Line), attribute("KERNEL_ERRID", d.Error),
	}
}

// extract returns the lines around the failing one, and the number of the first.
func (d *writtenDump) extract() (first int, lines []string) {
	const before, after = 30, 19
	at := d.stack[0]
	if at.Line < 1 || at.Line > len(at.Lines) {
		return 0, nil
	}
	first = max(1, at.Line-before)
	return first, at.Lines[first-1 : min(len(at.Lines), at.Line+after)]
}

func (d *writtenDump) sourceRows() []string {
	const width = dumpInnerWidth - len(">>>>>|")
	first, lines := d.extract()
	if lines == nil {
		return nil
	}
	rows := []string{dumpRule, fmt.Sprintf("%-5s|%s", d.say("Line"), d.say("Code")), dumpRule}
	for i, line := range lines {
		number := fmt.Sprintf("%5d|", first+i)
		if first+i == d.stack[0].Line {
			number = ">>>>>|"
		}
		code := []rune(line)
		for ; len(code) > width; code, number = code[width-1:], "     |" {
			rows = append(rows, number+string(code[:width-1])+`\`)
		}
		rows = append(rows, number+string(code))
	}
	return rows
}

func (d *writtenDump) systemFieldRows() []string {
	return []string{
		dumpRule, "Name    |" + d.say("Val."), dumpRule,
		"SY-SUBRC|0", "SY-DATUM|" + d.At.Format("20060102"), "SY-UZEIT|" + d.At.Format("150405"),
	}
}

func (d *writtenDump) stackRows() []string {
	heading := fmt.Sprintf("%-5s %-12s %-35s %-22s %s", d.say("No."), d.say("Ty."), d.say("Program"), "Include", d.say("Line"))
	rows := []string{dumpRule, heading, "      Name", dumpRule}
	for i, at := range d.stack {
		rows = append(rows, fmt.Sprintf("%5d %-12s %-35s %-35s %5d", len(d.stack)-i, at.Event, at.Program, at.Include, at.Line),
			"      "+at.Procedure)
	}
	return rows
}

func (d *writtenDump) variableRows() []string {
	rows := []string{
		dumpRule, "Name", dumpIndent + d.say("Val."), dumpRule,
		fmt.Sprintf("%-5s %5d %-12s %s", d.say("No."), len(d.stack), d.say("Ty."), d.stack[0].Event), "Name  " + d.stack[0].Procedure, dumpRule,
	}
	for _, v := range d.Variables {
		rows = append(rows, strings.ToUpper(v.Name))
		for piece := range slices.Chunk([]rune(strings.ReplaceAll(v.Value, "\n", "#")), dumpInnerWidth-len(dumpIndent)) {
			rows = append(append(rows, dumpIndent+string(piece)), hexRows(piece)...)
		}
	}
	return rows
}

// hexRows spells a text in UTF-16: four rows with a column for each
// character, then one row that runs on for as long as there is room.
func hexRows(text []rune) []string {
	rows := slices.Repeat([]string{dumpIndent}, 5)
	for _, unit := range utf16.Encode(text) {
		digits := fmt.Sprintf("%02X%02X", unit&0xFF, unit>>8)
		for i, digit := range digits {
			rows[i] += string(digit)
		}
		rows[4] += digits
	}
	return rows
}
