package dumps

import (
	"fmt"
	"strings"
	"time"
)

// summaryText escapes as SAP does, which leaves quotes alone.
var summaryText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "<br>").Replace

// dumpSummary is the HTML in a feed entry. On 7.50 it is all that can be read of a dump.
func (s *Log) dumpSummary(d *writtenDump) string {
	var contents []string
	var body strings.Builder
	section := func(id, title, html string) {
		contents = append(contents, fmt.Sprintf(`<a href="#%s">%s</a>`, id, d.say(title)))
		fmt.Fprintf(&body, `<h4 id="%s">%s</h4>%s`, id, d.say(title), html)
	}
	section("HEADERX", "Header Information", s.summaryHeader(d))
	section("WHATHAPPENED", "What happened?", summaryText(d.whatHappened()))
	section("ERROR", "Error analysis", summaryText(d.errorAnalysis()))
	section("TERMINATION", "Information on where terminated", summaryText(d.whereTerminated()))
	section("SOURCE", "Source Code Extract", s.summarySource(d))
	section("STACK", "Active Calls/Events", s.summaryStack(d))
	return fmt.Sprintf(`<p><a class="showInRuntimeViewerLink" href="%s">Show in Runtime Error Viewer</a></p><h4 id="OVERVIEW">%s</h4>%s%s`,
		s.SystemLink(d.uri()), d.say("Contents"), strings.Join(contents, "<br>"), &body)
}

func (s *Log) summaryHeader(d *writtenDump) string {
	var rows strings.Builder
	field := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&rows, `<tr><td><b>%s&nbsp;</b></td><td nowrap> %s </td></tr>`, d.say(label), summaryText(value))
		}
	}
	field("Short Text", d.ShortText)
	field("Runtime Error", d.Error)
	field("Exception", d.Exception)
	field("Program", d.stack[0].Program)
	field("Date/Time", d.At.Format(dumpDate+" "+time.TimeOnly)+" (System)")
	field("User", d.User)
	field("Client", s.Options().Client)
	field("Host", s.InstanceName())
	return `<table cellspacing="3">` + rows.String() + `</table>`
}

// summarySource has all line numbers in one cell and all code in the next.
func (s *Log) summarySource(d *writtenDump) string {
	var numbers, code strings.Builder
	at := d.stack[0]
	first, lines := d.extract()
	for i, line := range lines {
		unindented := strings.TrimLeft(line, " ")
		number, class := fmt.Sprint(first+i), "sourceline"
		html := "<span>" + strings.Repeat("&nbsp;", len(line)-len(unindented)) + summaryText(unindented) + "</span>"
		if first+i == at.Line {
			anchor := fmt.Sprintf(`<a title="Show where terminated" href="%s">`, s.SystemLink(at.URI))
			number, class, html = anchor+`<span class="indicator">></span></a>`, class+" highlight", anchor+html+"</a>"
		}
		fmt.Fprintf(&numbers, `<span class="linenumber">%s</span>`, number)
		fmt.Fprintf(&code, `<div class="%s">%s</div>`, class, html)
	}
	return fmt.Sprintf(`<style>.linenumber { display:block; }.highlight { background-color: gold; }</style>`+
		`<table id="sourcetable" cellspacing="0"><tr><td id="sourcetablecolumn">%s</td><td id="sourcetablecolumn">%s</td></tr></table>`,
		&numbers, &code)
}

func (s *Log) summaryStack(d *writtenDump) string {
	var rows strings.Builder
	row := func(format string, cells ...string) {
		rows.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&rows, format, cell)
		}
		rows.WriteString("</tr>")
	}
	row(`<th align="left">%s</th>`, d.say("No."), d.say("Event"), d.say("Program"), "Include", d.say("Line"))
	for i, at := range d.stack {
		number := fmt.Sprint(len(d.stack) - i)
		if at.URI != "" {
			number = fmt.Sprintf(`<a href="%s">%s</a>`, s.SystemLink(at.URI), number)
		}
		row(`<td><code>%s</code></td>`, number, summaryText(at.Routine()), summaryText(at.Program), summaryText(at.Include), fmt.Sprint(at.Line))
	}
	return `<style>code { font-family: monospace; }</style><table cellspacing="5">` + rows.String() + `</table>`
}
