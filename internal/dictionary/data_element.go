package dictionary

import (
	"fmt"
	"strings"
)

// DataElement is a DTEL.
type DataElement struct {
	Description                     string
	Type                            Type
	Short, Medium, Long, Heading    Label
	SearchHelp, SearchHelpParameter string
	ParameterID, ComponentName      string

	NoInputHistory, ChangeDocument, LeftToRight, NoBidiFiltering bool
}

// Label is a field label with the room that screens and translations have for it.
type Label struct {
	Text   string
	Length int
}

// The most characters in each label.
const (
	MaxShort   = 10
	MaxMedium  = 20
	MaxLong    = 40
	MaxHeading = 55
)

// ParseDataElement reads the text of a data element.
func ParseDataElement(text string) (DataElement, error) {
	var e DataElement
	err := parse(text, e.fields())
	return e, err
}

// Format implements Definition.
func (e DataElement) Format() string { return format(e.fields()) }

// Title implements Definition.
func (e DataElement) Title() string { return e.Description }

func (e *DataElement) fields() []field {
	return []field{
		description(&e.Description),
		typeField("type", &e.Type, "domain NAME, abap.char(10), ref to NAME, ref to class NAME, ref to abap.string",
			OfDomain, OfBuiltIn, RefToBuiltIn, RefToDictionary, RefToClass),
		label("short", &e.Short, MaxShort),
		label("medium", &e.Medium, MaxMedium),
		label("long", &e.Long, MaxLong),
		label("heading", &e.Heading, MaxHeading),
		name("search_help", &e.SearchHelp, maxName),
		name("search_help_parameter", &e.SearchHelpParameter, maxName),
		name("parameter_id", &e.ParameterID, 20),
		name("component_name", &e.ComponentName, maxName),
		flag("no_input_history", &e.NoInputHistory),
		flag("change_document", &e.ChangeDocument),
		flag("left_to_right", &e.LeftToRight),
		flag("no_bidi_filtering", &e.NoBidiFiltering),
	}
}

// label reads "short: Kind" as a label with all the room, and "short(8): Kind" as one with less.
func label(key string, l *Label, limit int) field {
	usualLength := func() int {
		if l.Text == "" {
			return 0
		}
		return limit
	}
	show := func() []string {
		switch {
		case l.Length != usualLength():
			return []string{fmt.Sprintf("(%d): %s", l.Length, Quote(l.Text))}
		case l.Text != "":
			return []string{": " + Quote(l.Text)}
		default:
			return nil
		}
	}
	read := func(length, value string) (err error) {
		if l.Text, err = parseText(value, limit); err != nil {
			return err
		}
		if l.Length = usualLength(); length != "" {
			l.Length, err = parseNumber(strings.Trim(length, "( )"), limit)
		}
		return err
	}
	return field{key: key, hasArgument: true, show: show, read: read}
}
