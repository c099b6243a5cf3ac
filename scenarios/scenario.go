// Package scenarios holds the scenario format, its loader and the built-in
// catalogue. A Scenario is what a file says; a Spec is one run of it.
// docs/scenarios.md is the manual of the format.
package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// A Scenario is one valid document of a scenario file.
type Scenario struct {
	Name, Description string
	// File is the path that it was read from, or NAME.yaml for one of the catalogue.
	File string
	// Warnings name what is allowed but probably not meant, each as "file:line: cause".
	Warnings []string

	text    string
	outline outline
}

// Parse reads the scenarios in data, which is YAML or JSON, and validates every
// run of each. Errors are reported together, each as "file:line: cause".
func Parse(file string, data []byte) ([]*Scenario, error) {
	var errs errorList
	return requireUniqueNames(parse(file, data, &errs), &errs)
}

// parse returns the scenarios in data, including invalid ones, and adds what is wrong to errs.
func parse(file string, data []byte, errs *errorList) []*Scenario {
	r := &reader{file: file, errs: errs}
	source, err := yamltree.Read(data)
	if unreadable, failed := errors.AsType[*yamltree.Error](err); failed {
		r.errorf(unreadable.Line, "%s", unreadable.Cause)
		return nil
	}
	if len(source.Documents) == 0 {
		r.errorf(1, `the file holds no scenario; one starts with "apiVersion: %s" and a name`, apiVersion)
	}
	var all []*Scenario
	for _, root := range source.Documents {
		if r.stopped() {
			break
		}
		if o, ok := r.readOutline(root); ok {
			// The runs are made only to validate them. Specs makes them again when asked.
			r.makeSpecs(o, nil)
			all = append(all, &Scenario{
				Name: o.topLevelText("name"), Description: o.topLevelText("description"),
				File: file, Warnings: o.warnings, text: source.Text, outline: o,
			})
		}
	}
	return all
}

// topLevelText returns the scenario's own name or description, as key says. A param in it has
// its default, or else the value of the first run.
func (o outline) topLevelText(key string) string {
	n := o.body.Get(key)
	if n == nil {
		return ""
	}
	var firstPoint []binding
	for _, axis := range o.matrix {
		firstPoint = append(firstPoint, axis[0])
	}
	text, err := newScope(o.declared, firstPoint, o.cases[0].set, o.params).expand(n.Text)
	if err != nil {
		return n.Text
	}
	return text
}

// requireUniqueNames returns all, unless two scenarios share a name or errs already holds an
// error.
func requireUniqueNames(all []*Scenario, errs *errorList) ([]*Scenario, error) {
	first := map[string]*Scenario{}
	for _, s := range all {
		if other := first[s.Name]; other == nil {
			first[s.Name] = s
		} else if s.Name != "" {
			errs.add(fmt.Errorf("%s: the scenario name %s is already used at %s", s.position(), literal.Quote(s.Name), other.position()))
		}
	}
	if err := errs.err(); err != nil {
		return nil, err
	}
	return all, nil
}

// position returns "file:line" of the scenario's name.
func (s *Scenario) position() string {
	return fmt.Sprintf("%s:%d", s.File, s.outline.body.Get("name").Line)
}

// Text returns the whole of the scenario's file, as UTF-8 with plain line feeds.
func (s *Scenario) Text() string { return s.text }

// Params returns the sorted names that Specs lets a caller set.
func (s *Scenario) Params() []string { return slices.Clone(s.outline.declared) }

// Specs returns the runs: each case, in file order, at each point of the matrix.
// A value in set outranks every value that the file gives that param, and pins its
// axis of the matrix. Names that the scenario lacks are ignored.
func (s *Scenario) Specs(set map[string]string) ([]Spec, error) {
	var overrides []binding
	var flags []string
	for _, name := range s.outline.declared {
		if text, given := set[name]; given {
			override := binding{name: name, text: text}
			overrides = append(overrides, override)
			flags = append(flags, override.String())
		}
	}
	var errs errorList
	r := &reader{file: s.File, errs: &errs}
	specs := r.makeSpecs(s.outline, overrides)
	// The file was valid as it stood, so set causes every error, even one in a value that it did
	// not touch. An error that names none of the flags gets all of them appended.
	for i, err := range errs.errs {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.Contains(err.Error(), flag) }) {
			errs.errs[i] = fmt.Errorf("%w (with %s)", err, strings.Join(flags, " "))
		}
	}
	if err := errs.err(); err != nil {
		return nil, err
	}
	return specs, nil
}
