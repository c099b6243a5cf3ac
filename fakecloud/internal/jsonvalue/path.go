package jsonvalue

import (
	"maps"
	"slices"
	"strings"
)

// A path names a member of nested objects, as in "properties.size". Where an object has a key that is
// the whole of what is left of the path, dots and all, the path means that key.

// Get returns the value at a path, or nil.
func Get(o Object, path string) any {
	if value, found := o[path]; found {
		return value
	}
	key, rest, nested := strings.Cut(path, ".")
	if inner, isObject := o[key].(Object); nested && isObject {
		return Get(inner, rest)
	}
	return nil
}

// Part is Get for a value of any type. The empty path gives the whole value.
func Part(value any, path string) any {
	if path == "" {
		return value
	}
	o, _ := value.(Object)
	return Get(o, path)
}

// Set puts a value at a path, and makes the objects that lead to it.
func Set(o Object, path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if _, found := o[path]; found || !nested {
		o[path] = value
		return
	}
	inner, isObject := o[key].(Object)
	if !isObject {
		inner = Object{}
		o[key] = inner
	}
	Set(inner, rest, value)
}

// Delete removes the value at a path, if there is one.
func Delete(o Object, path string) {
	key, rest, nested := strings.Cut(path, ".")
	if inner, isObject := o[key].(Object); nested && isObject {
		Delete(inner, rest)
	}
	delete(o, path)
}

// SetOrDelete is Set, or Delete for null.
func SetOrDelete(o Object, path string, value any) {
	if value == nil {
		Delete(o, path)
	} else {
		Set(o, path, value)
	}
}

// Paths returns the sorted paths of all values in an object, other than nulls and objects.
func Paths(o Object) []string {
	var paths []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		inner, isObject := o[key].(Object)
		for _, path := range Paths(inner) {
			paths = append(paths, key+"."+path)
		}
		if !isObject && o[key] != nil {
			paths = append(paths, key)
		}
	}
	return paths
}
