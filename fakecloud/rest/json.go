package rest

import (
	"encoding/json"
	"strings"
)

// An object is a decoded JSON object. Its numbers keep their digits.
type object = map[string]any

func decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

// encode gives equal values the same text: no spaces, and keys in order.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value here came from JSON, or is made of strings.
	return strings.TrimSuffix(text.String(), "\n")
}

// fill replaces each {name} inside a template's strings. It takes names and values in turn.
func fill(template string, pairs ...string) string {
	replacements := make([]string, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		quoted := encode(pairs[i+1])
		replacements = append(replacements, "{"+pairs[i]+"}", quoted[1:len(quoted)-1])
	}
	return strings.NewReplacer(replacements...).Replace(template)
}
