package yamltree

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// References, and stars that start no alias.
	notYAML    = regexp.MustCompile(`\$\{[\w. -]*\}|\*+[\w-]?`)
	alias      = regexp.MustCompile(`^\*[\w-]$`)
	wideEscape = regexp.MustCompile(`\\U([[:xdigit:]]{8})`)
)

// mask makes `{p: ${name}}` and `op: *` valid YAML, by swapping their braces and
// stars for characters that mean nothing to YAML. Lines and columns stay as they
// are. The replacer swaps the characters back.
func mask(text string) (string, *strings.Replacer) {
	spare := unusedRunes(text, 3)
	hide := strings.NewReplacer("{", spare[0], "}", spare[1], "*", spare[2])
	masked := notYAML.ReplaceAllStringFunc(text, func(match string) string {
		if alias.MatchString(match) {
			return match
		}
		return hide.Replace(match)
	})
	return masked, strings.NewReplacer(spare[0], "{", spare[1], "}", spare[2], "*")
}

// unusedRunes returns n characters that text holds neither as they are nor as
// escapes. A file of MaxBytes cannot use up the planes that they come from.
func unusedRunes(text string, n int) []string {
	const first = 0x40000
	used := map[rune]bool{}
	for _, r := range text {
		if r >= first {
			used[r] = true
		}
	}
	for _, escape := range wideEscape.FindAllStringSubmatch(text, -1) {
		if code, err := strconv.ParseInt(escape[1], 16, 32); err == nil {
			used[rune(code)] = true
		}
	}
	var spare []string
	for r := rune(first); len(spare) < n; r++ {
		if !used[r] {
			spare = append(spare, string(r))
		}
	}
	return spare
}
