package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt/dumps"
	"sap-mcp/internal/diagnose"
)

func (r *report) addDumpSummary(dump diagnose.Dump) {
	r.row(dump.Error, dump.Exception, programName(dump.Program), dump.User, utc(dump.Time)+" UTC")
	r.field("Short text", dump.ShortText)
	r.field("What happened", dump.WhatHappened)
	r.field("Analysis", dump.Analysis)
	r.field("Ended at", join(": ", position(dump.EndedAt), dump.FailingLine()))
	if dump.EndedAt.Line == 0 {
		r.field("Where", dump.Termination)
	}
	r.addDumpStack(dump.Stack)
	r.addDumpWarnings(dump)
}

// classRunHandler calls a class for ADT. Below it are a dozen frames of HTTP handling.
const classRunHandler = "CL_OO_ADT_RES_CLASSRUN"

func (r *report) addDumpStack(stack []dumps.Frame) {
	const most = 30
	shown, rest := stack, "view=full has them"
	handler := slices.IndexFunc(stack, func(f dumps.Frame) bool { return diagnose.ObjectOfProgram(f.Program).Name == classRunHandler })
	switch {
	case handler > 0 && handler <= most:
		shown, rest = stack[:handler], "they are ADT's own"
	case len(stack) > most:
		shown = stack[:most]
	}
	if len(shown) > 0 {
		r.add("Stack:")
	}
	for _, frame := range shown {
		r.row(join(" ", fmt.Sprint(frame.Number), frame.Kind, frame.Name), framePosition(frame))
	}
	if left := len(stack) - len(shown); left > 0 {
		r.add("and %s; %s.", count(left, "more frame"), rest)
	}
}

func framePosition(frame dumps.Frame) string {
	if frame.At.Known() && frame.At.Method == "" && frame.At.Line > 0 {
		return position(frame.At)
	}
	return join(" ", position(frame.At), fmt.Sprintf("(%s:%d)", frame.Include, frame.IncludeLine))
}

func (r *report) addDumpWarnings(dump diagnose.Dump) {
	if dump.SourceChanged {
		r.add("%s has changed since the dump: line %d holds another statement now.", dump.EndedAt.Part, dump.EndedAt.Line)
	}
	r.addDraftWarning(dump.Drafts)
}

func (r *report) addDumpSource(dump diagnose.Dump) error {
	if len(dump.Source) == 0 {
		return fmt.Errorf("the dump has no source extract%s", prefixed("; it ended at ", position(dump.EndedAt)))
	}
	r.add("%s as it was at the dump; > marks the failing line.%s", cmp.Or(position(dump.EndedAt), programName(dump.Program)),
		when(dump.EndedAt.Line == 0 || dump.EndedAt.Method != "", " Lines count within SAP's include, not as in GetSource."))
	for _, line := range dump.Source {
		r.add("%s%s|%s", when(line.Failed, ">"), when(line.Number > 0, fmt.Sprint(line.Number)), line.Text)
	}
	r.addDumpWarnings(dump)
	return nil
}

var errOnlySummary = errors.New("SAP serves only a summary of this dump, as release 7.50 does: use view=summary or view=source, or ST22")

func (r *report) addDumpVariables(dump diagnose.Dump) error {
	switch {
	case dump.Refusal != nil:
		return dump.Refusal
	case len(dump.Chapters) == 0:
		return errOnlySummary
	}
	r.addChapter(dump.Chapters.Named(dumps.ExceptionsChapter))
	r.addChapter(dump.Chapters.Named(dumps.SystemFieldsChapter))
	variables := dump.Chapters.Named(dumps.VariablesChapter)
	if variables.Name == "" {
		r.add("The dump lists no variables.")
	}
	variables.Lines = variables.Values()
	r.addChapter(variables)
	return nil
}

func (r *report) addDumpText(dump diagnose.Dump) error {
	if len(dump.Chapters) == 0 {
		return errOnlySummary
	}
	r.addDumpHead(dump)
	r.add("SAP's text counts lines within each include, not as GetSource does.")
	if dump.Refusal != nil {
		r.add("Left out are the chapters that can hold values%s; %v", prefixed(": ", strings.Join(dump.Withheld, ", ")), dump.Refusal)
	}
	for _, chapter := range dump.Chapters {
		r.addChapter(chapter)
	}
	return nil
}

func (r *report) addDumpMeta(dump diagnose.Dump) {
	r.addDumpHead(dump)
	r.addChapter(dump.Chapters.Named(dumps.UserChapter))
	r.addChapter(dump.Chapters.Named(dumps.ConnectionChapter))
}

func (r *report) addDumpHead(dump diagnose.Dump) {
	r.field("Id", dump.Key.Short())
	r.field("Error", dump.Error)
	r.field("Exception", dump.Exception)
	r.field("Short text", dump.ShortText)
	r.field("Program", dump.Program)
	r.field("Ended at", position(dump.EndedAt))
	r.field("Time", utc(dump.Time)+" UTC")
	r.field("User", dump.User)
	r.field("Client", dump.Key.Client())
	r.field("Server", dump.Instance)
}

// addChapter adds nothing for a chapter that the dump lacks.
func (r *report) addChapter(chapter dumps.Chapter) {
	if chapter.Title != "" {
		r.add("## %s", chapter.Title)
	}
	for _, line := range chapter.Lines {
		if line != "" {
			r.add("%s", strings.TrimPrefix(line, "    "))
		}
	}
}
