package dictionary

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MessageClass is a MSAG.
type MessageClass struct {
	Description string
	Messages    []Message // by number
}

// Message is one message of a class.
type Message struct {
	Number string // three characters
	Text   string
	// NeedsLongText is the opposite of SAP's "self-explanatory".
	NeedsLongText bool
}

// MaxMessage is the most characters in a message.
const MaxMessage = 73

const longTextMark = " (long text)"

// ParseMessageClass reads the text of a message class.
func ParseMessageClass(text string) (MessageClass, error) {
	var c MessageClass
	err := parse(text, c.fields())
	return c, err
}

// Format implements Definition.
func (c MessageClass) Format() string { return format(c.fields()) }

// Title implements Definition.
func (c MessageClass) Title() string { return c.Description }

func (c *MessageClass) fields() []field {
	return []field{description(&c.Description), {repeats: true, hasArgument: true, show: c.showMessages, read: c.readMessage}}
}

func (c *MessageClass) showMessages() (lines []string) {
	for _, m := range slices.SortedFunc(slices.Values(c.Messages), byNumber) {
		mark := ""
		if m.NeedsLongText {
			mark = longTextMark
		}
		lines = append(lines, m.Number+mark+": "+Quote(m.Text))
	}
	return lines
}

func byNumber(a, b Message) int { return strings.Compare(a.Number, b.Number) }

// SAP's own classes have a few numbers with letters.
var messagePattern = regexp.MustCompile(`^([0-9A-Z]{3}) *((?i)\(long text\))?$`)

func (c *MessageClass) readMessage(head, value string) (err error) {
	match := messagePattern.FindStringSubmatch(head)
	if match == nil {
		return fmt.Errorf(`%.40q is not a message number such as "001" or "001%s"`, head, longTextMark)
	}
	m := Message{Number: match[1], NeedsLongText: match[2] != ""}
	place, taken := slices.BinarySearchFunc(c.Messages, m, byNumber)
	if taken {
		return fmt.Errorf("message %s is given twice", m.Number)
	}
	m.Text, err = parseText(value, MaxMessage)
	c.Messages = slices.Insert(c.Messages, place, m)
	return err
}
