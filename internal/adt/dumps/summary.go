package dumps

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Story reads the summary that comes with the feed. It is all that 7.50 tells
// of a dump, and it alone links each frame of the stack to its source.
func (e Entry) Story() Story {
	sections := summarySections(e.summary)
	return Story{
		WhatHappened: proseOf(sections["WHATHAPPENED"]),
		Analysis:     proseOf(sections["ERROR"]),
		Termination:  proseOf(sections["TERMINATION"]),
		Source:       summarySource(sections["SOURCE"]),
		Stack:        summaryStack(sections["STACK"]),
	}
}

// summarySections gathers what follows each heading under the heading's id,
// which is not translated.
func summarySections(summary string) map[string]*html.Node {
	sections := map[string]*html.Node{}
	nodes, _ := html.ParseFragment(strings.NewReader(summary), &html.Node{Type: html.ElementNode, DataAtom: atom.Body, Data: "body"})
	section := &html.Node{}
	for _, n := range nodes {
		if n.DataAtom == atom.H4 {
			section = &html.Node{Type: html.DocumentNode}
			sections[attribute(n, "id")] = section
		} else {
			section.AppendChild(n)
		}
	}
	return sections
}

func attribute(n *html.Node, name string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

// below is empty for a section that is missing.
func below(n *html.Node) iter.Seq[*html.Node] {
	if n == nil {
		return func(func(*html.Node) bool) {}
	}
	return n.Descendants()
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range below(n) {
		switch {
		case d.Type == html.TextNode && d.Parent.DataAtom != atom.Style:
			text.WriteString(strings.ReplaceAll(d.Data, "\u00a0", " "))
		case d.DataAtom == atom.Br, d.DataAtom == atom.P:
			text.WriteString("\n")
		}
	}
	return text.String()
}

func proseOf(section *html.Node) string { return paragraphs(strings.Split(textOf(section), "\n")) }

// summarySource reads a column of numbers beside a column of lines.
func summarySource(section *html.Node) []SourceLine {
	var numbers []int
	var source []SourceLine
	for n := range below(section) {
		switch {
		case hasClass(n, "linenumber"):
			number, _ := strconv.Atoi(textOf(n))
			numbers = append(numbers, number)
		case hasClass(n, "sourceline") && len(source) < len(numbers):
			source = append(source, SourceLine{
				Number: numbers[len(source)], Text: strings.TrimRight(textOf(n), " "), Failed: hasClass(n, "highlight"),
			})
		}
	}
	return source
}

// summaryStack reads rows of number, event, program, include and line.
func summaryStack(section *html.Node) []Frame {
	var stack []Frame
	for row := range below(section) {
		if row.DataAtom != atom.Tr {
			continue
		}
		var frame Frame
		var cells []string
		for n := range below(row) {
			if n.DataAtom == atom.Td {
				cells = append(cells, wire.OneLine(textOf(n)))
			}
			if n.DataAtom == atom.A {
				frame.At = object.ParseURI(attribute(n, "href"))
			}
		}
		if len(cells) == 5 {
			frame.Name, frame.Program, frame.Include = cells[1], cells[2], cells[3]
			frame.Number, _ = strconv.Atoi(cells[0])
			frame.IncludeLine, _ = strconv.Atoi(cells[4])
			stack = append(stack, frame)
		}
	}
	return stack
}
