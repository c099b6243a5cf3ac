package scenarios

import (
	"cmp"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// Marshal returns a scenario file that holds s, with its defaults left out. If s
// is valid, parsing the file gives s back, apart from Case, Params and Swept.
func (s Spec) Marshal() []byte {
	s.Workload.DeleteBy = cmp.Or(s.Workload.DeleteBy, InBackground)
	lines := fieldLines(specFields, reflect.ValueOf(s), reflect.ValueOf(New("")))
	if s.Swarm && len(s.Faults) == 0 {
		// Without a faults key, a swarm scenario would get SwarmFaults.
		lines = append(lines, "faults: []")
	}
	return []byte("apiVersion: " + apiVersion + "\n" + strings.Join(lines, "\n") + "\n")
}

// String returns the fault as one line of a scenario file.
func (f Fault) String() string {
	return "{" + strings.Join(fieldLines(faultFields, reflect.ValueOf(f), reflect.ValueOf(Fault{})), ", ") + "}"
}

// fieldLines returns the YAML lines for the fields of the struct v that differ from those of
// defaults.
func fieldLines(fs fields, v, defaults reflect.Value) []string {
	var lines []string
	for _, f := range fs {
		value, defaultValue := v.Field(f.index), defaults.Field(f.index)
		switch {
		case f.value == nil || f.shape == reflect.Map:
			if inner := nestedLines(f, value, defaultValue); len(inner) > 0 {
				lines = append(lines, f.name+":")
				for _, line := range inner {
					lines = append(lines, "  "+line)
				}
			}
		case f.shape == reflect.Slice:
			if value.Len() > 0 {
				lines = append(lines, f.name+": "+flowList(f.value, value))
			}
		case !value.Equal(defaultValue):
			lines = append(lines, f.name+": "+f.value.write(reflect.Indirect(value)))
		}
	}
	return lines
}

// nestedLines returns the lines that go under the key of a map, a struct or the list of
// faults. The caller indents them.
func nestedLines(f field, value, defaultValue reflect.Value) []string {
	var lines []string
	switch f.shape {
	case reflect.Map:
		for _, key := range sortedKeys(value) {
			lines = append(lines, quote(key.String())+": "+f.value.write(value.MapIndex(key)))
		}
	case reflect.Slice:
		for _, fault := range value.Interface().([]Fault) {
			lines = append(lines, "- "+fault.String())
		}
	default:
		lines = fieldLines(f.fields, value, defaultValue)
	}
	return lines
}

// flowList writes a list of single values on one line, as in "[a, b]".
func flowList(item scalar, list reflect.Value) string {
	items := make([]string, list.Len())
	for i := range items {
		items[i] = item.write(list.Index(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

var (
	// plainText matches the text that needs no quotes: simple words, and ranges such as 3%..7%.
	plainText = regexp.MustCompile(`^([A-Za-z]([\w./*()' -]*[\w./*)])?|[\d.]+%\.\.[\d.]+%)$`)
	// reservedWord matches the words that other YAML readers take as null or as a boolean.
	reservedWord = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

// quote returns text as a YAML string, without quotes where that is safe. Go's escapes are all
// valid in YAML.
func quote(text string) string {
	if plainText.MatchString(text) && !reservedWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
