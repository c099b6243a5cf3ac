// Package suggest finds the name that a mistyped word was meant to be.
package suggest

import "strings"

const (
	// maxRunes is how much of a word is compared. It bounds the work for a word that is far too long to be a typo.
	maxRunes = 64
	// minSubstringRunes is the length from which it is no accident that one word contains another.
	minSubstringRunes = 3
)

// Nearest returns the valid name closest to word, ignoring letter case. Of equally
// close names it returns the first. It returns "" only if valid is empty.
func Nearest(word string, valid []string) string {
	typed := normalize(word)
	var best string
	var bestScore float64
	for i, name := range valid {
		score := dissimilarity(typed, normalize(name))
		if i == 0 || score < bestScore {
			best = name
			bestScore = score
		}
	}
	return best
}

// normalize returns the first maxRunes characters of word, in lower case.
func normalize(word string) []rune {
	runes := []rune(strings.ToLower(word))
	return runes[:min(len(runes), maxRunes)]
}

// dissimilarity returns the share of letters, from 0 to 1, that must be edited to turn typed
// into name. The share is halved if one contains the other: people also shorten and lengthen
// names ("grace" for "gracePeriod"), which takes many edits but is a strong hint.
func dissimilarity(typed, name []rune) float64 {
	share := float64(editDistance(typed, name)) / float64(max(len(typed), len(name), 1))
	longEnough := min(len(typed), len(name)) >= minSubstringRunes
	oneContainsOther := strings.Contains(string(typed), string(name)) || strings.Contains(string(name), string(typed))
	if longEnough && oneContainsOther {
		return share / 2
	}
	return share
}

// editDistance returns how many insertions, deletions, replacements and swaps of
// neighbouring letters turn a into b. This is the optimal string alignment distance.
// Neither word may be longer than maxRunes.
func editDistance(a, b []rune) int {
	// row[j] is the distance between a[:i] and b[:j]. The other two are the rows for i-1 and i-2.
	var row, previousRow, rowBeforePrevious [maxRunes + 1]int
	for j := range previousRow {
		previousRow[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			byReplacing := previousRow[j-1]
			if a[i-1] != b[j-1] {
				byReplacing++
			}
			byDeleting := previousRow[j] + 1
			byInserting := row[j-1] + 1
			row[j] = min(byReplacing, byDeleting, byInserting)
			swapped := i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]
			if swapped {
				row[j] = min(row[j], rowBeforePrevious[j-2]+1)
			}
		}
		rowBeforePrevious = previousRow
		previousRow = row
	}
	return previousRow[len(b)]
}
