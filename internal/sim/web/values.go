package web

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// NewGUID returns 32 hexadecimal digits.
func NewGUID() string {
	random := make([]byte, 16)
	_, _ = rand.Read(random) // it never fails
	return fmt.Sprintf("%X", random)
}

// Segment spells a name as ADT does in a path.
func Segment(name string) string { return strings.ToLower(Escape(name)) }

// Escape escapes for a path or a query.
func Escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

// ABAPBool is X or nothing.
func ABAPBool(on bool) string {
	if on {
		return "X"
	}
	return ""
}

// CRLF gives a text the line ends that SAP sends.
func CRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// Now is SAP's clock: whole seconds in UTC.
func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Timestamp is the layout of SAP's time stamps.
const Timestamp = "20060102150405"
