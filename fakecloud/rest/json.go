package rest

import (
	"encoding/json"
	"strings"
)

// An object is a decoded JSON object. Its numbers keep their digits.
type object = map[string]any

// decode parses JSON, with numbers as json.Number. ok is false unless text is exactly one
// valid JSON value.
func decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

// encode returns canonical JSON, so that equal values have the same text: there are no spaces,
// keys are sorted, and HTML characters are not escaped.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value here came from JSON, or is made of strings.
	return strings.TrimSuffix(text.String(), "\n")
}

// fillTemplate replaces each {name} inside the strings of a JSON template with a value,
// escaped for JSON. pairs holds names and values in turn.
func fillTemplate(template string, pairs ...string) string {
	replacements := make([]string, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		quoted := encode(pairs[i+1])
		replacements = append(replacements, "{"+pairs[i]+"}", quoted[1:len(quoted)-1])
	}
	return strings.NewReplacer(replacements...).Replace(template)
}
