package escape

import (
	"fmt"
	"strings"
)

// Path writes a file's path so that it can be pasted into a shell command. The shell
// reads it as one word, and the command never takes it for a flag.
func Path(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	hasInvisibleCharacters := Line(path) != path
	if hasInvisibleCharacters {
		return dollarQuote(path)
	}
	needsQuotes := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_./+:@,", r) }
	if path != "" && !strings.ContainsFunc(path, needsQuotes) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// dollarQuote writes s as $'...', with octal escapes for all but the plainest characters.
// That is the only quoting in which a shell reads escapes back as the bytes they stand for.
func dollarQuote(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if isAlphanumeric(rune(c)) || strings.IndexByte("-_./ ", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return "$'" + b.String() + "'"
}
