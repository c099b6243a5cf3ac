package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// A reader holds the state that all the steps of reading one file share: the errors so far,
// and a count of the work done, which keeps a small file from expanding without bound.
type reader struct {
	file string
	errs *errorList
	// work counts the values that were read so far, over all runs. It is limited to maxWork.
	work int
}

// errorf records an error at a line of the file.
func (r *reader) errorf(line int, format string, args ...any) {
	r.errs.add(fmt.Errorf("%s:%d: %w", r.file, line, fmt.Errorf(format, args...)))
}

const (
	// bytesPerValue is how many bytes of text count as one value towards maxWork.
	bytesPerValue = 64
	// suggestionCost is how many values one search for a nearest name counts as.
	suggestionCost = 16
)

// countWork counts values towards maxWork, and reports an error at line when they first exceed
// it.
func (r *reader) countWork(line, values int) {
	if r.work > maxWork {
		return
	}
	r.work += values
	if r.work > maxWork {
		r.errorf(line, "the runs of this file hold more than the limit of %d values in all", maxWork)
	}
}

// stopped reports whether reading should end early, because of too much work or too many
// errors.
func (r *reader) stopped() bool { return r.work > maxWork || r.errs.full }

// children returns the children of n, which should be a list or a mapping as kind says. If it
// is something else, children reports an error and ok is false. A missing key, or one with
// nothing under it, as when its lines are commented out, counts as empty.
func (r *reader) children(n *yamltree.Node, kind yamltree.Kind, path string) (children []*yamltree.Node, ok bool) {
	switch {
	case n == nil || n.Kind == yamltree.Null:
		return nil, true
	case n.Kind != kind:
		r.errorf(n.Line, "%s: needs %s, not %s", path, kind, describeNode(n))
		return nil, false
	}
	return n.Children, true
}

// describeNode names n for an error message: a single value by its text, anything else by its
// kind.
func describeNode(n *yamltree.Node) string {
	if n.Kind == yamltree.Scalar {
		return literal.Quote(n.Text)
	}
	return n.Kind.String()
}

// knownMembers returns the children of a mapping whose key is in valid, in any letter case,
// with the key spelt as in valid. It reports unknown and repeated keys, and ok is then false.
func (r *reader) knownMembers(n *yamltree.Node, path string, valid []string) (members []*yamltree.Node, ok bool) {
	children, ok := r.children(n, yamltree.Mapping, path)
	for _, child := range children {
		if r.stopped() {
			return members, false
		}
		i := slices.IndexFunc(valid, func(name string) bool { return strings.EqualFold(name, child.Key) })
		if i < 0 {
			r.errorf(child.Line, "%w", unknownFieldError(child.Key, path, valid))
			r.countWork(child.Line, suggestionCost)
			ok = false
			continue
		}
		if j := slices.IndexFunc(members, func(m *yamltree.Node) bool { return m.Key == valid[i] }); j >= 0 {
			r.reportRepeatedKey(child, members[j].Line)
			ok = false
			continue
		}
		member := *child
		member.Key = valid[i]
		members = append(members, &member)
	}
	return members, ok
}

func (r *reader) reportRepeatedKey(n *yamltree.Node, first int) {
	r.errorf(n.Line, "the key %s is repeated; it is already given on line %d", literal.Quote(n.Key), first)
}

// unknownFieldError explains why key is not allowed at path, with the most likely remedy.
func unknownFieldError(key, path string, valid []string) error {
	var err error
	name, _, hasColon := strings.Cut(key, ":")
	otherPaths := pathsOfField(key)
	topLevel := slices.Contains(scenarioKeys, key)
	isFieldElsewhere := topLevel || len(otherPaths) > 0
	switch {
	case hasColon && slices.Contains(valid, name):
		err = fmt.Errorf("%s needs a space after its colon", literal.Quote(key))
	case strings.HasPrefix(path, "faults") || !isFieldElsewhere:
		err = unknownNameError("field", key, valid)
	// The rest are real fields in the wrong place, most often by a slip of indentation.
	case topLevel:
		err = fmt.Errorf("unknown field %q; it belongs at the top level of the scenario", key)
	default:
		err = fmt.Errorf("unknown field %q; did you mean %s?", key, strings.Join(otherPaths, " or "))
	}
	if path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// pathsOfField returns the quoted paths, such as "cloud.latency", at which a top-level section
// other than faults has a field of this name.
func pathsOfField(name string) []string {
	var otherPaths []string
	for _, section := range specFields {
		if f, found := section.fields.find(name); found && section.name != "faults" {
			otherPaths = append(otherPaths, literal.Quote(join(section.name, f.name)))
		}
	}
	return otherPaths
}
