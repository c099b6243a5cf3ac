package yamltree

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A yamlReader converts the YAML parser's nodes into Nodes.
type yamlReader struct {
	limitChecker
	// unmask restores the characters that were replaced to keep the parser from interpreting them.
	unmask *strings.Replacer
}

// readYAML returns the root of each document in text that is not empty.
func readYAML(text string, toMask *regexp.Regexp) ([]*Node, error) {
	masked, unmask := maskSpecialCharacters(text, toMask)
	roots, err := parseYAML(masked)
	if err != nil {
		return nil, syntaxError(masked, err)
	}
	r := yamlReader{unmask: unmask}
	var documents []*Node
	for _, root := range roots {
		node, err := r.readValue(root, 1)
		if err != nil {
			return nil, err
		}
		if node.Kind != Null {
			documents = append(documents, node)
		}
	}
	return documents, nil
}

// parseYAML returns the parser's own root node for each document in text.
func parseYAML(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var roots []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// readValue converts n and all that is nested in it, with aliases expanded. The root has
// depth 1. The limit on depth also stops an alias that contains itself.
func (r *yamlReader) readValue(n *yaml.Node, depth int) (*Node, error) {
	node := &Node{Line: n.Line}
	n = resolveAlias(n)
	if err := r.countValue(node.Line, depth, len(n.Value)); err != nil {
		return nil, err
	}
	// The parser gives every value one of YAML's own tags, which start with "!!".
	hasCustomTag := strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!")
	switch {
	case hasCustomTag:
		return nil, errorAt(n.Line, "YAML tags are not supported; quote a value that starts with !")
	case n.Kind == yaml.MappingNode:
		node.Kind = Mapping
		return node, r.readMembers(node, n.Content, depth+1)
	case n.Kind == yaml.SequenceNode:
		node.Kind = List
		for _, item := range n.Content {
			child, err := r.readValue(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Children = append(node.Children, child)
		}
	case n.Tag != "!!null":
		node.Kind = Scalar
		node.Text = r.unmask.Replace(n.Value)
		node.Typed = n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool"
	}
	return node, nil
}

// resolveAlias returns the node that n stands for if it is an alias, and otherwise n.
func resolveAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// readMembers adds the members of a mapping to parent. keysAndValues has each key followed by its value.
func (r *yamlReader) readMembers(parent *Node, keysAndValues []*yaml.Node, depth int) error {
	keys := keyLines{}
	// mergeSources are the mappings that a merge key, "<<", brings in.
	var mergeSources []*Node
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		key := resolveAlias(keysAndValues[i])
		line := keysAndValues[i].Line
		if key.Kind != yaml.ScalarNode {
			return errorAt(line, "a key must be a plain name, not a list or a mapping")
		}
		isUnquoted := key.Style == 0
		if isUnquoted && nonBreakingSpace.MatchString(key.Value) {
			return nonBreakingSpaceError(line)
		}
		if err := r.countValue(line, depth, len(key.Value)); err != nil {
			return err
		}
		child, err := r.readValue(keysAndValues[i+1], depth)
		if err != nil {
			return err
		}
		child.Key = r.unmask.Replace(key.Value)
		child.Line = line
		if err := keys.add(child.Key, line); err != nil {
			return err
		}
		switch {
		case key.Tag != "!!merge":
			parent.Children = append(parent.Children, child)
		case child.Kind == List:
			mergeSources = child.Children
		default:
			mergeSources = []*Node{child}
		}
	}
	return mergeMappings(parent, mergeSources, keys)
}

// mergeMappings adds to parent the members of sources whose keys are not yet in keys.
// If two sources have the same key, the earlier one wins.
func mergeMappings(parent *Node, sources []*Node, keys keyLines) error {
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
