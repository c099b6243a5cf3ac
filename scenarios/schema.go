package scenarios

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/soaksim/soaksim/result"
)

// A schema is the part of JSON Schema that the format needs.
type schema struct {
	Dialect              string            `json:"$schema,omitempty"`
	Title                string            `json:"title,omitempty"`
	Description          string            `json:"description,omitempty"`
	Type                 string            `json:"type,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Pattern              string            `json:"pattern,omitempty"`
	Minimum              *int64            `json:"minimum,omitempty"`
	Maximum              *int64            `json:"maximum,omitempty"`
	AnyOf                []schema          `json:"anyOf,omitempty"`
	Items                *schema           `json:"items,omitempty"`
	Required             []string          `json:"required,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	PatternProperties    map[string]schema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
}

// Schema returns a JSON Schema of scenario files, for editors. It knows each field
// in its usual letter case, but not the rules that tie one field to another.
func Schema() []byte {
	root := objectSchema(specFields)
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	root.Title = "soaksim scenario"
	root.Required = []string{"apiVersion", "name"}
	root.PatternProperties = map[string]schema{"^x-": {Description: "Ignored: a place for YAML anchors."}}

	value := scalarSchema(textValue{})
	values := schema{AnyOf: append(textValue{}.schemas(), schema{Type: "array", Items: &value})}
	caseSchema := objectSchema(nil)
	for _, name := range caseFields {
		caseSchema.Properties[name] = root.Properties[name]
	}
	caseSchema.Properties["name"] = value.withDescription("The case's name in reports.")
	caseSchema.Properties["set"] = mapSchema(value).withDescription("The values of params in this case.")

	root.Properties["$schema"] = schema{Type: "string", Description: "Where an editor finds this schema."}
	root.Properties["apiVersion"] = schema{Enum: []string{apiVersion}, Description: "The version of the format."}
	root.Properties["params"] = mapSchema(value).withDescription("Named values, written ${name} elsewhere. --set overrides them.")
	root.Properties["matrix"] = mapSchema(values).withDescription("Values of params. Each case runs with every combination.")
	root.Properties["cases"] = schema{Type: "array", Items: &caseSchema, Description: "Variations, each a run of its own."}

	// A schema holds nothing that JSON cannot.
	data, _ := json.MarshalIndent(root, "", "  ")
	return append(data, '\n')
}

func (s schema) withDescription(description string) schema {
	s.Description = description
	return s
}

// objectSchema describes a mapping that allows the given fields and no others.
func objectSchema(fs fields) schema {
	s := schema{Type: "object", Properties: map[string]schema{}, AdditionalProperties: new(false)}
	for _, f := range fs {
		s.Properties[f.name] = fieldSchema(f).withDescription(f.doc)
	}
	return s
}

// mapSchema describes a mapping with any keys, whose values all have one schema.
func mapSchema(value schema) schema {
	return schema{Type: "object", PatternProperties: map[string]schema{".": value}}
}

func fieldSchema(f field) schema {
	switch {
	case f.name == "faults":
		fault := objectSchema(f.fields)
		fault.Required = []string{"kind"}
		return schema{Type: "array", Items: &fault}
	case f.name == "cloud":
		s := objectSchema(f.fields)
		s.Properties["profile"] = scalarSchema(keywordValue(profileNames())).withDescription("A real cloud to start from. The other fields override it.")
		return s
	case f.name == "expect":
		s := objectSchema(nil)
		for _, finding := range result.Findings() {
			s.Properties[string(finding)] = scalarSchema(f.value).withDescription("none, some, all, any, or a range of rates such as 3%..7%.")
		}
		s.PatternProperties = map[string]schema{"^" + invariantPrefix + ".": scalarSchema(f.value)}
		return s
	case f.value == nil:
		return objectSchema(f.fields)
	case f.shape == reflect.Map:
		return mapSchema(scalarSchema(f.value))
	case f.shape == reflect.Slice:
		return schema{AnyOf: append(f.value.schemas(), schema{Type: "array", Items: new(scalarSchema(f.value))})}
	}
	return scalarSchema(f.value)
}

// scalarSchema describes a single value, or a text that refers to a param in its place.
func scalarSchema(value scalar) schema {
	return schema{AnyOf: append(value.schemas(), schema{Type: "string", Pattern: `\$\{[^}]+\}`})}
}

const (
	numberPattern   = `(\d[\d_]*(\.\d*)?|\.\d+)([eE][-+]?\d+)?`
	durationPattern = `[-+]?(0|((\d+(\.\d+)?|\.\d+) ?[a-zA-Zµμ]+ ?)+)`
)

// textMatching describes a string that, as a whole, matches one of the patterns.
func textMatching(alternatives ...string) schema {
	return schema{Type: "string", Pattern: "^(" + strings.Join(alternatives, "|") + ")$"}
}

func numberBetween(kind string, low, high int64) schema {
	return schema{Type: kind, Minimum: &low, Maximum: &high}
}

func (textValue) schemas() []schema {
	return []schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}
}

func (k keywordValue) schemas() []schema { return []schema{{Enum: k}} }

func (boolValue) schemas() []schema {
	return []schema{{Type: "boolean"}, textMatching("true", "false", "yes", "no", "on", "off")}
}

func (i intValue) schemas() []schema {
	return []schema{numberBetween("integer", i.min, i.max), textMatching(numberPattern)}
}

func (probabilityValue) schemas() []schema {
	return []schema{numberBetween("number", 0, 1), textMatching(numberPattern + " ?%?")}
}

func (rateValue) schemas() []schema {
	return []schema{numberBetween("number", 0, maxCount), textMatching(numberPattern)}
}

func (d durationValue) schemas() []schema { return durationSchemas(durationPattern, d.never) }

func (rv rangeValue) schemas() []schema {
	return durationSchemas(durationPattern+`( *\.\. *`+durationPattern+`( +longtail)?)?`, rv.never)
}

// durationSchemas allows a string that matches pattern, the number 0, which needs no unit, and
// the word "never" if never is set.
func durationSchemas(pattern string, never bool) []schema {
	schemas := []schema{textMatching(pattern), numberBetween("integer", 0, 0)}
	if never {
		schemas = append(schemas, schema{Enum: []string{"never"}})
	}
	return schemas
}

func (expectationValue) schemas() []schema {
	rate := numberPattern + " ?%"
	return []schema{{Enum: expectationWords}, textMatching(rate, rate+`? *\.\. *`+rate+"?")}
}
