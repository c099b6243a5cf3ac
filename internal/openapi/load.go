package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/text"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// MaxBytes limits a specification, together with the files that it refers to.
const MaxBytes = 64 << 20

var errTooLarge = fmt.Errorf("the specification is larger than the limit of %d MiB", MaxBytes>>20)

// load reads a specification as OpenAPI 3. It also returns the references that it has not followed, each with the reason.
func load(path string) (doc *openapi3.T, skipped map[string]string, err error) {
	// The file itself may be a link, or a pipe. Only what it refers to is confined to its folder.
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	e := newExtractor(folder, filepath.Base(path))
	tree, err := e.parse(f)
	if err == nil {
		doc, err = e.toDocument(tree)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc, e.skipped, nil
}

// parse decodes one file of the specification, and counts it towards MaxBytes.
func (e *extractor) parse(f *os.File) (tree any, err error) {
	if info, err := f.Stat(); err == nil && info.Size() > e.bytesLeft {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, e.bytesLeft+1))
	e.bytesLeft -= int64(len(data))
	if e.bytesLeft < 0 {
		return nil, errTooLarge
	}
	if err == nil {
		data, err = text.Decode(data, transform.Nop)
	}
	if err == nil && !json.Valid(data) {
		data, err = yamlToJSON(data)
	}
	if err != nil {
		return nil, err
	}
	return tree, json.Unmarshal(data, &tree)
}

// yamlToJSON explains a mistake in the syntax as scenarios have theirs explained.
func yamlToJSON(data []byte) ([]byte, error) {
	converted, err := yaml.YAMLToJSON(data)
	if err != nil {
		return nil, cmp.Or(yamltree.SyntaxError(string(data)), err)
	}
	return converted, nil
}

// toDocument has the library read what a description needs of a specification.
func (e *extractor) toDocument(tree any) (*openapi3.T, error) {
	root, _ := tree.(object)
	isV2 := strings.HasPrefix(fmt.Sprint(root["swagger"]), "2")
	if !isV2 && !strings.HasPrefix(fmt.Sprint(root["openapi"]), "3") {
		return nil, errors.New(`this is not OpenAPI: it has neither "openapi: 3.x" nor "swagger: 2.0"`)
	}
	extracted, err := e.extract(root, isV2)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(extracted)
	if err != nil {
		return nil, err
	}
	if !isV2 {
		// The loader itself would read the JSON as YAML, which is slower.
		var doc openapi3.T
		if err := json.Unmarshal(data, &doc); err != nil {
			return nil, err
		}
		return &doc, openapi3.NewLoader().ResolveRefsIn(&doc, nil)
	}
	var v2 openapi2.T
	if err := json.Unmarshal(data, &v2); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&v2)
}
