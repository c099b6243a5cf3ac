package filter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// JSON reads an object of fields and the values that they must have, such as {"label": "a"}. Operators start with
// + or $: "and" and "or" hold lists of such objects, and a value may be an object of "eq", "neq", "ne", "contains",
// "gt", "gte", "lt" and "lte". The keys in ignored are passed over.
func JSON(text string, fields Fields, ignored []string) (Test, error) {
	value, _ := jsonvalue.Decode(text)
	return jsonReader{fields: fields, ignored: ignored}.conditions(value)
}

type jsonReader struct {
	fields  Fields
	ignored []string
}

// conditions reads an object, all of whose members must hold.
func (r jsonReader) conditions(value any) (Test, error) {
	o, isObject := value.(jsonvalue.Object)
	if !isObject {
		return nil, errors.New("a filter must be a JSON object")
	}
	var tests []Test
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if slices.Contains(r.ignored, key) {
			continue
		}
		test, err := r.condition(key, o[key])
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return All(tests), nil
}

func (r jsonReader) condition(key string, value any) (Test, error) {
	switch operator := operatorOf(key); operator {
	case "":
		return r.field(key, value)
	case "and", "or":
		var tests []Test
		for _, item := range jsonvalue.Items(value) {
			test, err := r.conditions(item)
			if err != nil {
				return nil, err
			}
			tests = append(tests, test)
		}
		if operator == "or" {
			return Any(tests), nil
		}
		return All(tests), nil
	}
	return nil, unknownOperator(key)
}

// field reads what is asked of one field.
func (r jsonReader) field(field string, value any) (Test, error) {
	if err := r.fields.check(field); err != nil {
		return nil, err
	}
	comparisons, isObject := value.(jsonvalue.Object)
	if !isObject {
		comparisons = jsonvalue.Object{"+eq": value}
	}
	var tests []Test
	for _, key := range slices.Sorted(maps.Keys(comparisons)) {
		test, err := compare(field, key, comparisons[key])
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return All(tests), nil
}

func compare(field, key string, operand any) (Test, error) {
	want := jsonvalue.Text(operand)
	switch operand.(type) {
	case nil:
		want = "null"
	case []any, jsonvalue.Object:
		return nil, fmt.Errorf("comparing %q with %s is not modelled", field, want)
	}
	ordered := func(results ...int) Test {
		return func(o jsonvalue.Object) bool {
			got := jsonvalue.Get(o, field)
			return got != nil && slices.Contains(results, order(got, operand))
		}
	}
	switch operatorOf(key) {
	case "eq":
		return Equals(field, want), nil
	case "neq", "ne":
		return not(Equals(field, want)), nil
	case "contains":
		return Contains(field, want), nil
	case "gt":
		return ordered(1), nil
	case "gte":
		return ordered(0, 1), nil
	case "lt":
		return ordered(-1), nil
	case "lte":
		return ordered(-1, 0), nil
	}
	return nil, unknownOperator(key)
}

// order compares two values as numbers if both are, and otherwise as texts.
func order(a, b any) int {
	x, errX := json.Number(jsonvalue.Text(a)).Float64()
	y, errY := json.Number(jsonvalue.Text(b)).Float64()
	if errX == nil && errY == nil {
		return cmp.Compare(x, y)
	}
	return strings.Compare(jsonvalue.Text(a), jsonvalue.Text(b))
}

// operatorOf returns a key without its + or $, or "" if it is a field.
func operatorOf(key string) string {
	if len(key) > 1 && (key[0] == '+' || key[0] == '$') {
		return key[1:]
	}
	return ""
}

func unknownOperator(key string) error { return fmt.Errorf("the operator %q is not modelled", key) }
