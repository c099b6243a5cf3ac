// Package jsonvalue works on decoded JSON, whose shape only a cloud's description knows.
package jsonvalue

import (
	"encoding/json"
	"strings"
)

// An Object is a decoded JSON object. Its numbers keep their digits.
type Object = map[string]any

// Decode parses JSON, with numbers as json.Number. ok is false unless text is exactly one
// valid JSON value.
func Decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

// Encode returns canonical JSON, so that equal values have the same text: there are no spaces,
// keys are sorted, and HTML characters are not escaped.
func Encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value here came from JSON, or is made of strings and numbers.
	return strings.TrimSuffix(text.String(), "\n")
}

// Text returns a string as it is, null as "", and any other value as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return Encode(value)
}

// Items returns the items of an array, nothing for null, and any other value as the only item.
func Items(value any) []any {
	if items, isArray := value.([]any); isArray || value == nil {
		return items
	}
	return []any{value}
}

// Clone returns a copy that shares no object or array with value.
func Clone(value any) any {
	switch value := value.(type) {
	case Object:
		copied := make(Object, len(value))
		for key, member := range value {
			copied[key] = Clone(member)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Clone(item)
		}
		return copied
	}
	return value
}
