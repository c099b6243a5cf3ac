// Package template fills in the placeholders, such as {id}, that the strings of a JSON value hold.
package template

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

var placeholder = regexp.MustCompile(`\{[\w.-]+\}`)

// A Lookup returns the value of a placeholder by its name, or nil if it has none just now.
type Lookup func(name string) any

// WithValues returns a lookup that knows some objects or other values by their roots, and asks next for the rest.
func WithValues(values jsonvalue.Object, next Lookup) Lookup {
	return func(name string) any {
		root, part, _ := strings.Cut(name, ".")
		if value, known := values[root]; known || next == nil {
			return jsonvalue.Part(value, part)
		}
		return next(name)
	}
}

// A Template is a JSON value with placeholders. The zero Template stands for one that was left out.
type Template struct {
	value any
	given bool
}

// Parse reads a template. The empty text gives the zero Template. ok is false if text is anything else but JSON.
func Parse(text string) (t Template, ok bool) {
	if text == "" {
		return t, true
	}
	t.value, t.given = jsonvalue.Decode(text)
	return t, t.given
}

// OfText returns the template of a single string.
func OfText(text string) Template { return Template{value: text, given: text != ""} }

// Given reports whether t is other than the zero Template.
func (t Template) Given() bool { return t.given }

// IsNull reports whether the template is JSON's null.
func (t Template) IsNull() bool { return t.given && t.value == nil }

// Names returns the sorted names of the placeholders.
func (t Template) Names() []string {
	names := map[string]bool{}
	t.Fill(func(name string) any {
		names[name] = true
		return nil
	})
	return slices.Sorted(maps.Keys(names))
}

// Fill returns a new value, with the placeholders filled in. A string that is nothing but one placeholder
// becomes its value, of whatever type. Inside a longer string a value is written as text.
func (t Template) Fill(lookup Lookup) any { return fill(t.value, lookup) }

func fill(value any, lookup Lookup) any {
	switch value := value.(type) {
	case string:
		if value != "" && placeholder.FindString(value) == value {
			return jsonvalue.Clone(lookup(value[1 : len(value)-1]))
		}
		return FillText(value, lookup)
	case jsonvalue.Object:
		filled := make(jsonvalue.Object, len(value))
		// In order, because a lookup may draw a random value.
		for _, key := range slices.Sorted(maps.Keys(value)) {
			filled[key] = fill(value[key], lookup)
		}
		return filled
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i] = fill(item, lookup)
		}
		return filled
	}
	return value
}

// FillText fills in the placeholders of a text.
func FillText(text string, lookup Lookup) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(match string) string { return jsonvalue.Text(lookup(match[1 : len(match)-1])) })
}

// Pattern returns an expression that matches what FillText can make of a text, and the name of the
// placeholder that each of its groups stands for.
func Pattern(text string) (pattern *regexp.Regexp, names []string) {
	literals := placeholder.Split(strings.ToValidUTF8(text, "?"), -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	for _, match := range placeholder.FindAllString(text, -1) {
		names = append(names, match[1:len(match)-1])
	}
	return regexp.MustCompile(`(?s)^` + strings.Join(literals, "(.+?)") + `$`), names
}

// Replace replaces some placeholders inside the strings of a JSON text, always by text, and leaves
// all else as it is written. pairs holds names and values in turn.
func Replace(text string, pairs ...string) string {
	replacements := make([]string, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		quoted := jsonvalue.Encode(pairs[i+1])
		replacements = append(replacements, "{"+pairs[i]+"}", quoted[1:len(quoted)-1])
	}
	return strings.NewReplacer(replacements...).Replace(text)
}
