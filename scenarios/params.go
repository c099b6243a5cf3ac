package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
)

var (
	paramName = regexp.MustCompile(`^\w[\w.-]*$`)
	// reference matches the escape "$${", a reference "${name}", or a "${" that is never closed.
	// Its only group captures the name.
	reference = regexp.MustCompile(`\$\$\{|\$\{(?:([^${}]*)\})?`)
)

// escapeParams returns text in a form in which no "${" is taken as a param reference.
func escapeParams(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// references returns the names of the params that text refers to.
func references(text string) []string {
	var names []string
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		if name := strings.TrimSpace(match[1]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// A binding gives a param a value.
type binding struct {
	name, text string
	// line is 0 for a value from outside the file, which is taken literally.
	line int
	// malformed is set when the file gave no single value.
	malformed bool
}

// String says where the value came from, for an error message.
func (b binding) String() string {
	if b.line == 0 {
		return "--set " + b.name + "=" + strings.Trim(literal.Quote(b.text), `"`)
	}
	return fmt.Sprintf("${%s} on line %d", b.name, b.line)
}

// A scope holds the params of one run.
type scope struct {
	bindings map[string]binding
	// resolved caches the result for each param that has been looked up.
	resolved map[string]resolution
	// declared lists the params of the whole scenario, some of which may belong to other cases.
	declared []string
	// caseName names the case of this run in error messages.
	caseName string
}

// A resolution is the value of a param with the params inside it filled in, or the reason why
// it has none.
type resolution struct {
	text string
	err  error
}

// newScope returns a scope in which each layer of bindings overrides the layers before it.
func newScope(declared []string, layers ...[]binding) *scope {
	s := &scope{bindings: map[string]binding{}, resolved: map[string]resolution{}, declared: declared}
	for _, layer := range layers {
		for _, b := range layer {
			s.bindings[b.name] = b
		}
	}
	return s
}

func (s *scope) names() []string { return slices.Sorted(maps.Keys(s.bindings)) }

// expand fills the params into text.
func (s *scope) expand(text string) (string, error) {
	var out strings.Builder
	for out.Len() <= maxText {
		match := reference.FindStringSubmatchIndex(text)
		if match == nil {
			break
		}
		start, end, nameStart, nameEnd := match[0], match[1], match[2], match[3]
		out.WriteString(text[:start])
		switch {
		case text[start:end] == "$${":
			out.WriteString("${")
		case nameStart < 0:
			return "", errors.New(`"${" starts a param, but no "}" ends it; write "$${" for the text itself`)
		default:
			value, err := s.value(strings.TrimSpace(text[nameStart:nameEnd]))
			if err != nil {
				return "", err
			}
			out.WriteString(value)
		}
		text = text[end:]
	}
	if out.Len()+len(text) > maxText {
		return "", errTextTooLong
	}
	return out.String() + text, nil
}

// value returns the value of a param, with the params that it refers to filled in.
func (s *scope) value(name string) (string, error) {
	if r, done := s.resolved[name]; done {
		return r.text, r.err
	}
	b, bound := s.bindings[name]
	var r resolution
	switch {
	case b.malformed:
		r.err = errReported
	case bound && b.line == 0:
		r.text = b.text
	case bound:
		// This entry is replaced once the value is expanded. A lookup that finds it before then
		// comes from within the value, so the param depends on itself.
		s.resolved[name] = resolution{err: fmt.Errorf("the param %q refers to itself", name)}
		r.text, r.err = s.expand(b.text)
	case slices.Contains(s.declared, name):
		r.err = fmt.Errorf("the param %q has no value in case %s; give it a default under params", name, literal.Quote(s.caseName))
	case len(s.declared) == 0:
		r.err = fmt.Errorf("unknown param %s; give it a value under params", literal.Quote(name))
	default:
		r.err = unknownNameError("param", name, s.declared)
	}
	s.resolved[name] = r
	return r.text, r.err
}

// describeSources says, for an error message, where the params in text got their values.
func (s *scope) describeSources(text string) string {
	const maxSources = 4
	var sources []string
	for _, name := range references(text) {
		if b, bound := s.bindings[name]; bound && len(sources) < maxSources && !slices.Contains(sources, b.String()) {
			sources = append(sources, b.String())
		}
	}
	if len(sources) == 0 {
		return ""
	}
	return " (from " + strings.Join(sources, ", ") + ")"
}
