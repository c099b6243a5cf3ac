package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
)

// A section is the lines of a YAML mapping, not yet indented.
type section []string

// set adds a key, unless its value is empty.
func (s *section) set(key string, value any) { s.note(key, value, "") }

// guess is set for a value that the specification only suggests. why says what to check.
func (s *section) guess(key string, value any, why string) { s.note(key, value, "guess: "+why) }

func (s *section) note(key string, value any, comment string) {
	text := wholeValue(value)
	if slices.Contains([]string{`""`, "[]", "{}", "null", "false", "0"}, text) {
		return
	}
	if comment != "" {
		text += "  # " + escape.Line(comment)
	}
	*s = append(*s, key+": "+text)
}

// comment adds a line that is only a comment.
func (s *section) comment(format string, args ...any) {
	*s = append(*s, "# "+escape.Line(fmt.Sprintf(format, args...)))
}

// nest adds a mapping under a key, unless it is empty.
func (s *section) nest(key string, inner section) {
	if len(inner) > 0 {
		*s = append(*s, key+":")
	}
	for _, line := range inner {
		*s = append(*s, "  "+line)
	}
}

// list adds some texts, each on a line of its own.
func (s *section) list(key string, texts []string) {
	var items section
	for _, text := range texts {
		items = append(items, "- "+wholeValue(text))
	}
	s.nest(key, items)
}

// wholeValue is flow for a value that has its line to itself.
func wholeValue(value any) string {
	if route, isText := value.(string); isText && plainRoute.MatchString(route) {
		return route
	}
	return flow(value)
}

// item adds a mapping as an item of a list.
func (s *section) item(inner section) {
	marker := "- "
	for _, line := range inner {
		*s = append(*s, marker+line)
		marker = "  "
	}
}

var (
	// plainWord matches the texts that need no quotes anywhere, and plainRoute those that need none as a whole value.
	plainWord    = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)
	plainRoute   = regexp.MustCompile(`^([A-Z]+ )?/([\w./{}*-]|:\w)*( \d+)?$`)
	reservedWord = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

// flow writes a value on one line. An object is anything that encodes as one.
func flow(value any) string {
	data, _ := json.Marshal(value) // Every value is made of texts, numbers, maps and slices.
	var generic any
	_ = json.Unmarshal(data, &generic)
	return flowOfJSON(generic)
}

func flowOfJSON(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		if plainWord.MatchString(value) && !reservedWord.MatchString(value) {
			return value
		}
		// Go's escapes are all valid in YAML.
		return fmt.Sprintf("%q", value)
	case []any:
		for _, item := range value {
			parts = append(parts, flowOfJSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, flowOfJSON(key)+": "+flowOfJSON(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	data, _ := json.Marshal(value)
	return string(data)
}
