package rest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
	"github.com/soaksim/soaksim/internal/text/yamltree"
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
	f, err := os.Open(path)
	if err != nil {
		return API{}, err
	}
	defer f.Close()
	// One byte over the limit is enough for the parser to refuse the file.
	data, err := io.ReadAll(io.LimitReader(f, yamltree.MaxBytes+1))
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
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return lines.Of(a.path) - lines.Of(b.path) })
	var errs []error
	for _, m := range mistakes {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, lines.Of(m.path), strings.TrimSpace(m.message)))
	}
	if errs != nil {
		return API{}, errors.Join(errs...)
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
