package manifest

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// walk calls visit for a node and for each value under it, with its path and its key. The key is nil for
// the node itself and for the item of a list. Aliases are not followed.
func walk(root *yaml.Node, visit func(path string, key, value *yaml.Node)) {
	// Paths grow with depth, so an absurdly deep tree would take quadratic memory.
	const maxDepth = 200
	var descend func(path string, key, value *yaml.Node, depth int)
	descend = func(path string, key, value *yaml.Node, depth int) {
		if value == nil || depth > maxDepth {
			return
		}
		visit(path, key, value)
		for i, inner := range value.Content {
			switch {
			case value.Kind == yaml.SequenceNode:
				descend(fmt.Sprintf("%s[%d]", path, i), nil, inner, depth+1)
			case i%2 == 1:
				innerKey := value.Content[i-1]
				descend(strings.TrimPrefix(path+"."+innerKey.Value, "."), innerKey, inner, depth+1)
			}
		}
	}
	descend("", nil, root, 0)
}

// valueOf returns what stands under a key of a mapping, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// itemOf returns an item of a list, or nil.
func itemOf(list *yaml.Node, index int) *yaml.Node {
	if list == nil || list.Kind != yaml.SequenceNode || index >= len(list.Content) {
		return nil
	}
	return list.Content[index]
}

// shiftLines adds to the line of each node in a tree.
func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, inner := range node.Content {
		shiftLines(inner, by)
	}
}

// firstRepeatedKey returns the first key that its mapping has had before, or nil.
func firstRepeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, inner := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && inner.Kind == yaml.ScalarNode && inner.Tag != "!!merge" {
			if seen[inner.Value] {
				return inner
			}
			seen[inner.Value] = true
		}
		if repeated := firstRepeatedKey(inner); repeated != nil {
			return repeated
		}
	}
	return nil
}

// expandedSize returns about how many bytes a tree takes once its aliases are expanded. It stops counting
// just above maxFileBytes. anchors remembers the sizes of the nodes that aliases can refer to.
func expandedSize(node *yaml.Node, anchors map[*yaml.Node]int) int {
	if node.Kind == yaml.AliasNode {
		return anchors[node.Alias]
	}
	size := 1 + len(node.Value)
	for _, inner := range node.Content {
		size = min(size+expandedSize(inner, anchors), maxFileBytes+1)
	}
	if node.Anchor != "" {
		anchors[node] = size
	}
	return size
}
