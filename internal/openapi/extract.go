package openapi

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// An object is a part of a specification as JSON or YAML gives it.
type object = map[string]any

const (
	// maxValues and maxDepth bound what references can expand to.
	maxValues = 20_000_000
	maxDepth  = 200
)

// The keys that a description is made from, in schemas and elsewhere. Prose and examples, which are most of a
// specification and hold most of its mistakes, are left behind.
var (
	schemaKeys  = []string{"type", "format", "enum", "default", "maximum", "readOnly", "writeOnly", "nullable", "required", "example", "description"}
	ignoredKeys = []string{"description", "summary", "example", "examples", "externalDocs", "callbacks", "links", "tags", "security", "encoding", "operationId"}
)

// An extractor makes one self-contained document of what a specification says about its paths. The library
// would give up on a whole specification over one reference that may not be followed, or that stands where OpenAPI
// allows none, and real ones have both.
type extractor struct {
	folder    *os.Root
	mainFile  string
	bytesLeft int64
	values    int
	err       error
	files     map[string]any

	// schemas holds each schema that is referred to, by a name of our own, and names that name by where it is.
	schemas      object
	names        map[reference]string
	pending      []reference
	schemaPrefix string
	// skipped holds the references that were not followed, each with the reason.
	skipped map[string]string
}

// A reference is a place in one of the specification's files.
type reference struct{ file, pointer string }

func newExtractor(folder *os.Root, mainFile string) *extractor {
	return &extractor{
		folder: folder, mainFile: mainFile, bytesLeft: MaxBytes, files: map[string]any{},
		schemas: object{}, names: map[reference]string{}, skipped: map[string]string{},
	}
}

func (e *extractor) extract(root object, isV2 bool) (object, error) {
	e.files[e.mainFile] = root
	doc := object{"info": object{}}
	if isV2 {
		e.schemaPrefix = "#/definitions/"
		doc["swagger"], doc["definitions"] = "2.0", e.schemas
	} else {
		e.schemaPrefix = "#/components/schemas/"
		components, _ := root["components"].(object)
		doc["openapi"] = fmt.Sprint(root["openapi"])
		doc["components"] = object{"schemas": e.schemas, "securitySchemes": e.copy(components["securitySchemes"], e.mainFile, 0)}
	}
	for _, key := range []string{"paths", "servers", "host", "basePath", "consumes", "produces", "securityDefinitions"} {
		if value := e.copy(root[key], e.mainFile, 0); value != nil {
			doc[key] = value
		}
	}
	for i := 0; i < len(e.pending); i++ {
		at := e.pending[i]
		target, _ := e.find(at) // It has been found once already.
		// A schema that is only a reference may be one of a circle, which the library could not resolve.
		e.schemas[e.names[at]] = object{"allOf": []any{e.copySchema(target, at.file, 0)}}
	}
	return doc, e.err
}

// goesOn counts a value, and reports whether the specification is still within the limits.
func (e *extractor) goesOn(depth int) bool {
	e.values++
	if e.err == nil && (e.values > maxValues || depth > maxDepth) {
		e.err = fmt.Errorf("with its references followed, the specification passes the limit of %d values or of %d levels", maxValues, maxDepth)
	}
	return e.err == nil
}

// copy returns a value that is no schema, with what it refers to in place of each reference.
func (e *extractor) copy(value any, file string, depth int) any {
	if !e.goesOn(depth) {
		return nil
	}
	switch value := value.(type) {
	case []any:
		items := []any{}
		for _, item := range value {
			if copied := e.copy(item, file, depth+1); copied != nil {
				items = append(items, copied)
			}
		}
		return items
	case object:
		if ref, isReference := value["$ref"].(string); isReference {
			at, target := e.follow(ref, file)
			return e.copy(target, at.file, depth+1)
		}
		copied := object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			var member any
			switch {
			case slices.Contains(ignoredKeys, key) || (strings.HasPrefix(key, "x-") && key != longRunning):
			case key == "schema" || key == "items":
				member = e.copySchema(value[key], file, depth+1)
			default:
				member = e.copy(value[key], file, depth+1)
			}
			if member != nil {
				copied[key] = member
			}
		}
		return copied
	}
	return value
}

