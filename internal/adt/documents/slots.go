package documents

import (
	"fmt"
	"strconv"
	"strings"
)

// slot ties a child element to a variable, for reading and writing alike.
type slot struct {
	name  string
	read  func(text string) error
	write func() string
}

func textSlot(name string, text *string) slot {
	return slot{name, func(value string) error { *text = value; return nil }, func() string { return *text }}
}

func flagSlot(name string, on *bool) slot {
	return slot{name, func(value string) error { *on = value == "true"; return nil }, func() string { return strconv.FormatBool(*on) }}
}

func numberSlot(name string, n *int, digits int) slot {
	read := func(value string) (err error) {
		*n, err = strconv.Atoi("0" + strings.TrimSpace(value))
		return err
	}
	return slot{name, read, func() string { return fmt.Sprintf("%0*d", digits, *n) }}
}

// wordSlot translates between SAP's words and ours.
func wordSlot[T comparable](name string, member *T, words map[T]string) slot {
	read := func(value string) error {
		for meaning, word := range words {
			if word == value {
				*member = meaning
				return nil
			}
		}
		return fmt.Errorf("%q is unknown", value)
	}
	return slot{name, read, func() string { return words[*member] }}
}

func (e element) read(slots ...slot) error {
	for _, s := range slots {
		if e.has(s.name) {
			if err := s.read(e.child(s.name).text()); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (e element) write(slots ...slot) {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = s.name
	}
	e.arrange(names...)
	for _, s := range slots {
		e.child(s.name).setText(s.write())
	}
}
