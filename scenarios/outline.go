package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// maxParams limits the params of a scenario, so that the search for the name nearest to a
// misspelt one stays fast.
const maxParams = 1000

// An outline is a scenario split into its params, cases, matrix and remaining fields, before
// any param is filled in. Every run of the scenario is made from it.
type outline struct {
	// body holds the fields of a Spec.
	body *yamltree.Node
	// params holds the default values, from the params key.
	params []binding
	// cases has one unnamed entry if the scenario lists none.
	cases []scenarioCase
	// matrix holds the values of each axis.
	matrix [][]binding
	// declared lists the names under params, matrix and every set, sorted.
	declared []string
	warnings []string
}

// A scenarioCase is one item under cases: a named variation of the scenario.
type scenarioCase struct {
	name *yamltree.Node
	// set holds the values that the case gives to params.
	set []binding
	// body holds the fields that the case lays over the scenario's.
	body *yamltree.Node
}

var (
	// outlineKeys are the top-level keys that are not fields of a Spec.
	outlineKeys  = []string{"apiVersion", "params", "cases", "matrix"}
	scenarioKeys = append(specFields.names(), outlineKeys...)
	// caseFields are the fields of a Spec that a case may give.
	caseFields = slices.DeleteFunc(specFields.names(), func(name string) bool { return name == "name" || name == "seed" })
)

// readOutline splits one document into its parts. It returns false if root is not a scenario
// or is over a limit, so that no runs can be made of it.
func (r *reader) readOutline(root *yamltree.Node) (outline, bool) {
	if !r.isScenario(root) {
		return outline{}, false
	}
	// "$schema" is for editors and "x-" keys hold YAML anchors, so both are ignored.
	known := *root
	known.Children = slices.DeleteFunc(slices.Clone(root.Children), func(n *yamltree.Node) bool {
		return n.Key == "$schema" || strings.HasPrefix(strings.ToLower(n.Key), "x-")
	})
	known.Children, _ = r.knownMembers(&known, "", scenarioKeys)
	o := outline{
		body:   withoutKeys(&known, outlineKeys...),
		params: r.readBindings(known.Get("params"), "params"),
		cases:  r.readCases(known.Get("cases")),
		matrix: r.readMatrix(known.Get("matrix")),
	}
	firstLines := o.firstDeclarationLines()
	o.declared = slices.Sorted(maps.Keys(firstLines))
	switch {
	case len(o.declared) > maxParams:
		r.errorf(root.Line, "the scenario has more than the limit of %d params", maxParams)
		return o, false
	case o.countRuns() > maxRuns:
		culprit := known.Get("matrix")
		if culprit == nil {
			culprit = known.Get("cases")
		}
		r.errorf(culprit.Line, "the cases and the matrix make more than the limit of %d runs", maxRuns)
		return o, false
	}
	o.warnings = r.checkParamsUsed(&known, o.declared, firstLines)
	return o, true
}

// isScenario checks the apiVersion of a document, and returns whether to go on reading it.
func (r *reader) isScenario(root *yamltree.Node) bool {
	version := root.Get("apiVersion")
	switch {
	case root.Kind != yamltree.Mapping:
		r.errorf(root.Line, `a scenario is a mapping that starts with "apiVersion: %s", not %s`, apiVersion, describeNode(root))
		return false
	case version == nil:
		r.errorf(root.Line, `apiVersion is missing; a scenario starts with "apiVersion: %s"`, apiVersion)
		// If it has no name either, it is some other kind of file. Reading on would only report
		// every one of its keys as unknown.
		return root.Get("name") != nil
	case literal.Normalize(version.Text) != apiVersion:
		r.errorf(version.Line, "%w", unknownNameError("apiVersion", version.Text, []string{apiVersion}))
		return false
	}
	return true
}

// withoutKeys returns a copy of the mapping n that lacks the given keys.
func withoutKeys(n *yamltree.Node, keys ...string) *yamltree.Node {
	rest := *n
	rest.Children = slices.DeleteFunc(slices.Clone(n.Children), func(child *yamltree.Node) bool {
		return slices.Contains(keys, child.Key)
	})
	return &rest
}

