package yamltree

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

var (
	parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// Text copied from a web page has these in its indentation or after a key.
	hardSpace = regexp.MustCompile(`^[ -]*([\w.-]+:)?\x{a0}`)
)

// maxSearched is the size up to which parsing a file a dozen more times is still instant.
const maxSearched = 64 << 10

// syntaxError places and explains an error of the YAML parser.
func syntaxError(text string, err error) error {
	parts := parserMessage.FindStringSubmatch(err.Error())
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	line, _ := strconv.Atoi(parts[1])
	if len(text) <= maxSearched {
		// The parser names the start of the enclosing block, or no line at all.
		// The culprit is the first line that is enough to bring the same error.
		line = 1 + sort.Search(len(lines), func(i int) bool {
			_, again := parseYAML(strings.Join(lines[:i+1], ""))
			return again != nil && again.Error() == err.Error()
		})
	}
	line = min(max(line, 1), len(lines))
	// The parser stumbles over such a space only on a later line.
	if i := slices.IndexFunc(lines[:line], hardSpace.MatchString); i >= 0 {
		return hardSpaceError(i + 1)
	}
	return errorAt(line, "%s", explain(parts[2], lines[line-1]))
}

func hardSpaceError(line int) error {
	return errorAt(line, "a non-breaking space (U+00A0) stands where YAML needs a plain space")
}

func explain(problem, line string) string {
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
