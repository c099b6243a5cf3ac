package yamltree

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// maskCandidate matches a reference such as ${name}, a placeholder in a path such as /{id}, or stars and the
	// name character after them, if any.
	maskCandidate = regexp.MustCompile(`\$\{[\w. -]*\}|/\{[\w.-]+\}|\*+[\w-]?`)
	// maskCandidateInTemplates also matches a placeholder that stands anywhere else.
	maskCandidateInTemplates = regexp.MustCompile(maskCandidate.String() + `|\{[\w.-]+\}`)
	// aliasStart matches those candidates that start a YAML alias such as *name, which must stay as it is.
	aliasStart = regexp.MustCompile(`^\*[\w-]$`)
	// longUnicodeEscape matches an escape such as \U00040000 in a quoted string.
	longUnicodeEscape = regexp.MustCompile(`\\U([[:xdigit:]]{8})`)
)

// maskSpecialCharacters makes `{p: ${name}}` and `op: *` valid YAML, which scenario files
// may hold without quotes. It replaces the braces of references, and the stars that start
// no alias, with characters that mean nothing to YAML. Lines and columns stay as they are.
// unmask puts the original characters back into the parsed values.
func maskSpecialCharacters(text string, candidate *regexp.Regexp) (masked string, unmask *strings.Replacer) {
	standIns := unusedRunes(text, 3)
	openBrace, closeBrace, star := standIns[0], standIns[1], standIns[2]
	hide := strings.NewReplacer("{", openBrace, "}", closeBrace, "*", star)
	masked = candidate.ReplaceAllStringFunc(text, func(match string) string {
		if aliasStart.MatchString(match) {
			return match
		}
		return hide.Replace(match)
	})
	return masked, strings.NewReplacer(openBrace, "{", closeBrace, "}", star, "*")
}

// unusedRunes returns n characters that text holds neither as they are nor as escapes.
// A file of MaxBytes is too small to use up the range that they are taken from.
func unusedRunes(text string, n int) []string {
	const firstUnassigned = 0x40000 // Unicode has no characters in the planes that start here.
	used := map[rune]bool{}
	for _, r := range text {
		if r >= firstUnassigned {
			used[r] = true
		}
	}
	for _, escape := range longUnicodeEscape.FindAllStringSubmatch(text, -1) {
		if code, err := strconv.ParseInt(escape[1], 16, 32); err == nil {
			used[rune(code)] = true
		}
	}
	var unused []string
	for r := rune(firstUnassigned); len(unused) < n; r++ {
		if !used[r] {
			unused = append(unused, string(r))
		}
	}
	return unused
}