// readBindings reads a mapping from param names to values, as under params or a case's set.
func (r *reader) readBindings(n *yamltree.Node, path string) []binding {
	children, _ := r.children(n, yamltree.Mapping, path)
	var all []binding
	for _, child := range children {
		if r.isParamName(child, path) {
			all = append(all, r.readBinding(child.Key, child, path))
		}
	}
	return all
}

// isParamName returns whether the key of n can name a param, and reports an error if not.
func (r *reader) isParamName(n *yamltree.Node, path string) bool {
	if len(n.Key) > maxKey || !paramName.MatchString(n.Key) {
		r.errorf(n.Line, `%s: %s cannot name a param; use up to %d letters, digits, "_", "-" and "."`, path, literal.Quote(n.Key), maxKey)
		return false
	}
	return true
}

func (r *reader) readBinding(name string, n *yamltree.Node, path string) binding {
	if n.Kind != yamltree.Scalar {
		r.errorf(n.Line, "%s: needs a single value, not %s", join(path, name), n.Kind)
	}
	return binding{name: name, text: n.Text, line: n.Line, malformed: n.Kind != yamltree.Scalar}
}

// readCases reads the list under cases. A case without a name is called case-N. If there are
// no cases, it returns a single unnamed one that changes nothing.
func (r *reader) readCases(n *yamltree.Node) []scenarioCase {
	items, _ := r.children(n, yamltree.List, "cases")
	if len(items) == 0 {
		return []scenarioCase{{name: &yamltree.Node{}, body: &yamltree.Node{Kind: yamltree.Mapping}}}
	}
	valid := append([]string{"name", "set"}, caseFields...)
	cases := make([]scenarioCase, len(items))
	for i, item := range items {
		path := indexPath("cases", i)
		known := &yamltree.Node{Kind: yamltree.Mapping, Line: item.Line}
		known.Children, _ = r.knownMembers(item, path, valid)
		name := known.Get("name")
		if name != nil && (name.Kind != yamltree.Scalar || name.Text == "") {
			r.errorf(name.Line, "%s.name: needs some text, not %s", path, describeNode(name))
		}
		if name == nil || name.Text == "" {
			name = &yamltree.Node{Line: item.Line, Text: fmt.Sprintf("case-%d", i+1)}
		}
		cases[i] = scenarioCase{name: name, set: r.readBindings(known.Get("set"), path+".set"), body: withoutKeys(known, "name", "set")}
	}
	return cases
}

// readMatrix returns one axis for each param under matrix. An axis lists the values that the
// param takes, and is never empty.
func (r *reader) readMatrix(n *yamltree.Node) [][]binding {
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
			axes = append(axes, r.readAxis(child.Key, values))
		}
	}
	return axes
}

func (r *reader) readAxis(name string, values []*yamltree.Node) []binding {
	var axis []binding
	seen := map[string]bool{}
	for _, value := range values {
		if seen[value.Text] {
			r.errorf(value.Line, "matrix.%s: the value %s is repeated", name, literal.Quote(value.Text))
			continue
		}
		seen[value.Text] = true
		axis = append(axis, r.readBinding(name, value, "matrix"))
	}
	return axis
}

// firstDeclarationLines returns the first line on which each param gets a value.
func (o outline) firstDeclarationLines() map[string]int {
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

// checkParamsUsed refuses a param that no value refers to, which is nearly always a
// misspelling. If the scenario refers to no param at all, it cannot be one, and gets only a
// warning.
func (r *reader) checkParamsUsed(root *yamltree.Node, declared []string, lines map[string]int) (warnings []string) {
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

// collectReferences adds to used the name of every param that n or its descendants refer to.
func collectReferences(n *yamltree.Node, used map[string]bool) {
	for _, name := range references(n.Text) {
		used[name] = true
	}
	for _, child := range n.Children {
		collectReferences(child, used)
	}
}
