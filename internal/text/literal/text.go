package literal

import (
	"strconv"
	"strings"
)

// Normalize returns text in lower case, trimmed, with each run of white space as one space.
func Normalize(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// Quote quotes text for a message, cutting it short if it would swamp one.
func Quote(text string) string {
	const maxBytes = 60
	if len(text) > maxBytes {
		return strconv.Quote(strings.ToValidUTF8(text[:maxBytes], "") + "...")
	}
	return strconv.Quote(text)
}
