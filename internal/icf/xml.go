package icf

import (
	"bytes"
	"encoding/xml"
	"fmt"
)

// maxDepth is far past any reply of ADT. The decoder keeps every open element,
// which for a reply of nothing else takes gigabytes.
const maxDepth = 1000

// XMLTokens yields the raw tokens of a reply, unless it is nested too deeply.
type XMLTokens struct {
	decoder *xml.Decoder
	depth   int
}

// NewXMLTokens starts at the beginning of a reply.
func NewXMLTokens(body []byte) *XMLTokens {
	return &XMLTokens{decoder: xml.NewDecoder(bytes.NewReader(disguise(body)))}
}

// Token implements [xml.TokenReader]. Names keep their prefixes.
func (x *XMLTokens) Token() (xml.Token, error) {
	token, err := x.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if x.depth++; x.depth > maxDepth {
			return nil, fmt.Errorf("its XML is nested past the limit of %d levels", maxDepth)
		}
	case xml.EndElement:
		x.depth--
	}
	return revealToken(token), err
}

// UnmarshalXML is [xml.Unmarshal] for a reply.
func UnmarshalXML(body []byte, into any) error {
	return xml.NewTokenDecoder(NewXMLTokens(body)).Decode(into)
}
