package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/scenarios/internal/yamltree"
)

// maxParams keeps the search for a misspelt param's nearest name instant.
const maxParams = 1000

// An outline is a scenario taken apart, before any param is filled in.
type outline struct {
	// body holds the fields of a Spec.
	body   *yamltree.Node
	params []binding
	// cases has one unnamed entry if the scenario lists none.
	cases []scenarioCase
	// matrix holds the values of each axis.
	matrix [][]binding
	// declared lists the names under params, matrix and every set, sorted.
	declared []string
	warnings []string
}

type scenarioCase struct {
	name *yamltree.Node
	set  []binding
	// body holds the fields that the case lays over the scenario's.
	body *yamltree.Node
}

var (
	outlineKeys  = []string{"apiVersion", "params", "cases", "matrix"}
	scenarioKeys = append(specFields.names(), outlineKeys...)
	// caseFields are the fields of a Spec that a case may give.
	caseFields = slices.DeleteFunc(specFields.names(), func(name string) bool { return name == "name" || name == "seed" })
)

// outline returns false if root is too far from a scenario to make runs of.
func (r *reader) outline(root *yamltree.Node) (outline, bool) {
	if !r.isScenario(root) {
		return outline{}, false
	}
	own := *root
	own.Children = slices.DeleteFunc(slices.Clone(root.Children), func(n *yamltree.Node) bool {
		return n.Key == "$schema" || strings.HasPrefix(strings.ToLower(n.Key), "x-")
	})
	own.Children, _ = r.members(&own, "", scenarioKeys)
	o := outline{
		body:   without(&own, outlineKeys...),
		params: r.bindings(own.Get("params"), "params"),
		cases:  r.cases(own.Get("cases")),
		matrix: r.matrix(own.Get("matrix")),
	}
	first := o.declarations()
	o.declared = slices.Sorted(maps.Keys(first))
	switch {
	case len(o.declared) > maxParams:
		r.errorf(root.Line, "the scenario has more than the limit of %d params", maxParams)
		return o, false
	case o.countRuns() > maxRuns:
		at := own.Get("matrix")
		if at == nil {
			at = own.Get("cases")
		}
		r.errorf(at.Line, "the cases and the matrix make more than the limit of %d runs", maxRuns)
		return o, false
	}
	o.warnings = r.checkUsed(&own, o.declared, first)
	return o, true
}

func (r *reader) isScenario(root *yamltree.Node) bool {
	version := root.Get("apiVersion")
	switch {
	case root.Kind != yamltree.Mapping:
		r.errorf(root.Line, `a scenario is a mapping that starts with "apiVersion: %s", not %s`, apiVersion, describe(root))
		return false
	case version == nil:
		r.errorf(root.Line, `apiVersion is missing; a scenario starts with "apiVersion: %s"`, apiVersion)
		// With no name either it is some other file, all of whose keys would be errors.
		return root.Get("name") != nil
	case literal.Word(version.Text) != apiVersion:
		r.errorf(version.Line, "%w", unknown("apiVersion", version.Text, []string{apiVersion}))
		return false
	}
	return true
}

func without(n *yamltree.Node, keys ...string) *yamltree.Node {
	rest := *n
	rest.Children = slices.DeleteFunc(slices.Clone(n.Children), func(child *yamltree.Node) bool {
		return slices.Contains(keys, child.Key)
	})
	return &rest
}

func (r *reader) bindings(n *yamltree.Node, path string) []binding {
	children, _ := r.children(n, yamltree.Mapping, path)
	var all []binding
	for _, child := range children {
		if r.isParamName(child, path) {
			all = append(all, r.binding(child.Key, child, path))
		}
	}
	return all
}

func (r *reader) isParamName(n *yamltree.Node, path string) bool {
	if len(n.Key) > maxKey || !paramName.MatchString(n.Key) {
		r.errorf(n.Line, `%s: %s cannot name a param; use up to %d letters, digits, "_", "-" and "."`, path, literal.Quote(n.Key), maxKey)
		return false
	}
	return true
}

