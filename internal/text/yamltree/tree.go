// Package yamltree reads YAML and JSON files into trees of text that keep their
// line numbers. It deals with encodings, aliases, merge keys and size limits, and
// leaves the meaning of every value to its caller.
package yamltree

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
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

// String names the kind in the words that error messages use.
func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// A Node is one value of a document.
type Node struct {
	Kind Kind
	Line int
	// Key is set on the children of a Mapping, and Line is then the key's.
	Key string
	// Text is the value of a Scalar as it was written, so that "010" and "no" are not converted.
	Text string
	// Typed is set on a Scalar that is written as a number or a boolean, with no quotes.
	Typed bool
	// Children are the items of a List or the members of a Mapping, in order.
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

// An Error is a reason why a file cannot be read, with the line, from 1, that is at fault.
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
	// Documents has the root of each document in the file, except for the empty ones.
	Documents []*Node
}

// Read parses the contents of a YAML or JSON file. Its error is always an *Error.
func Read(data []byte) (File, error) { return read(data, maskCandidate) }

// ReadWithPlaceholders is Read for a file in which {name} is text, and needs no quotes. To YAML it is a mapping.
func ReadWithPlaceholders(data []byte) (File, error) { return read(data, maskCandidateInTemplates) }

func read(data []byte, toMask *regexp.Regexp) (File, error) {
	if len(data) > MaxBytes {
		return File{}, errorAt(1, "the file is larger than the limit of 1 MiB")
	}
	text, err := decodeText(data)
	if err != nil {
		return File{}, err
	}
	// JSON has a reader of its own, because the YAML parser refuses some valid JSON:
	// escaped surrogate pairs, and some uses of tabs.
	var documents []*Node
	withoutComments := jsonComment.ReplaceAllString(text, "")
	if json.Valid([]byte(withoutComments)) {
		documents, err = readJSON(withoutComments)
	} else {
		documents, err = readYAML(text, toMask)
	}
	return File{Text: text, Documents: documents}, err
}

// keyLines maps each key of one mapping to the line on which it is given.
type keyLines map[string]int

// add records a key, and returns an error if the mapping has it already.
func (k keyLines) add(key string, line int) error {
	if first, repeated := k[key]; repeated {
		return errorAt(line, "the key %s is repeated; it is already given on line %d", literal.Quote(key), first)
	}
	k[key] = line
	return nil
}