// copySchema returns a schema whose references lead into e.schemas.
func (e *extractor) copySchema(value any, file string, depth int) object {
	given, _ := value.(object)
	copied := object{}
	if !e.goesOn(depth) {
		return copied
	}
	for _, key := range schemaKeys {
		if isWellFormed(key, given[key]) {
			copied[key] = given[key]
		}
	}
	if properties, has := given["properties"].(object); has {
		members := object{}
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			members[name] = e.copySchema(properties[name], file, depth+1)
		}
		copied["properties"] = members
	}
	if _, isMap := given["additionalProperties"].(object); isMap {
		copied["type"] = "object"
	}
	if items, has := given["items"].(object); has {
		copied["items"] = e.copySchema(items, file, depth+1)
	}
	// A description cannot tell alternatives apart, so they count as parts of one whole. They require nothing.
	var parts []any
	for _, key := range []string{"allOf", "oneOf", "anyOf"} {
		list, _ := given[key].([]any)
		for _, item := range list {
			part := e.copySchema(item, file, depth+1)
			if key != "allOf" && len(list) > 1 {
				part = object{"title": alternative, "allOf": []any{part}}
			}
			parts = append(parts, part)
		}
	}
	if ref, isReference := given["$ref"].(string); isReference {
		if at, target := e.follow(ref, file); target != nil {
			parts = append(parts, object{"$ref": e.schemaPrefix + e.nameOf(at)})
		}
	}
	if parts != nil {
		copied["allOf"] = parts
	}
	return copied
}

// isWellFormed reports whether one of schemaKeys has a value that the library can read, and that says something of use.
func isWellFormed(key string, value any) bool {
	switch value := value.(type) {
	case string:
		return key == "type" || key == "format" || key == "default" || key == "example" ||
			(key == "description" && strings.Contains(strings.ToLower(value), "unique"))
	case bool:
		return key == "readOnly" || key == "writeOnly" || key == "nullable" || key == "default"
	case float64:
		return key == "maximum" || key == "default"
	case []any:
		areTexts := !slices.ContainsFunc(value, func(item any) bool { _, isText := item.(string); return !isText })
		return key == "enum" || (areTexts && (key == "required" || key == "type"))
	}
	return false
}

func (e *extractor) nameOf(at reference) string {
	if e.names[at] == "" {
		e.names[at] = "s" + strconv.Itoa(len(e.names))
		e.pending = append(e.pending, at)
	}
	return e.names[at]
}

// follow returns what a reference in a file leads to. It notes one that cannot be followed, and returns nil for that.
func (e *extractor) follow(ref, from string) (reference, any) {
	file, pointer, _ := strings.Cut(ref, "#")
	at := reference{file: from, pointer: unescape(pointer)}
	if file != "" {
		at.file = path.Join(path.Dir(from), unescape(file))
	}
	if strings.Contains(file, ":") || strings.HasPrefix(file, "/") || (file != "" && !fs.ValidPath(at.file)) {
		e.skipped[file] = "it is outside the specification's folder"
		return at, nil
	}
	target, err := e.find(at)
	if errors.Is(err, errTooLarge) {
		e.err = err
	} else if err != nil {
		e.skipped[ref] = err.Error()
	}
	return at, target
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (e *extractor) find(at reference) (any, error) {
	if _, isRead := e.files[at.file]; !isRead {
		tree, err := e.read(at.file)
		e.files[at.file] = tree
		if err != nil {
			e.files[at.file] = err
		}
	}
	if err, failed := e.files[at.file].(error); failed {
		return nil, err
	}
	pointer, err := jsonpointer.New(at.pointer)
	if err != nil {
		return nil, err
	}
	target, _, err := pointer.Get(e.files[at.file])
	return target, err
}

// read parses a file of the folder. The folder refuses a link that leads out of it.
func (e *extractor) read(name string) (any, error) {
	if info, err := e.folder.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	f, err := e.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return e.parse(f)
}
