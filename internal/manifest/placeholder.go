package manifest

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Placeholder is text that some other tool was meant to replace.
type Placeholder struct {
	Text string
	At   Position
}

var (
	// placeholder matches the actions of Go and Jinja templates, the variables of envsubst with or
	// without a default, and those of kustomize. It passes over IAM's, such as ${aws:username}.
	placeholder = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}|\$\{[A-Za-z_][\w.]*(:?[-=][^}]*)?\}|\$\([A-Z_][A-Z0-9_]*\)`)
	action      = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}`)
	// bareAction matches a line on which an action starts a key or a value, where YAML takes it for a mapping.
	bareAction = regexp.MustCompile(`^[\s-]*([^#"']*: +)?\{[{%]`)
)

// FirstPlaceholder returns the first placeholder in the object's values that is not one of those known, or nil.
func (m Manifest) FirstPlaceholder(known ...string) *Placeholder {
	var first *Placeholder
	walk(m.tree, func(_ string, _, value *yaml.Node) {
		for _, text := range placeholder.FindAllString(value.Value, -1) {
			if first == nil && !slices.Contains(known, text) {
				first = &Placeholder{Text: text, At: Position{m.Source.File, value.Line}}
			}
		}
	})
	return first
}

// templateAction returns the first action of a template that can have kept a document from being parsed, or nil.
func (d document) templateAction(errorLine int) *Placeholder {
	at := d.start
	for line := range strings.Lines(d.text) {
		if text := action.FindString(line); text != "" && (at.Line == errorLine || bareAction.MatchString(line)) {
			return &Placeholder{Text: text, At: at}
		}
		at.Line++
	}
	return nil
}
