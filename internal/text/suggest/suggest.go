// Package suggest finds the name that a mistyped word was meant to be.
package suggest

import "strings"

// maxRunes bounds the work for a word that is far too long to be a slip.
const maxRunes = 64

// Nearest returns the valid name closest to word, ignoring letter case. Of equally
// close names it returns the first. It returns "" only if valid is empty.
func Nearest(word string, valid []string) string {
	typed := fold(word)
	best, bestCost := "", 0.0
	for i, name := range valid {
		if c := cost(typed, fold(name)); i == 0 || c < bestCost {
			best, bestCost = name, c
		}
	}
	return best
}

func fold(word string) []rune {
	runes := []rune(strings.ToLower(word))
	return runes[:min(len(runes), maxRunes)]
}

// cost is the share of letters to edit. People also shorten and lengthen names
// ("grace" for "gracePeriod"), which takes many edits but is a strong hint.
func cost(typed, name []rune) float64 {
	share := float64(edits(typed, name)) / float64(max(len(typed), len(name), 1))
	a, b := string(typed), string(name)
	if min(len(typed), len(name)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return share / 2
	}
	return share
}

// edits counts insertions, deletions, replacements and swaps of neighbours.
func edits(a, b []rune) int {
	var older, last, row [maxRunes + 1]int
	for j := range last {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := last[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, last = last, row
	}
	return last[len(b)]
}
