package documents

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/dictionary"
)

// The misspelling is SAP's.
const selfExplanatory = "selfexplainatory"

func messageOf(m element) dictionary.Message {
	return dictionary.Message{
		Number: m.attribute("msgno"), Text: m.attribute("msgtext"), NeedsLongText: m.attribute(selfExplanatory) != "true",
	}
}

func hasLongText(m element) bool { return m.attribute("documented") == "true" }

func readMessageClass(document element) (dictionary.MessageClass, error) {
	c := dictionary.MessageClass{Description: document.core("description")}
	for _, m := range document.all("messages") {
		c.Messages = append(c.Messages, messageOf(m))
	}
	return c, nil
}

// writeMessageClass sends only the messages that differ, since SAP merges.
func writeMessageClass(document element, _, c dictionary.MessageClass) error {
	stored := map[string]element{}
	for _, m := range document.all("messages") {
		stored[m.attribute("msgno")] = m
	}
	var changed, deleted []element
	for _, m := range c.Messages {
		sent, exists := stored[m.Number]
		delete(stored, m.Number)
		switch {
		case !exists:
			sent = document.create("messages").set("msgno", m.Number).set("documented", "false")
		case messageOf(sent) == m:
			continue
		case messageOf(sent).Text == m.Text:
			return fmt.Errorf(`SAP ignores a change of "(long text)" alone, as in message %s. Change its text too, or use SE91`, m.Number)
		}
		sent.set("msgtext", m.Text)
		sent.set(selfExplanatory, strconv.FormatBool(!m.NeedsLongText))
		changed = append(changed, sent)
	}
	for _, m := range document.all("messages") {
		number := m.attribute("msgno")
		if _, removed := stored[number]; !removed {
			continue
		}
		if hasLongText(m) {
			return fmt.Errorf("removing message %s would lose its long text, which the journal cannot keep. Delete it in SE91", number)
		}
		deleted = append(deleted, document.create("deletedmessages").set("msgno", number))
	}
	document.replace("messages", append(changed, deleted...)...)
	// Without it SAP stores the texts where no program finds them.
	document.setCore("language", cmp.Or(document.core("language"), document.core("masterLanguage")))
	return nil
}

func omittedOfMessageClass(document element) string {
	var omitted []string
	if slices.ContainsFunc(document.all("messages"), hasLongText) {
		omitted = append(omitted, "long texts")
	}
	if isForeign(document) { // unlike other documents, it is served in the logon language
		omitted = append(omitted, "original texts in "+document.core("masterLanguage"))
	}
	return strings.Join(omitted, " and ")
}
