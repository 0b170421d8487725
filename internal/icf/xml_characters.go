package icf

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SAP puts into its XML whatever a field holds, also characters that XML 1.0
// forbids and at which Go's decoder stops. They pass the decoder in disguise, as
// the mark and a shifted character, and come out as they were.
const (
	mark           = '\uFDD0' // a noncharacter, which XML allows
	characterShift = 0x100
	byteShift      = 0x200 // for a byte that is no UTF-8
)

func needsDisguise(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == '\uFFFE' || r == '\uFFFF' || r == mark
}

var characterReference = regexp.MustCompile(`^&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));`)

// Disguise hides the forbidden characters of a plain text, in which &#15; stands for itself.
func Disguise(text string) string {
	parts := strings.Split(text, "&")
	for i, part := range parts {
		parts[i] = string(DisguiseXML([]byte(part)))
	}
	return strings.Join(parts, "&")
}

// DisguiseXML hides the forbidden characters of a document, and the references to them.
func DisguiseXML(body []byte) []byte {
	var out []byte
	copied, inCDATA := 0, false
	for at := 0; at < len(body); {
		r, size := utf8.DecodeRune(body[at:])
		switch {
		case r == '<' && !inCDATA:
			inCDATA = bytes.HasPrefix(body[at:], []byte("<![CDATA["))
		case r == ']' && inCDATA:
			inCDATA = !bytes.HasPrefix(body[at:], []byte("]]>"))
		case r == '&' && !inCDATA:
			r, size = referredTo(body[at:])
		}
		if isByte := r == utf8.RuneError && size == 1; isByte || needsDisguise(r) {
			r += characterShift
			if isByte {
				r = rune(body[at]) + byteShift
			}
			out = append(out, body[copied:at]...)
			out, copied = utf8.AppendRune(utf8.AppendRune(out, mark), r), at+size
		}
		at += size
	}
	if out == nil {
		return body
	}
	return append(out, body[copied:]...)
}

// referredTo reads a reference such as &#15;. Anything else is a mere ampersand.
func referredTo(text []byte) (r rune, size int) {
	const longest = len("&#x00000000;")
	if !bytes.HasPrefix(text, []byte("&#")) {
		return '&', 1
	}
	match := characterReference.FindSubmatch(text[:min(len(text), longest)])
	if match == nil {
		return '&', 1
	}
	digits, base := match[1], 16
	if digits == nil {
		digits, base = match[2], 10
	}
	code, _ := strconv.ParseInt(string(digits), base, 32) // a number too large is the decoder's to refuse
	return rune(code), len(match[0])
}

func revealToken(token xml.Token) xml.Token {
	switch token := token.(type) {
	case xml.StartElement:
		for i, a := range token.Attr {
			token.Attr[i].Value = Reveal(a.Value)
		}
	case xml.CharData:
		if bytes.ContainsRune(token, mark) {
			return xml.CharData(Reveal(string(token)))
		}
	}
	return token
}

// Reveal brings back what was disguised.
func Reveal(text string) string {
	if !strings.ContainsRune(text, mark) {
		return text
	}
	var out strings.Builder
	marked := false
	for _, r := range text {
		switch {
		case marked && r >= byteShift && r <= byteShift+0xFF:
			out.WriteByte(byte(r - byteShift))
		case marked:
			out.WriteRune(r - characterShift)
		case r != mark:
			out.WriteRune(r)
		}
		marked = r == mark
	}
	return out.String()
}
