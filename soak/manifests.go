package soak

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/text/transform"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/soaksim/soaksim/internal/text"
)

// A manifest is a Kubernetes object that was read from a file.
type manifest struct {
	*unstructured.Unstructured
	// source is the file and the line at which the object starts, as in "network.yaml:6".
	source string
}

// osFS is the operating system's file system. Unlike os.DirFS it takes every path
// that os.Open does, such as "../config/crd".
type osFS struct{}

func (osFS) Open(name string) (fs.File, error) { return os.Open(name) }

// readManifests reads the objects at the given paths, from disk if files is nil. A path is
// a file, or a folder of YAML and JSON files. Each path must hold at least one object.
func readManifests(files fs.FS, paths []string) ([]manifest, error) {
	if files == nil {
		files = osFS{}
	}
	var all []manifest
	for _, fileOrFolder := range paths {
		names, err := listManifestFiles(files, fileOrFolder)
		if err != nil {
			return nil, err
		}
		countBefore := len(all)
		for _, name := range names {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			found, err := parseManifests(name, data)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		if len(all) == countBefore {
			return nil, fmt.Errorf("%s holds no manifest", fileOrFolder)
		}
	}
	return all, nil
}

// listManifestFiles returns the YAML and JSON files that are directly in a folder.
// Given a file, it returns that file.
func listManifestFiles(files fs.FS, fileOrFolder string) ([]string, error) {
	info, err := fs.Stat(files, fileOrFolder)
	if err != nil || !info.IsDir() {
		return []string{fileOrFolder}, err
	}
	entries, err := fs.ReadDir(files, fileOrFolder)
	var names []string
	for _, entry := range entries {
		isYAMLOrJSON := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(entry.Name()))
		// kubebuilder keeps a kustomization beside its samples, and that is not an object to create.
		if isYAMLOrJSON && entry.Name() != "kustomization.yaml" {
			names = append(names, path.Join(fileOrFolder, entry.Name()))
		}
	}
	return names, err
}

// parseManifests returns the object of each document in a file, and skips empty
// documents. The file is UTF-8, or UTF-16 with a byte order mark.
func parseManifests(fileName string, data []byte) ([]manifest, error) {
	data, err := text.Decode(data, transform.Nop)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName, err)
	}
	// The YAML reader does not say where a document starts, so each is searched for in data.
	// The reader returns plain line feeds, and data must have the same for that to work.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	var all []manifest
	documentStart := 0
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", fileName, err)
		}
		documentStart += max(0, bytes.Index(data[documentStart:], bytes.TrimSpace(document)))
		linesAbove := bytes.Count(data[:documentStart], []byte("\n"))
		m := manifest{Unstructured: &unstructured.Unstructured{}, source: fmt.Sprintf("%s:%d", fileName, linesAbove+1)}
		// Blank lines in front make the line numbers in the parser's errors those of the file.
		padded := append(bytes.Repeat([]byte("\n"), linesAbove), document...)
		if err := yaml.Unmarshal(padded, &m.Object); err != nil {
			return nil, fmt.Errorf("%s: %w", fileName, err)
		}
		if m.Object == nil {
			continue
		}
		if m.GetAPIVersion() == "" || m.GetKind() == "" || m.GetName() == "" {
			return nil, fmt.Errorf("%s: a manifest needs apiVersion, kind and metadata.name", m.source)
		}
		all = append(all, m)
	}
}

// readCRDs is readManifests for files that must hold only CustomResourceDefinitions.
func readCRDs(files fs.FS, paths []string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	manifests, err := readManifests(files, paths)
	if err != nil {
		return nil, err
	}
	crds := make([]*apiextensionsv1.CustomResourceDefinition, len(manifests))
	for i, m := range manifests {
		if m.GroupVersionKind() != apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition") {
			return nil, fmt.Errorf("%s: want an apiextensions.k8s.io/v1 CustomResourceDefinition, got %s %s", m.source, m.GetAPIVersion(), m.GetKind())
		}
		crds[i] = &apiextensionsv1.CustomResourceDefinition{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(m.Object, crds[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", m.source, err)
		}
	}
	return crds, nil
}
