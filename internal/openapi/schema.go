package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// alternative is the title that the extractor gives each branch of a oneOf or an anyOf.
const alternative = "alternative"

// A schema is an OpenAPI schema with all of its parts merged. A nil one has no type and no properties.
type schema struct {
	openapi3.Schema
	// kind is its type, such as "object", or "" if it has none.
	kind     string
	required map[string]bool
	all      schemas
}

// schemas holds each schema that has been flattened so far.
type schemas map[*openapi3.Schema]*schema

func (all schemas) flatten(ref *openapi3.SchemaRef) *schema {
	if ref == nil || ref.Value == nil {
		return nil
	}
	if all[ref.Value] == nil {
		s := &schema{required: map[string]bool{}, all: all}
		s.Properties = openapi3.Schemas{}
		s.merge(ref.Value, true, map[*openapi3.Schema]bool{})
		if len(s.Properties) > 0 {
			s.kind = cmp.Or(s.kind, "object")
		}
		all[ref.Value] = s
	}
	return all[ref.Value]
}

// merge adds a part and its own parts. What is said first counts. Only a part that always applies can require anything.
func (s *schema) merge(part *openapi3.Schema, always bool, seen map[*openapi3.Schema]bool) {
	if part == nil || seen[part] {
		return
	}
	seen[part] = true
	always = always && part.Title != alternative
	for _, kind := range part.Type.Slice() {
		if kind == "null" {
			s.Nullable = true
		} else {
			s.kind = cmp.Or(s.kind, kind)
		}
	}
	for name, property := range part.Properties {
		s.Properties[name] = cmp.Or(s.Properties[name], property)
	}
	for _, name := range part.Required {
		s.required[name] = s.required[name] || always
	}
	s.Format, s.Description = cmp.Or(s.Format, part.Format), cmp.Or(s.Description, part.Description)
	s.Items, s.Max = cmp.Or(s.Items, part.Items), cmp.Or(s.Max, part.Max)
	s.Default, s.Example = cmp.Or(s.Default, part.Default), cmp.Or(s.Example, part.Example)
	s.ReadOnly, s.WriteOnly, s.Nullable = s.ReadOnly || part.ReadOnly, s.WriteOnly || part.WriteOnly, s.Nullable || part.Nullable
	s.Enum = append(s.Enum, part.Enum...)
	for _, inner := range part.AllOf {
		s.merge(inner.Value, always, seen)
	}
}

// names returns the sorted names of the properties.
func (s *schema) names() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.Properties))
}

// property returns the schema at a path of properties, such as "properties.state", or nil.
func (s *schema) property(path string) *schema {
	if s == nil {
		return nil
	}
	if ref := s.Properties[path]; ref != nil {
		return s.all.flatten(ref)
	}
	if name, rest, nested := strings.Cut(path, "."); nested {
		return s.all.flatten(s.Properties[name]).property(rest)
	}
	return nil
}

// item returns the schema of an array's items, or nil.
func (s *schema) item() *schema {
	if s == nil {
		return nil
	}
	return s.all.flatten(s.Items)
}

func (s *schema) is(kinds ...string) bool { return s != nil && slices.Contains(kinds, s.kind) }

func (s *schema) isScalar() bool { return s.is("string", "integer", "number", "boolean") }

// find returns the first property that has one of these names, in any spelling, or "".
func (s *schema) find(plainNames ...string) string {
	return firstNamed(s.names(), func(name string) string { return name }, plainNames)
}

// resembles reports whether two objects have much the same properties.
func (s *schema) resembles(other *schema) bool {
	if s == nil || other == nil || len(s.Properties) == 0 {
		return false
	}
	shared := 0
	for name := range s.Properties {
		if other.Properties[name] != nil {
			shared++
		}
	}
	return 4*shared >= 3*max(len(s.Properties), len(other.Properties))
}

// word returns the first value of the enum that is one of these, in any spelling, or "".
func (s *schema) word(plainWords ...string) string {
	textOf := func(value any) string { text, _ := value.(string); return text }
	return textOf(firstNamed(s.Enum, textOf, plainWords))
}

// firstNamed returns the item that has the earliest of some plain names, in any spelling, or the zero value.
func firstNamed[T any](items []T, nameOf func(T) string, plainNames []string) T {
	for _, want := range plainNames {
		if i := slices.IndexFunc(items, func(item T) bool { return plain(nameOf(item)) == want }); i >= 0 {
			return items[i]
		}
	}
	var none T
	return none
}

// plain returns a name in lower case, with nothing but its letters and digits.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9') {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// isAnyOf reports whether a name is one of some plain words.
func isAnyOf(name string, plainWords ...string) bool { return slices.Contains(plainWords, plain(name)) }

// templateOf returns a template of an object's shape. leaf gives that of each property which is a plain value, or
// nil to leave it out. An array of objects gets one item. The result is nil if nothing is left.
func templateOf(s *schema, depth int, leaf func(name string, property *schema) any) object {
	const deepest = 3
	t := object{}
	for _, name := range s.names() {
		switch p := s.property(name); {
		case !p.is("object", "array"):
			if value := leaf(name, p); value != nil {
				t[name] = value
			}
		case depth >= deepest:
		case p.is("object"):
			if inner := templateOf(p, depth+1, leaf); inner != nil {
				t[name] = inner
			}
		default:
			if inner := templateOf(p.item(), depth+1, leaf); inner != nil {
				t[name] = []any{inner}
			}
		}
	}
	if len(t) == 0 {
		return nil
	}
	return t
}