func (r *reader) binding(name string, n *yamltree.Node, path string) binding {
	if n.Kind != yamltree.Scalar {
		r.errorf(n.Line, "%s: needs a single value, not %s", join(path, name), n.Kind)
	}
	return binding{name: name, text: n.Text, line: n.Line, malformed: n.Kind != yamltree.Scalar}
}

func (r *reader) cases(n *yamltree.Node) []scenarioCase {
	items, _ := r.children(n, yamltree.List, "cases")
	if len(items) == 0 {
		return []scenarioCase{{name: &yamltree.Node{}, body: &yamltree.Node{Kind: yamltree.Mapping}}}
	}
	valid := append([]string{"name", "set"}, caseFields...)
	cases := make([]scenarioCase, len(items))
	for i, item := range items {
		path := indexed("cases", i)
		own := &yamltree.Node{Kind: yamltree.Mapping, Line: item.Line}
		own.Children, _ = r.members(item, path, valid)
		name := own.Get("name")
		if name != nil && (name.Kind != yamltree.Scalar || name.Text == "") {
			r.errorf(name.Line, "%s.name: needs some text, not %s", path, describe(name))
		}
		if name == nil || name.Text == "" {
			name = &yamltree.Node{Line: item.Line, Text: fmt.Sprintf("case-%d", i+1)}
		}
		cases[i] = scenarioCase{name: name, set: r.bindings(own.Get("set"), path+".set"), body: without(own, "name", "set")}
	}
	return cases
}

func (r *reader) matrix(n *yamltree.Node) [][]binding {
	children, _ := r.children(n, yamltree.Mapping, "matrix")
	var axes [][]binding
	for _, child := range children {
		values := child.Children
		if child.Kind != yamltree.List {
			values = []*yamltree.Node{child}
		}
		if len(values) == 0 {
			r.errorf(child.Line, "matrix: %s needs at least one value", literal.Quote(child.Key))
		} else if r.isParamName(child, "matrix") {
			axes = append(axes, r.axis(child.Key, values))
		}
	}
	return axes
}

func (r *reader) axis(name string, values []*yamltree.Node) []binding {
	var axis []binding
	seen := map[string]bool{}
	for _, value := range values {
		if seen[value.Text] {
			r.errorf(value.Line, "matrix.%s: the value %s is repeated", name, literal.Quote(value.Text))
			continue
		}
		seen[value.Text] = true
		axis = append(axis, r.binding(name, value, "matrix"))
	}
	return axis
}

// declarations returns the first line on which each param gets a value.
func (o outline) declarations() map[string]int {
	layers := append([][]binding{o.params}, o.matrix...)
	for _, c := range o.cases {
		layers = append(layers, c.set)
	}
	first := map[string]int{}
	for _, b := range slices.Concat(layers...) {
		if line, seen := first[b.name]; !seen || b.line < line {
			first[b.name] = b.line
		}
	}
	return first
}

// checkUsed refuses a param that changes nothing, which is nearly always a misspelt
// one. In a scenario with no reference at all it cannot be that, and gets a warning.
func (r *reader) checkUsed(root *yamltree.Node, declared []string, lines map[string]int) (warnings []string) {
	used := map[string]bool{}
	collectReferences(root, used)
	names := slices.Sorted(maps.Keys(used))
	for _, name := range declared {
		switch {
		case used[name] || r.stopped():
		case len(names) == 0:
			warnings = append(warnings, fmt.Sprintf("%s:%d: the param %q is never used; write ${%s} in a value", r.file, lines[name], name, name))
		default:
			r.errorf(lines[name], "the param %q is never used; did you mean %s?", name, literal.Quote(suggest.Nearest(name, names)))
		}
	}
	return warnings
}

func collectReferences(n *yamltree.Node, used map[string]bool) {
	for _, name := range references(n.Text) {
		used[name] = true
	}
	for _, child := range n.Children {
		collectReferences(child, used)
	}
}
