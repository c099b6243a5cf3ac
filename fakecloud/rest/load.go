package rest

import (
	"reflect"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/mistake"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// fileFormat is that of a description's file.
var fileFormat = yamlstruct.Format{
	APIVersion: "soaksim/rest/v1",
	Title:      "description of a REST API",
	Keywords: map[reflect.Type][]string{
		reflect.TypeFor[Verb]():               verbs,
		reflect.TypeFor[UpdateMode]():         updateModes,
		reflect.TypeFor[Normalization]():      normalizations,
		reflect.TypeFor[Match]():              matches,
		reflect.TypeFor[PagingStyle]():        pagingStyles,
		reflect.TypeFor[OperationStyle]():     operationStyles,
		reflect.TypeFor[fakecloud.IDFormat](): idFormats,
		reflect.TypeFor[fakecloud.State]():    states,
		reflect.TypeFor[fakecloud.Code]():     errorCodes,
	},
}

// Load reads a description from a YAML or JSON file. Each of its errors names the file, the line and the cause.
// The caller adds any Handlers that the file names.
func Load(path string) (API, error) {
	data, err := yamlstruct.ReadFile(path)
	if err != nil {
		return API{}, err
	}
	return Parse(path, data)
}

// Parse is Load for the contents of a file, such as an embedded one. Errors call that by this name.
func Parse(name string, data []byte) (API, error) {
	api := API{Strict: true}
	lines, err := fileFormat.Decode(name, data, &api)
	if err != nil {
		return API{}, err
	}
	_, mistakes := api.compileWith(&compiler{handlersComeLater: true})
	if err := mistake.InFile(name, lines, mistakes); err != nil {
		return API{}, err
	}
	return api, nil
}

// Must returns the API that Load or Parse has returned, and panics if they have failed.
func Must(api API, err error) API {
	if err != nil {
		panic(err)
	}
	return api
}

// Schema returns a JSON Schema of description files, for editors. It knows each field in its usual letter
// case, but not the rules that tie one field to another.
func Schema() []byte { return fileFormat.Schema(reflect.TypeFor[API]()) }
