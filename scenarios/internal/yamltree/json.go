package yamltree

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// A JSON string cannot span lines, so a line that starts with // is never inside one.
var jsonComment = regexp.MustCompile(`(?m)^[ \t]*//.*$`)

type jsonReader struct {
	meter
	decoder *json.Decoder
	text    string
	// line is that of the last token, which ended at offset.
	line   int
	offset int64
}

func readJSON(text string) ([]*Node, error) {
	r := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	root, err := r.value(1)
	if err != nil || root.Kind == Null {
		return nil, err
	}
	return []*Node{root}, nil
}

func (r *jsonReader) token() (json.Token, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, errorAt(r.line, "%v", err)
	}
	end := r.decoder.InputOffset()
	r.line += strings.Count(r.text[r.offset:end], "\n")
	r.offset = end
	return token, nil
}

func (r *jsonReader) value(depth int) (*Node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	node := &Node{Line: r.line}
	switch token {
	case nil:
	case json.Delim('{'):
		node.Kind = Mapping
	case json.Delim('['):
		node.Kind = List
	default:
		node.Kind, node.Text = Scalar, fmt.Sprint(token)
	}
	if err := r.count(node.Line, depth, len(node.Text)); err != nil {
		return nil, err
	}
	if node.Kind == Mapping || node.Kind == List {
		return node, r.children(node, depth+1)
	}
	return node, nil
}

func (r *jsonReader) children(parent *Node, depth int) error {
	keys := keyLines{}
	for r.decoder.More() {
		var child *Node
		var err error
		if parent.Kind == Mapping {
			child, err = r.member(keys, depth)
		} else {
			child, err = r.value(depth)
		}
		if err != nil {
			return err
		}
		parent.Children = append(parent.Children, child)
	}
	_, err := r.token()
	return err
}

func (r *jsonReader) member(keys keyLines, depth int) (*Node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	key, line := fmt.Sprint(token), r.line
	if err := keys.add(key, line); err != nil {
		return nil, err
	}
	node, err := r.value(depth)
	if err != nil {
		return nil, err
	}
	node.Key, node.Line = key, line
	return node, nil
}
