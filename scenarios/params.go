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
	// An escape, a reference, or the start of one that is never closed.
	reference = regexp.MustCompile(`\$\$\{|\$\{(?:([^${}]*)\})?`)
)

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

func (b binding) String() string {
	if b.line == 0 {
		return "--set " + b.name + "=" + strings.Trim(literal.Quote(b.text), `"`)
	}
	return fmt.Sprintf("${%s} on line %d", b.name, b.line)
}

// A scope holds the params of one run.
type scope struct {
	bindings map[string]binding
	resolved map[string]resolution
	// declared lists the params of the whole scenario, some of which may belong to other cases.
	declared []string
	caseName string
}

type resolution struct {
	text string
	err  error
}

// newScope lays each list of bindings over those before it.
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
		at := reference.FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		out.WriteString(text[:at[0]])
		switch {
		case text[at[0]:at[1]] == "$${":
			out.WriteString("${")
		case at[2] < 0:
			return "", errors.New(`"${" starts a param, but no "}" ends it; write "$${" for the text itself`)
		default:
			value, err := s.value(strings.TrimSpace(text[at[2]:at[3]]))
			if err != nil {
				return "", err
			}
			out.WriteString(value)
		}
		text = text[at[1]:]
	}
	if out.Len()+len(text) > maxText {
		return "", errTextTooLong
	}
	return out.String() + text, nil
}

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
		// Whoever meets this entry before it is replaced has come in a circle.
		s.resolved[name] = resolution{err: fmt.Errorf("the param %q refers to itself", name)}
		r.text, r.err = s.expand(b.text)
	case slices.Contains(s.declared, name):
		r.err = fmt.Errorf("the param %q has no value in case %s; give it a default under params", name, literal.Quote(s.caseName))
	case len(s.declared) == 0:
		r.err = fmt.Errorf("unknown param %s; give it a value under params", literal.Quote(name))
	default:
		r.err = unknown("param", name, s.declared)
	}
	s.resolved[name] = r
	return r.text, r.err
}

// note says, for an error message, where the params in text got their values.
func (s *scope) note(text string) string {
	const most = 4
	var sources []string
	for _, name := range references(text) {
		if b, bound := s.bindings[name]; bound && len(sources) < most && !slices.Contains(sources, b.String()) {
			sources = append(sources, b.String())
		}
	}
	if len(sources) == 0 {
		return ""
	}
	return " (from " + strings.Join(sources, ", ") + ")"
}
