package adt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
)

// The misspelling is SAP's.
const selfExplanatory = "selfexplainatory"

func messageOf(m *wire.Element) dictionary.Message {
	return dictionary.Message{Number: m.Attribute("msgno"), Text: m.Attribute("msgtext"), NeedsLongText: m.Attribute(selfExplanatory) != "true"}
}

func hasLongText(m *wire.Element) bool { return m.Attribute("documented") == "true" }

func readMessageClass(document *wire.Element) (dictionary.MessageClass, error) {
	c := dictionary.MessageClass{Description: document.Core("description")}
	for _, m := range document.All("messages") {
		c.Messages = append(c.Messages, messageOf(m))
	}
	return c, nil
}

// writeMessageClass sends only the messages that differ, since SAP merges.
func writeMessageClass(document *wire.Element, _, c dictionary.MessageClass) error {
	stored := map[string]*wire.Element{}
	for _, m := range document.All("messages") {
		stored[m.Attribute("msgno")] = m
	}
	var changed, deleted []wire.Element
	for _, m := range c.Messages {
		sent, exists := stored[m.Number]
		delete(stored, m.Number)
		switch {
		case !exists:
			sent = new(wire.Node(document.Own("messages")).With(document.Own("msgno"), m.Number).With(document.Own("documented"), "false"))
		case messageOf(sent) == m:
			continue
		case messageOf(sent).Text == m.Text:
			return fmt.Errorf(`SAP ignores a change of "(long text)" alone, as in message %s. Change its text too, or use SE91`, m.Number)
		}
		sent.Set(document.Own("msgtext"), m.Text)
		sent.Set(document.Own(selfExplanatory), strconv.FormatBool(!m.NeedsLongText))
		changed = append(changed, *sent)
	}
	for _, m := range document.All("messages") {
		number := m.Attribute("msgno")
		if stored[number] == nil {
			continue
		}
		if hasLongText(m) {
			return fmt.Errorf("removing message %s would lose its long text, which the journal cannot keep. Delete it in SE91", number)
		}
		deleted = append(deleted, wire.Node(document.Own("deletedmessages")).With(document.Own("msgno"), number))
	}
	document.Replace("messages", append(changed, deleted...)...)
	// Without it SAP stores the texts where no program finds them.
	document.Set("adtcore:language", cmp.Or(document.Core("language"), document.Core("masterLanguage")))
	return nil
}

func omittedOfMessageClass(document *wire.Element) string {
	var omitted []string
	if slices.ContainsFunc(document.All("messages"), hasLongText) {
		omitted = append(omitted, "long texts")
	}
	if isForeign(document) { // unlike other forms, it is served in the logon language
		omitted = append(omitted, "original texts in "+document.Core("masterLanguage"))
	}
	return strings.Join(omitted, " and ")
}
