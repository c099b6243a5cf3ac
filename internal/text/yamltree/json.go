package yamltree

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// jsonComment matches a line that starts with //, which is allowed as a comment. A JSON
// string cannot span lines, so such a line is never inside one.
var jsonComment = regexp.MustCompile(`(?m)^[ \t]*//.*$`)

// A jsonReader builds Nodes from the tokens of a JSON text, and keeps count of its lines.
type jsonReader struct {
	limitChecker
	decoder *json.Decoder
	text    string
	// line is the line of the latest token, and offset is the byte at which that token ended.
	line   int
	offset int64
}

// readJSON returns the one document of a valid JSON text, or none if it is null.
func readJSON(text string) ([]*Node, error) {
	r := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	root, err := r.readValue(1)
	if err != nil || root.Kind == Null {
		return nil, err
	}
	return []*Node{root}, nil
}

// nextToken reads a token, and advances r.line to it.
func (r *jsonReader) nextToken() (json.Token, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, errorAt(r.line, "%v", err)
	}
	end := r.decoder.InputOffset()
	r.line += strings.Count(r.text[r.offset:end], "\n")
	r.offset = end
	return token, nil
}

// readValue reads the next value with all that is nested in it. The root has depth 1.
func (r *jsonReader) readValue(depth int) (*Node, error) {
	token, err := r.nextToken()
	if err != nil {
		return nil, err
	}
	node := &Node{Line: r.line}
	switch token {
	case nil: // JSON's null leaves the node's Kind as Null.
	case json.Delim('{'):
		node.Kind = Mapping
	case json.Delim('['):
		node.Kind = List
	default:
		node.Kind = Scalar
		node.Text = fmt.Sprint(token)
		_, isString := token.(string)
		node.Typed = !isString
	}
	if err := r.countValue(node.Line, depth, len(node.Text)); err != nil {
		return nil, err
	}
	if node.Kind == Mapping || node.Kind == List {
		return node, r.readChildren(node, depth+1)
	}
	return node, nil
}

// readChildren reads the rest of the object or array that parent stands for, with its closing bracket.
func (r *jsonReader) readChildren(parent *Node, depth int) error {
	keys := keyLines{}
	for r.decoder.More() {
		var child *Node
		var err error
		if parent.Kind == Mapping {
			child, err = r.readMember(keys, depth)
		} else {
			child, err = r.readValue(depth)
		}
		if err != nil {
			return err
		}
		parent.Children = append(parent.Children, child)
	}
	_, err := r.nextToken()
	return err
}

// readMember reads one key of an object and its value. It refuses a key that is already in keys.
func (r *jsonReader) readMember(keys keyLines, depth int) (*Node, error) {
	token, err := r.nextToken()
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(token)
	line := r.line
	if err := keys.add(key, line); err != nil {
		return nil, err
	}
	node, err := r.readValue(depth)
	if err != nil {
		return nil, err
	}
	node.Key = key
	node.Line = line
	return node, nil
}
