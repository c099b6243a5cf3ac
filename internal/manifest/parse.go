package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"
)

// A parsed value is a document, or a part of one.
type parsed struct {
	value any
	at    Position
	// tree has the lines of the value's parts. It is nil for the rare JSON that is not also YAML.
	tree *yaml.Node
	// bookmark is set on a document that was only skimmed.
	bookmark *bookmark
}

// part returns a value that stands inside p, whose own tree may be nil.
func (p parsed) part(value any, tree *yaml.Node) parsed {
	if tree != nil {
		p.at.Line = tree.Line
	}
	return parsed{value: value, at: p.at, tree: tree}
}

// parse reads a document twice. The value comes from the parser that kubectl uses, so that "yes" or "0777" means
// the same here. That parser gives no lines, and ignores whatever follows the first value, so another makes the tree.
func (d document) parse() (parsed, error) {
	tree, treeErr := d.parseTree()
	if tree != nil && expandedSize(tree, map[*yaml.Node]int{}) > maxFileBytes {
		return parsed{}, d.start.Errorf("with its aliases expanded, this document is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	data := []byte(d.text)
	if !d.isJSON {
		var err error
		data, err = kubeyaml.YAMLToJSON(data)
		if err != nil {
			return parsed{}, d.syntaxError(err)
		}
		if treeErr != nil {
			return parsed{}, d.syntaxError(treeErr)
		}
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return parsed{}, d.syntaxError(err)
	}
	return parsed{at: d.start}.part(value, tree), nil
}

// parseTree returns the tree of a document's value, with the lines of the file, or nil if it has no value.
// If more follows the value, it returns an error as well.
func (d document) parseTree() (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(d.text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		return nil, err
	}
	tree := first.Content[0]
	shiftLines(tree, d.start.Line-1)
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return tree, errMoreFollows
	}
	return tree, nil
}

var errMoreFollows = errors.New(`more follows the value that starts here; check the indentation, and put "---" between objects`)

// parserMessage splits an error of a YAML parser into its line, if it has one, and the problem.
var parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError gives a parser's error its place in the file. If the document is a template, it says that instead.
func (d document) syntaxError(err error) error {
	match := parserMessage.FindStringSubmatch(err.Error())
	at := d.start
	if line, err := strconv.Atoi(match[1]); err == nil {
		at.Line += min(line, 1+strings.Count(strings.TrimRight(d.text, "\n"), "\n")) - 1
	}
	if action := d.templateAction(at.Line); action != nil {
		return action.At.Errorf("%s is a template placeholder; render the file first, as with helm template", action.Text)
	}
	if errors.Is(err, errMoreFollows) {
		return at.Errorf("%v", err)
	}
	return at.Errorf("not valid YAML or JSON: %s%s", match[2], d.likelyCause(at.Line))
}

// commonMistakes come of copying from a page or a chat, and the parser's words for them name no cause.
var commonMistakes = []struct {
	line  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile("^```"), "is a Markdown code fence"},
	{regexp.MustCompile(`^ *\t`), "is indented with a tab"},
	{regexp.MustCompile(`^[ -]*([\w.-]+:)?\x{a0}`), "has a non-breaking space"},
}

// likelyCause names the last common mistake at or above the line of an error, in brackets, or returns "".
func (d document) likelyCause(errorLine int) string {
	cause, number := "", d.start.Line
	for line := range strings.Lines(d.text) {
		for _, mistake := range commonMistakes {
			if number <= errorLine && mistake.line.MatchString(line) {
				cause = fmt.Sprintf(" (line %d %s)", number, mistake.cause)
			}
		}
		number++
	}
	return cause
}
