package scenarios

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// freeAxes returns the axes of the matrix that still vary, because no override fixes their
// param.
func (o outline) freeAxes(overrides []binding) [][]binding {
	overridden := map[string]bool{}
	for _, b := range overrides {
		overridden[b.name] = true
	}
	return slices.DeleteFunc(slices.Clone(o.matrix), func(axis []binding) bool { return overridden[axis[0].name] })
}

// countRuns returns how many runs the scenario has. It stops counting once that is above
// maxRuns.
func (o outline) countRuns() int {
	total := 0
	for _, c := range o.cases {
		total += countPoints(o.freeAxes(c.set))
		if total > maxRuns {
			break
		}
	}
	return total
}

// countPoints returns how many combinations the axes have, or maxRuns+1 if that is less.
func countPoints(axes [][]binding) int {
	count := 1
	for _, axis := range axes {
		count = min(count*len(axis), maxRuns+1)
	}
	return count
}

// matrixPoints returns every combination of one value from each axis. The last axis varies
// fastest.
func matrixPoints(axes [][]binding) [][]binding {
	all := [][]binding{nil}
	for _, axis := range axes {
		var longer [][]binding
		for _, point := range all {
			if len(axis) > 1 {
				// Without spare capacity, each append below copies the point instead of sharing it.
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

// makeSpecs makes the Spec of every case at every point of the matrix. set holds the values of
// params from outside the file, which override all others.
func (r *reader) makeSpecs(o outline, set []binding) []Spec {
	var swept []string
	for _, axis := range o.matrix {
		swept = append(swept, axis[0].name)
	}
	r.countWorkOfRuns(o, set)
	var specs []Spec
	caseIndexByName := map[string]int{}
	for i, c := range o.cases {
		if r.stopped() {
			return nil
		}
		body := overlay(o.body, c.body)
		for _, point := range matrixPoints(o.freeAxes(slices.Concat(c.set, set))) {
			if r.stopped() {
				return nil
			}
			params := newScope(o.declared, o.params, point, c.set, set)
			params.caseName = c.name.Text
			spec := r.decode(body, params)
			name, err := params.expand(c.name.Text)
			if err != nil {
				r.errorf(c.name.Line, "cases[%d].name: %w", i, err)
			} else if other, taken := caseIndexByName[name]; taken && other != i {
				r.errorf(c.name.Line, "the case name %s is already used on line %d", literal.Quote(name), o.cases[other].name.Line)
			}
			r.countWork(c.name.Line, countTextValues(c.name.Text)+len(name)/bytesPerValue)
			caseIndexByName[name] = i
			spec.Case = name
			spec.Swept = slices.Clone(swept)
			specs = append(specs, spec)
		}
	}
	return specs
}

// countWorkOfRuns counts the values of every run before any is made, so that too many are
// refused at once.
func (r *reader) countWorkOfRuns(o outline, set []binding) {
	for _, c := range o.cases {
		if !r.stopped() {
			runs := countPoints(o.freeAxes(slices.Concat(c.set, set)))
			r.countWork(o.body.Line, runs*countValues(overlay(o.body, c.body)))
		}
	}
}

// countValues returns how much n and its descendants count towards maxWork.
func countValues(n *yamltree.Node) int {
	total := countTextValues(n.Text)
	for _, child := range n.Children {
		total += countValues(child)
	}
	return total
}

// countTextValues returns how much one text counts towards maxWork. Its length and each param
// reference in it add to the count.
func countTextValues(text string) int { return 1 + len(text)/bytesPerValue + strings.Count(text, "${") }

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

// overlayKey returns the key by which overlay matches the children of two mappings. It ignores
// letter case, except in the names that the target chooses: those of options and invariants.
func overlayKey(parent, child *yamltree.Node) string {
	if strings.EqualFold(parent.Key, "options") {
		return child.Key
	}
	prefix, invariant, _ := strings.Cut(child.Key, "/")
	return strings.ToLower(prefix) + "/" + invariant
}
