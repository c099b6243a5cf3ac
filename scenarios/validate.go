package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// Validate checks a Spec against the rules of a scenario file, and reports every one that it
// breaks.
func (s Spec) Validate() error {
	var errs errorList
	validator{spec: s, errs: &errs}.run()
	return errs.err()
}

// A validator checks one Spec and adds what is wrong to errs.
type validator struct {
	spec Spec
	errs *errorList
	// written holds the paths that a file gave, which tells "definite: false" apart from a
	// field that was left out. It is nil for a Spec written in Go.
	written map[string]location
	// failed holds the paths that could not be read, and those that contain them. A
	// rule that would only repeat that error is not applied.
	failed map[string]bool
}

func (v validator) run() {
	if v.spec.Name == "" {
		v.report("name", errors.New("every scenario needs one"))
	}
	for i, target := range v.spec.Targets {
		if target == "" {
			v.report(indexPath("targets", i), errors.New("a target's name cannot be empty"))
		}
	}
	v.checkFields(specFields, reflect.ValueOf(v.spec), "")
	v.checkBucket("cloud.throttle.reads", v.spec.Cloud.Throttle.Reads)
	v.checkBucket("cloud.throttle.writes", v.spec.Cloud.Throttle.Writes)
}

// report records err about the value at path, unless err is nil or the value could not be
// read.
func (v validator) report(path string, err error) {
	if err != nil && !v.failed[path] {
		v.errs.add(v.spec.Errorf(path, "%s: %w", path, err))
	}
}

// checkFields checks the fields fs of the struct parent, and those nested in them.
func (v validator) checkFields(fs fields, parent reflect.Value, path string) {
	for _, f := range fs {
		value := parent.Field(f.index)
		fieldPath := join(path, f.name)
		switch {
		case f.name == "faults":
			for i, fault := range v.spec.Faults {
				v.checkFault(fault, indexPath(fieldPath, i))
			}
		case f.value == nil:
			v.checkFields(f.fields, value, fieldPath)
		case f.shape == reflect.Slice:
			for i := range value.Len() {
				v.report(indexPath(fieldPath, i), f.value.check(value.Index(i)))
			}
		case f.shape == reflect.Map:
			v.checkEntries(f, value, fieldPath)
		case fieldPath == "workload.deleteBy" && value.IsZero():
			// A Workload that is written in Go need not name it.
		case f.shape != reflect.Pointer || !value.IsNil():
			v.report(fieldPath, f.value.check(reflect.Indirect(value)))
		}
	}
}

// checkEntries checks the keys and values of a map. Each key must be in its canonical form.
func (v validator) checkEntries(f field, entries reflect.Value, path string) {
	for _, key := range sortedKeys(entries) {
		name, err := f.entryName(key.String())
		switch {
		case err != nil:
			v.report(path, err)
		case name != key.String():
			v.report(path, fmt.Errorf("write %q as %q", key.String(), name))
		default:
			v.report(join(path, name), f.value.check(entries.MapIndex(key)))
		}
	}
}

// entryName returns the canonical form of a key under expect or options.
func (f field) entryName(key string) (string, error) {
	switch {
	case key == "" || len(key) > maxKey || !utf8.ValidString(key):
		return "", fmt.Errorf("the name %s is not 1 to %d bytes of text", literal.Quote(key), maxKey)
	case f.name == "expect":
		return findingName(key)
	}
	return key, nil
}

func (v validator) checkBucket(path string, b Bucket) {
	if (b.Burst == 0) != (b.Rate == 0) {
		v.report(path, errors.New("a bucket needs both burst and rate, above 0"))
	}
}

// indexPath returns the path of a list's item, such as "faults[2]".
func indexPath(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}
