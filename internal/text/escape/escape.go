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

// Line spells out, as Go would, whatever in s is not a visible character or a
// space: line breaks, escape sequences, direction overrides and invalid UTF-8.
func Line(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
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

// Lines is Line for text of several lines, such as a stack. It returns at most
// limit of them, and then one that counts the rest.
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

// Clip cuts s down to limit characters, the last three of which then say so.
func Clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-3]) + "..."
}

// Slug returns at most limit lower-case letters, digits and inner hyphens that resemble s.
func Slug(s string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !alphanumeric(r) })
	slug := strings.Join(words, "-")
	return strings.TrimRight(slug[:min(len(slug), limit)], "-")
}

// Path writes a file's path as one word of a shell command, and never as a flag.
func Path(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if Line(path) != path {
		return dollarQuote(path)
	}
	special := func(r rune) bool { return !alphanumeric(r) && !strings.ContainsRune("-_./+:@,", r) }
	if path != "" && !strings.ContainsFunc(path, special) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// dollarQuote uses the only quoting in which a shell reads escapes back as the bytes they stand for.
func dollarQuote(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if alphanumeric(rune(c)) || strings.IndexByte("-_./ ", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return "$'" + b.String() + "'"
}

// Code writes s as a Markdown code span, inside which no markup, link or mention is live.
func Code(s string) string {
	s = Line(s)
	if strings.TrimSpace(s) == "" {
		return ""
	}
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	ticks := fence(s, 1)
	return ticks + " " + s + " " + ticks
}

// Cell is Code for a cell of a table. Renderers disagree on how backslashes
// before a bar are counted, so a look-alike takes the bar's place.
func Cell(s string) string { return Code(strings.ReplaceAll(s, "|", "¦")) }

// Block writes lines that are already safe for a terminal as a Markdown code block.
func Block(lines string) string {
	ticks := fence(lines, 3)
	return ticks + "text\n" + strings.TrimRight(lines, "\n") + "\n" + ticks + "\n"
}

// fence returns a run of at least least backticks that is longer than any in s.
func fence(s string, least int) string {
	run := 0
	for _, r := range s {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func alphanumeric(r rune) bool {
	return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
}
