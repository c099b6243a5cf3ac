package yamltree

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

var (
	// parserMessage splits an error of the YAML parser into its line number, if it has one, and the problem.
	parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// nonBreakingSpace matches a line with U+00A0 in its indentation or after its key,
	// as text that was copied from a web page often has.
	nonBreakingSpace = regexp.MustCompile(`^[ -]*([\w.-]+:)?\x{a0}`)
	slashComment     = regexp.MustCompile(`^\s*//`)
)

// maxSearchedBytes is the size of the largest file in which the line of an error is
// searched for. The search parses the file a dozen more times, and up to here that is instant.
const maxSearchedBytes = 64 << 10

// SyntaxError returns the *Error of a text that is not YAML, or nil. It is for files that another parser has refused.
func SyntaxError(text string) error {
	if _, err := parseYAML(text); err != nil {
		return syntaxError(text, err)
	}
	return nil
}

// syntaxError turns an error of the YAML parser into an *Error that names the line
// at fault and, for common mistakes, says how to correct it.
func syntaxError(text string, parseErr error) error {
	match := parserMessage.FindStringSubmatch(parseErr.Error())
	reportedLine, problem := match[1], match[2]
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	line, _ := strconv.Atoi(reportedLine)
	if len(text) <= maxSearchedBytes {
		// The parser names the start of the enclosing block, or no line at all.
		line = firstLineCausing(parseErr, lines)
	}
	line = min(max(line, 1), len(lines))
	// A non-breaking space makes the parser fail only on a later line.
	if i := slices.IndexFunc(lines[:line], nonBreakingSpace.MatchString); i >= 0 {
		return nonBreakingSpaceError(i + 1)
	}
	// So does a comment in the style of JavaScript.
	if i := slices.IndexFunc(lines[:line], slashComment.MatchString); i >= 0 {
		return errorAt(line, "%s; the // in line %d starts no comment", explainSyntaxProblem(problem, lines[line-1]), i+1)
	}
	return errorAt(line, "%s", explainSyntaxProblem(problem, lines[line-1]))
}

// firstLineCausing returns the number, from 1, of the first line at which the text
// can be cut off and still give parseErr.
func firstLineCausing(parseErr error, lines []string) int {
	return 1 + sort.Search(len(lines), func(i int) bool {
		_, err := parseYAML(strings.Join(lines[:i+1], ""))
		return err != nil && err.Error() == parseErr.Error()
	})
}

func nonBreakingSpaceError(line int) error {
	return errorAt(line, "a non-breaking space (U+00A0) stands where YAML needs a plain space")
}

// explainSyntaxProblem words the parser's problem for the user, with a remedy if the
// problem or the text of its line points to a common mistake.
func explainSyntaxProblem(problem, line string) string {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.Contains(problem, "exceeded max depth"):
		return "values are nested deeper than the limit of " + strconv.Itoa(MaxDepth) + " levels"
	case strings.HasPrefix(line, "```"):
		problem = "a Markdown code fence; remove the lines that start with ```"
	case strings.Contains(indent, "\t"):
		problem += "; indent with spaces, not tabs"
	case strings.Contains(problem, "mapping values are not allowed"):
		problem += `; check the indentation, and quote text that holds ": "`
	case strings.Contains(problem, "expected key"), strings.Contains(problem, "expected '-'"):
		problem += "; check the indentation"
	}
	return "not valid YAML or JSON: " + problem
}
