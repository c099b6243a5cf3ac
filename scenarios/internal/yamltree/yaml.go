package yamltree

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

type yamlReader struct {
	meter
	unmask *strings.Replacer
}

func readYAML(text string) ([]*Node, error) {
	masked, unmask := mask(text)
	roots, err := parseYAML(masked)
	if err != nil {
		return nil, syntaxError(masked, err)
	}
	r := yamlReader{unmask: unmask}
	var documents []*Node
	for _, root := range roots {
		node, err := r.value(root, 1)
		if err != nil {
			return nil, err
		}
		if node.Kind != Null {
			documents = append(documents, node)
		}
	}
	return documents, nil
}

func parseYAML(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var roots []*yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// value copies n with its aliases expanded. The limit on depth also ends an alias that holds itself.
func (r *yamlReader) value(n *yaml.Node, depth int) (*Node, error) {
	node := &Node{Line: n.Line}
	n = unalias(n)
	if err := r.count(node.Line, depth, len(n.Value)); err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		return nil, errorAt(n.Line, "YAML tags are not supported; quote a value that starts with !")
	case n.Kind == yaml.MappingNode:
		node.Kind = Mapping
		return node, r.members(node, n.Content, depth+1)
	case n.Kind == yaml.SequenceNode:
		node.Kind = List
		for _, item := range n.Content {
			child, err := r.value(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Children = append(node.Children, child)
		}
	case n.Tag != "!!null":
		node.Kind, node.Text = Scalar, r.unmask.Replace(n.Value)
	}
	return node, nil
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (r *yamlReader) members(parent *Node, pairs []*yaml.Node, depth int) error {
	keys := keyLines{}
	var merged []*Node
	for i := 0; i+1 < len(pairs); i += 2 {
		key, line := unalias(pairs[i]), pairs[i].Line
		if key.Kind != yaml.ScalarNode {
			return errorAt(line, "a key must be a plain name, not a list or a mapping")
		}
		if key.Style == 0 && hardSpace.MatchString(key.Value) {
			return hardSpaceError(line)
		}
		if err := r.count(line, depth, len(key.Value)); err != nil {
			return err
		}
		child, err := r.value(pairs[i+1], depth)
		if err != nil {
			return err
		}
		child.Key, child.Line = r.unmask.Replace(key.Value), line
		if err := keys.add(child.Key, line); err != nil {
			return err
		}
		switch {
		case key.Tag != "!!merge":
			parent.Children = append(parent.Children, child)
		case child.Kind == List:
			merged = child.Children
		default:
			merged = []*Node{child}
		}
	}
	return merge(parent, merged, keys)
}

// merge adds the members of sources that parent lacks. Earlier sources win.
func merge(parent *Node, sources []*Node, keys keyLines) error {
	for _, source := range sources {
		if source.Kind != Mapping {
			return errorAt(source.Line, "<< merges mappings, but this is %s", source.Kind)
		}
		for _, child := range source.Children {
			if _, given := keys[child.Key]; !given {
				keys[child.Key] = child.Line
				parent.Children = append(parent.Children, child)
			}
		}
	}
	return nil
}
