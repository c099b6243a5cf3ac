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

	filetext "github.com/soaksim/soaksim/internal/text"
)

// A manifest is an object and where it was written.
type manifest struct {
	*unstructured.Unstructured
	source string
}

// disk is the file system with the paths that os takes, "../config/crd" included.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(name) }

// readManifests reads files, and the YAML and JSON files in folders.
func readManifests(files fs.FS, paths []string) ([]manifest, error) {
	if files == nil {
		files = disk{}
	}
	var all []manifest
	for _, p := range paths {
		names, err := expand(files, p)
		if err != nil {
			return nil, err
		}
		before := len(all)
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
		if len(all) == before {
			return nil, fmt.Errorf("%s holds no manifest", p)
		}
	}
	return all, nil
}

func expand(files fs.FS, p string) ([]string, error) {
	info, err := fs.Stat(files, p)
	if err != nil || !info.IsDir() {
		return []string{p}, err
	}
	entries, err := fs.ReadDir(files, p)
	var names []string
	for _, e := range entries {
		// kubebuilder keeps a kustomization beside its samples.
		if slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(e.Name())) && e.Name() != "kustomization.yaml" {
			names = append(names, path.Join(p, e.Name()))
		}
	}
	return names, err
}

func parseManifests(name string, data []byte) ([]manifest, error) {
	data, err := filetext.Decode(data, transform.Nop)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// The YAML reader returns documents with plain line feeds, and each must be found again in data.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	var all []manifest
	documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	for offset := 0; ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		offset += max(0, bytes.Index(data[offset:], bytes.TrimSpace(document)))
		above := bytes.Count(data[:offset], []byte("\n"))
		m := manifest{Unstructured: &unstructured.Unstructured{}, source: fmt.Sprintf("%s:%d", name, above+1)}
		// Blank lines in front make the parser's line numbers those of the file.
		if err := yaml.Unmarshal(append(bytes.Repeat([]byte("\n"), above), document...), &m.Object); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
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
