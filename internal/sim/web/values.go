package web

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"time"
)

func NewGUID() string { return fmt.Sprintf("%X", rand.Text()[:16]) }

func Segment(name string) string { return strings.ToLower(Escape(name)) }

func Escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

func ABAPBool(on bool) string {
	if on {
		return "X"
	}
	return ""
}

func CRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func Now() time.Time { return time.Now().UTC().Truncate(time.Second) }

const Timestamp = "20060102150405"
