package wire

import (
	"encoding/xml"
	"strings"
	"time"
)

// Feed is an Atom feed with entries of type E.
type Feed[E any] struct {
	XMLName xml.Name  `xml:"feed"`
	Updated time.Time `xml:"updated"`
	Links   []Link    `xml:"link"`
	Entries []E       `xml:"entry"`
}

// LastSegment is the id at the end of a URI, escaped as SAP sent it.
func LastSegment(uri string) string { return uri[strings.LastIndexByte(uri, '/')+1:] }
