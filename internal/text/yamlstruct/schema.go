package yamlstruct

import (
	"encoding/json"
	"reflect"
	"time"
)

// A schema is a JSON Schema, by its keywords.
type schema = map[string]any

// Schema returns the JSON Schema of the files that fill a struct of this type.
func (f Format) Schema(t reflect.Type) []byte {
	root := f.schemaOf(t, false)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "soaksim " + f.Title
	root["required"] = []string{"apiVersion"}
	root["patternProperties"] = schema{"^x-": schema{"description": "Ignored: a place for YAML anchors."}}
	properties := root["properties"].(schema)
	properties["apiVersion"] = schema{"enum": []string{f.APIVersion}}
	properties["$schema"] = schema{"type": "string"}
	data, _ := json.MarshalIndent(root, "", "  ") // A schema holds nothing that JSON cannot.
	return append(data, '\n')
}

func (f Format) schemaOf(t reflect.Type, isJSON bool) schema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return f.schemaOf(t.Elem(), isJSON)
	case kind == reflect.Struct:
		properties := schema{}
		for _, field := range fieldsOf(t) {
			properties[field.key] = f.schemaOf(field.Type, field.isJSON)
		}
		return schema{"type": "object", "properties": properties, "additionalProperties": false}
	case kind == reflect.Map:
		s := schema{"type": "object", "additionalProperties": f.schemaOf(t.Elem(), isJSON)}
		if keys := f.Keywords[t.Key()]; keys != nil {
			s["propertyNames"] = schema{"enum": keys}
		}
		return s
	case kind == reflect.Slice:
		item := f.schemaOf(t.Elem(), false)
		list := schema{"type": "array", "items": item}
		if t.Elem().Kind() == reflect.Struct {
			return list
		}
		return schema{"anyOf": []schema{list, item}}
	case isJSON:
		return schema{"description": "A template: any value, whose strings may hold placeholders."}
	case f.Keywords[t] != nil:
		return schema{"enum": f.Keywords[t]}
	case t == reflect.TypeFor[time.Duration]():
		return schema{"type": "string", "description": "A duration such as 90d, or never."}
	case kind == reflect.Bool:
		return schema{"type": "boolean"}
	case kind == reflect.Int:
		return schema{"type": "integer", "minimum": 0, "maximum": maxInt}
	}
	return schema{"type": "string"}
}
