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

// Validate holds a Spec to the rules of a scenario file, and reports all that it breaks.
func (s Spec) Validate() error {
	var errs errorList
	validator{spec: s, errs: &errs}.run()
	return errs.err()
}

type validator struct {
	spec Spec
	errs *errorList
	// written holds the paths that a file gave, which tells "definite: false" from silence.
	written map[string]place
	// failed holds the paths that could not be read, and those around them. A
	// rule that would only repeat that error is not applied.
	failed map[string]bool
}

func (v validator) run() {
	if v.spec.Name == "" {
		v.report("name", errors.New("every scenario needs one"))
	}
	for i, target := range v.spec.Targets {
		if target == "" {
			v.report(indexed("targets", i), errors.New("a target's name cannot be empty"))
		}
	}
	v.fields(specFields, reflect.ValueOf(v.spec), "")
	v.bucket("cloud.throttle.reads", v.spec.Cloud.Throttle.Reads)
	v.bucket("cloud.throttle.writes", v.spec.Cloud.Throttle.Writes)
}

func (v validator) report(path string, err error) {
	if err != nil && !v.failed[path] {
		v.errs.add(v.spec.Errorf(path, "%s: %w", path, err))
	}
}

func (v validator) fields(fs fields, parent reflect.Value, path string) {
	for _, f := range fs {
		value, at := parent.Field(f.index), join(path, f.name)
		switch {
		case f.name == "faults":
			for i, fault := range v.spec.Faults {
				v.fault(fault, indexed(at, i))
			}
		case f.value == nil:
			v.fields(f.fields, value, at)
		case f.shape == reflect.Slice:
			for i := range value.Len() {
				v.report(indexed(at, i), f.value.check(value.Index(i)))
			}
		case f.shape == reflect.Map:
			v.entries(f, value, at)
		case f.shape != reflect.Pointer || !value.IsNil():
			v.report(at, f.value.check(reflect.Indirect(value)))
		}
	}
}

func (v validator) entries(f field, entries reflect.Value, path string) {
	for _, key := range sortedKeys(entries) {
		switch name, err := f.entryName(key.String()); {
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

func (v validator) bucket(path string, b Bucket) {
	if (b.Burst == 0) != (b.Rate == 0) {
		v.report(path, errors.New("a bucket needs both burst and rate, above 0"))
	}
}

func indexed(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}
