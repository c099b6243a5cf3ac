package scenarios

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/scenarios/internal/yamltree"
)

// axes returns the axes of the matrix that none of the bindings pins.
func (o outline) axes(pins []binding) [][]binding {
	pinned := map[string]bool{}
	for _, b := range pins {
		pinned[b.name] = true
	}
	return slices.DeleteFunc(slices.Clone(o.matrix), func(axis []binding) bool { return pinned[axis[0].name] })
}

// countRuns stops counting just above maxRuns.
func (o outline) countRuns() int {
	total := 0
	for _, c := range o.cases {
		if total += countPoints(o.axes(c.set)); total > maxRuns {
			break
		}
	}
	return total
}

func countPoints(axes [][]binding) int {
	count := 1
	for _, axis := range axes {
		count = min(count*len(axis), maxRuns+1)
	}
	return count
}

// points returns every combination of one value from each axis. The last axis varies fastest.
func points(axes [][]binding) [][]binding {
	all := [][]binding{nil}
	for _, axis := range axes {
		var longer [][]binding
		for _, point := range all {
			if len(axis) > 1 {
				point = slices.Clip(point)
			}
			for _, value := range axis {
				longer = append(longer, append(point, value))
			}
		}
		all = longer
	}
	return all
}

// runs makes the Spec of every case at every point of the matrix.
func (r *reader) runs(o outline, set []binding) []Spec {
	var swept []string
	for _, axis := range o.matrix {
		swept = append(swept, axis[0].name)
	}
	r.reserve(o, set)
	var specs []Spec
	named := map[string]int{}
	for i, c := range o.cases {
		if r.stopped() {
			return nil
		}
		body := overlay(o.body, c.body)
		for _, point := range points(o.axes(slices.Concat(c.set, set))) {
			if r.stopped() {
				return nil
			}
			params := newScope(o.declared, o.params, point, c.set, set)
			params.caseName = c.name.Text
			spec := r.decode(body, params)
			name, err := params.expand(c.name.Text)
			if err != nil {
				r.errorf(c.name.Line, "cases[%d].name: %w", i, err)
			} else if other, taken := named[name]; taken && other != i {
				r.errorf(c.name.Line, "the case name %s is already used on line %d", literal.Quote(name), o.cases[other].name.Line)
			}
			r.spend(c.name.Line, textWeight(c.name.Text)+len(name)/textUnit)
			named[name] = i
			spec.Case, spec.Swept = name, slices.Clone(swept)
			specs = append(specs, spec)
		}
	}
	return specs
}

// reserve counts the values of every run before any is made, so that too many are refused at once.
func (r *reader) reserve(o outline, set []binding) {
	for _, c := range o.cases {
		if !r.stopped() {
			r.spend(o.body.Line, weight(overlay(o.body, c.body))*countPoints(o.axes(slices.Concat(c.set, set))))
		}
	}
}

func weight(n *yamltree.Node) int {
	total := textWeight(n.Text)
	for _, child := range n.Children {
		total += weight(child)
	}
	return total
}

func textWeight(text string) int { return 1 + len(text)/textUnit + strings.Count(text, "${") }

// overlay lays top over base: mappings key by key, and anything else as a whole.
func overlay(base, top *yamltree.Node) *yamltree.Node {
	switch {
	case base.Kind == yamltree.Mapping && top.Kind == yamltree.Null:
		return base
	case base.Kind != yamltree.Mapping || top.Kind != yamltree.Mapping:
		return top
	}
	merged := *base
	merged.Children = slices.Clone(base.Children)
	positions := map[string]int{}
	for i, child := range base.Children {
		positions[overlayKey(base, child)] = i
	}
	for _, child := range top.Children {
		key := overlayKey(base, child)
		if i, found := positions[key]; found {
			merged.Children[i] = overlay(base.Children[i], child)
			// A second spelling of the key must survive, to be reported as repeated.
			delete(positions, key)
		} else {
			merged.Children = append(merged.Children, child)
		}
	}
	return &merged
}

// overlayKey ignores letter case, except in the names that belong to the target.
func overlayKey(parent, child *yamltree.Node) string {
	if strings.EqualFold(parent.Key, "options") {
		return child.Key
	}
	prefix, invariant, _ := strings.Cut(child.Key, "/")
	return strings.ToLower(prefix) + "/" + invariant
}
