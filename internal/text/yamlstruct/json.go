package yamlstruct

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// toJSON returns a node as JSON. A string that holds a JSON object or array stands for that, since people
// paste those from an API's manual in quotes.
func toJSON(n *yamltree.Node) (string, error) {
	if text := strings.TrimSpace(n.Text); (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text)) {
		return text, nil
	}
	value, err := toValue(n)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(value)
	return string(text), err
}

func toValue(n *yamltree.Node) (any, error) {
	switch n.Kind {
	case yamltree.Null:
		return nil, nil
	case yamltree.Scalar:
		if !n.Typed {
			return n.Text, nil
		}
		if text := strings.ToLower(n.Text); json.Valid([]byte(text)) {
			return json.RawMessage(text), nil
		}
		return nil, fmt.Errorf("%s is no number in JSON: write it plainly, or quote it as a text", n.Text)
	}
	items, members := []any{}, map[string]any{}
	for _, child := range n.Children {
		value, err := toValue(child)
		if err != nil {
			return nil, err
		}
		items, members[child.Key] = append(items, value), value
	}
	if n.Kind == yamltree.List {
		return items, nil
	}
	return members, nil
}
