// Package escape makes text from users and their controllers harmless to the
// terminals, shells, file systems and Markdown renderers that reports reach.
package escape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line that is safe to print. Whatever is not a visible character
// or a space is written as a Go escape such as \n or \x1b: line breaks, a terminal's
// escape sequences, direction overrides and invalid UTF-8.
func Line(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1: // The byte is not valid UTF-8.
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
		s = s[size:]
	}
	return b.String()
}

// Lines splits text such as a stack trace into lines, turns their tabs into spaces, and
// applies Line to each. It returns at most limit of them, and then one that counts the rest.
func Lines(s string, limit int) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(s, "\r\n")) {
		lines = append(lines, Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	if len(lines) > limit {
		return append(lines[:limit], fmt.Sprintf("... and %d more lines", len(lines)-limit))
	}
	return lines
}

// Clip shortens s to limit characters if it is longer, and then ends it with "...".
// The limit must be at least 3.
func Clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	const ellipsis = "..."
	return string([]rune(s)[:limit-len(ellipsis)]) + ellipsis
}

// Slug turns s into a part of a file name, as "Read Lag" into "read-lag". The result has
// at most limit characters: lower-case ASCII letters, digits, and hyphens between them.
func Slug(s string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !isAlphanumeric(r) })
	slug := strings.Join(words, "-")
	return strings.TrimRight(slug[:min(len(slug), limit)], "-")
}

// isAlphanumeric reports whether r is an ASCII letter or digit.
func isAlphanumeric(r rune) bool {
	return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
}
