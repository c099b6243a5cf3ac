// Package yamltree reads YAML and JSON files into trees of text that keep their
// line numbers. It deals with encodings, aliases, merge keys and size limits, and
// leaves the meaning of every value to its caller.
package yamltree

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// The limits of one file.
const (
	MaxBytes = 1 << 20
	MaxDepth = 32
	// MaxValues counts an alias as all the values that it stands for.
	MaxValues = 200_000
)

// A Kind is the shape of a Node.
type Kind int

// The shapes of a Node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// A Node is one value.
type Node struct {
	Kind Kind
	Line int
	// Key is set on the children of a Mapping, and Line is then the key's.
	Key      string
	Text     string
	Children []*Node
}

// Get returns the child with the given key in any letter case, or nil. A nil Node has no children.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Mapping {
		return nil
	}
	for _, child := range n.Children {
		if strings.EqualFold(child.Key, key) {
			return child
		}
	}
	return nil
}

// An Error is a reason why a file cannot be read.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// A File is a file's text, as UTF-8 with plain line feeds, and its documents.
type File struct {
	Text string
	// Documents leaves out the empty ones.
	Documents []*Node
}

// Read parses data. Its error is always an *Error.
func Read(data []byte) (File, error) {
	if len(data) > MaxBytes {
		return File{}, errorAt(1, "the file is larger than the limit of 1 MiB")
	}
	text, err := decodeText(data)
	if err != nil {
		return File{}, err
	}
	// JSON is nearly YAML, but for surrogate pairs and some uses of tabs.
	var documents []*Node
	if bare := jsonComment.ReplaceAllString(text, ""); json.Valid([]byte(bare)) {
		documents, err = readJSON(bare)
	} else {
		documents, err = readYAML(text)
	}
	return File{Text: text, Documents: documents}, err
}

// A meter holds a file to its limits.
type meter struct{ values int }

func (m *meter) count(line, depth, size int) error {
	// Long text counts for more, or aliases of it would cost nothing.
	m.values += 1 + size/64
	switch {
	case depth > MaxDepth:
		return errorAt(line, "values are nested deeper than the limit of %d levels", MaxDepth)
	case m.values > MaxValues:
		return errorAt(line, "the file holds more than the limit of %d values, with its aliases expanded", MaxValues)
	}
	return nil
}

// keyLines holds the line of each key of one mapping.
type keyLines map[string]int

func (k keyLines) add(key string, line int) error {
	if first, repeated := k[key]; repeated {
		return errorAt(line, "the key %s is repeated; it is already given on line %d", literal.Quote(key), first)
	}
	k[key] = line
	return nil
}
