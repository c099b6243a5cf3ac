// Package filter reads the languages in which requests select from a list. Whatever it does not
// understand is an error that names it, since a filter that is ignored can make a run pass wrongly.
package filter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// A Test reports whether a filter selects a resource, as that is shown.
type Test func(jsonvalue.Object) bool

// All returns the test that every one of tests passes.
func All(tests []Test) Test {
	return func(o jsonvalue.Object) bool { return !slices.ContainsFunc(tests, func(t Test) bool { return !t(o) }) }
}

// Any returns the test that at least one of tests passes.
func Any(tests []Test) Test {
	return func(o jsonvalue.Object) bool { return slices.ContainsFunc(tests, func(t Test) bool { return t(o) }) }
}

func not(test Test) Test { return func(o jsonvalue.Object) bool { return !test(o) } }

// Equals selects by the text of a field. A field that holds an array need only have such an item.
func Equals(field, want string) Test {
	return func(o jsonvalue.Object) bool {
		value := jsonvalue.Get(o, field)
		_, isString := value.(string)
		return (!isString && jsonvalue.Encode(value) == want) || hasItem(value, func(text string) bool { return text == want })
	}
}

// Contains selects by a part of a field's text, in any letter case.
func Contains(field, want string) Test {
	want = strings.ToLower(want)
	return func(o jsonvalue.Object) bool {
		return hasItem(jsonvalue.Get(o, field), func(text string) bool { return strings.Contains(strings.ToLower(text), want) })
	}
}

// HasPrefix selects by the start of a field's text.
func HasPrefix(field, want string) Test {
	return func(o jsonvalue.Object) bool {
		return hasItem(jsonvalue.Get(o, field), func(text string) bool { return strings.HasPrefix(text, want) })
	}
}

func hasItem(value any, matches func(text string) bool) bool {
	return slices.ContainsFunc(jsonvalue.Items(value), func(item any) bool { return matches(jsonvalue.Text(item)) })
}

// Fields lists the fields that a filter may name. One that ends in * stands for all that start in the same way.
type Fields []string

func (fields Fields) check(name string) error {
	for _, field := range fields {
		if prefix, isPattern := strings.CutSuffix(field, "*"); field == name || (isPattern && strings.HasPrefix(name, prefix)) {
			return nil
		}
	}
	return fmt.Errorf("the field %q is not among the selector's fields", name)
}
