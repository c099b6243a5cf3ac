package yamltree

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decodeText(data []byte) (string, error) {
	if order, wide := utf16Order(data); wide {
		decoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return "", errorAt(1, "the file starts as UTF-16 but is cut short or is not text; save it as UTF-8")
		}
		data = decoded
	}
	text := lineEnds.Replace(strings.TrimLeft(string(data), "\ufeff"))
	// Joining files leaves their byte order marks at the starts of lines.
	text = strings.ReplaceAll(text, "\n\ufeff", "\n")
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", errorAt(number, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}
	return text, nil
}

// utf16Order tells UTF-16 by its byte order mark, or by the zero half of a first ASCII character.
func utf16Order(data []byte) (order unicode.Endianness, wide bool) {
	switch {
	case len(data) < 2:
		return order, false
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0:
		return unicode.BigEndian, true
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[1] == 0:
		return unicode.LittleEndian, true
	}
	return order, false
}
