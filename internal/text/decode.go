// Package text turns the bytes of a file into UTF-8 text. Scenarios, manifests
// and reports are all read through it.
package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8. If data starts with a byte order mark of UTF-8 or
// UTF-16, the mark says how to decode it and is removed. Otherwise the unmarked
// decoder is used; transform.Nop takes the data to be UTF-8 already.
//
// Decode does not validate. Invalid UTF-8 is returned unchanged, with or without
// a mark, and half a UTF-16 character becomes U+FFFD.
func Decode(data []byte, unmarked transform.Transformer) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return decoded, err
}
