package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/scenarios/internal/yamltree"
)

// A reader holds what all the steps of reading one file share.
type reader struct {
	file string
	errs *errorList
	work int
}

func (r *reader) errorf(line int, format string, args ...any) {
	r.errs.add(fmt.Errorf("%s:%d: %w", r.file, line, fmt.Errorf(format, args...)))
}

const (
	// textUnit is how many bytes of text count as one value.
	textUnit = 64
	// suggestionCost is what the search for a nearest name counts as.
	suggestionCost = 16
)

// spend counts values towards maxWork.
func (r *reader) spend(line, values int) {
	if r.work <= maxWork {
		if r.work += values; r.work > maxWork {
			r.errorf(line, "the runs of this file hold more than the limit of %d values in all", maxWork)
		}
	}
}

func (r *reader) stopped() bool { return r.work > maxWork || r.errs.full }

// children returns those of a list or a mapping. A key with nothing under it, as
// when its lines are commented out, is an empty one.
func (r *reader) children(n *yamltree.Node, kind yamltree.Kind, path string) (children []*yamltree.Node, ok bool) {
	switch {
	case n == nil || n.Kind == yamltree.Null:
		return nil, true
	case n.Kind != kind:
		r.errorf(n.Line, "%s: needs %s, not %s", path, kind, describe(n))
		return nil, false
	}
	return n.Children, true
}

func describe(n *yamltree.Node) string {
	if n.Kind == yamltree.Scalar {
		return literal.Quote(n.Text)
	}
	return n.Kind.String()
}

// members returns the children of a mapping that have one of the valid keys, with
// the key spelt as it is there. It reports the others, and ok is then false.
func (r *reader) members(n *yamltree.Node, path string, valid []string) (members []*yamltree.Node, ok bool) {
	children, ok := r.children(n, yamltree.Mapping, path)
	for _, child := range children {
		if r.stopped() {
			return members, false
		}
		i := slices.IndexFunc(valid, func(name string) bool { return strings.EqualFold(name, child.Key) })
		if i < 0 {
			r.errorf(child.Line, "%w", unknownField(child.Key, path, valid))
			r.spend(child.Line, suggestionCost)
			ok = false
			continue
		}
		if j := slices.IndexFunc(members, func(m *yamltree.Node) bool { return m.Key == valid[i] }); j >= 0 {
			r.repeated(child, members[j].Line)
			ok = false
			continue
		}
		member := *child
		member.Key = valid[i]
		members = append(members, &member)
	}
	return members, ok
}

func (r *reader) repeated(n *yamltree.Node, first int) {
	r.errorf(n.Line, "the key %s is repeated; it is already given on line %d", literal.Quote(n.Key), first)
}

func unknownField(key, path string, valid []string) error {
	var err error
	name, _, unspaced := strings.Cut(key, ":")
	homes := homesOf(key)
	switch topLevel := slices.Contains(scenarioKeys, key); {
	case unspaced && slices.Contains(valid, name):
		err = fmt.Errorf("%s needs a space after its colon", literal.Quote(key))
	case strings.HasPrefix(path, "faults") || !topLevel && len(homes) == 0:
		err = unknown("field", key, valid)
	// The rest are real fields in the wrong place, most often by a slip of indentation.
	case topLevel:
		err = fmt.Errorf("unknown field %q; it belongs at the top level of the scenario", key)
	default:
		err = fmt.Errorf("unknown field %q; did you mean %s?", key, strings.Join(homes, " or "))
	}
	if path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// homesOf returns the quoted paths at which a section has a field of this name.
func homesOf(name string) []string {
	var homes []string
	for _, section := range specFields {
		if f, found := section.fields.find(name); found && section.name != "faults" {
			homes = append(homes, literal.Quote(join(section.name, f.name)))
		}
	}
	return homes
}
