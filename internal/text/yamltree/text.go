package yamltree

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/text"
)

const byteOrderMark = "\ufeff"

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decodeText returns the contents of a file as UTF-8 in which every line ends with
// a plain line feed. It refuses a file that is cut short or is not text.
func decodeText(data []byte) (string, error) {
	decoded, err := text.Decode(data, unmarkedDecoder(data))
	// Decoding removes at most a leading mark from UTF-8, so any other change means
	// UTF-16, in which every character takes an even number of bytes.
	isUTF16 := !bytes.HasSuffix(data, decoded)
	if err != nil || (isUTF16 && len(data)%2 != 0) {
		return "", errorAt(1, "the file starts as UTF-16 but is cut short or is not text; save it as UTF-8")
	}
	contents := toLineFeeds.Replace(string(decoded))
	// Joining files leaves their byte order marks at the starts of lines.
	contents = strings.TrimLeft(contents, byteOrderMark)
	contents = strings.ReplaceAll(contents, "\n"+byteOrderMark, "\n")

	lineNumber := 0
	for line := range strings.Lines(contents) {
		lineNumber++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", errorAt(lineNumber, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}
	return contents, nil
}

// unmarkedDecoder returns the decoder to use if data has no byte order mark. The
// formats of soaksim allow UTF-16 without a mark. Such a file starts with an ASCII
// character, one of whose two bytes is zero. Any other file is UTF-8.
func unmarkedDecoder(data []byte) transform.Transformer {
	switch {
	case len(data) >= 2 && data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case len(data) >= 2 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}
