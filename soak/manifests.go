package soak

import (
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/internal/manifest"
)

var (
	crdKind       = apiextensionsv1.Kind("CustomResourceDefinition")
	secretKind    = schema.GroupKind{Kind: "Secret"}
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
)

func kindOf(m manifest.Manifest) schema.GroupKind { return m.GroupVersionKind().GroupKind() }
func isCRD(m manifest.Manifest) bool              { return kindOf(m) == crdKind }
func isNamespace(m manifest.Manifest) bool        { return kindOf(m) == namespaceKind }

// A manifestSet is what a target's three lists of paths hold.
type manifestSet struct {
	*manifest.Reader
	crds, fixtures, objects []manifest.Manifest
	// readingLate guards the Reader once the target has been loaded, when any goroutine may ask for a CRD's schemas.
	readingLate sync.Mutex
}

// readManifests reads the target's files. One file, such as a chart's output, may hold both CRDs and other objects.
// Each list then takes its own from it, and a warning names whatever no list takes.
func (t *Target) readManifests() (*manifestSet, error) {
	s := &manifestSet{Reader: manifest.NewReader(t.Files)}
	besideCRDs, err := s.Read(t.CRDs...)
	if err != nil {
		return nil, err
	}
	s.crds, besideCRDs = partition(besideCRDs, isCRD)
	if len(s.crds) == 0 && len(besideCRDs) > 0 {
		return nil, notACRD(besideCRDs[0])
	}
	s.fixtures, err = s.readBesideCRDs(t.Fixtures)
	if err != nil {
		return nil, err
	}
	s.objects, err = s.readBesideCRDs(t.Objects)
	if err != nil {
		return nil, err
	}
	s.warnOfUnused(besideCRDs)
	return s, nil
}

func notACRD(m manifest.Manifest) error {
	return m.Source.Errorf("want an apiextensions.k8s.io/v1 CustomResourceDefinition, got %s %s", m.GetAPIVersion(), m.GetKind())
}

// readBesideCRDs returns the objects at some paths, less the CRDs, which the target must already have.
func (s *manifestSet) readBesideCRDs(paths []string) ([]manifest.Manifest, error) {
	all, err := s.Read(paths...)
	crds, others := partition(all, isCRD)
	for _, m := range crds {
		if !slices.ContainsFunc(s.crds, func(known manifest.Manifest) bool { return known.GetName() == m.GetName() && known.Equal(m) }) {
			return nil, m.Source.Errorf("the CRD %s is not among the target's CRDs; name this file there too", m.GetName())
		}
	}
	return others, err
}

// warnOfUnused gives one warning for each file that has objects beside its CRDs, which are neither fixtures nor objects.
func (s *manifestSet) warnOfUnused(besideCRDs []manifest.Manifest) {
	used := map[manifest.Position]bool{}
	for _, m := range slices.Concat(s.fixtures, s.objects) {
		used[m.Source] = true
	}
	warned := map[string]bool{}
	for _, m := range besideCRDs {
		if !used[m.Source] && !warned[m.Source.File] {
			warned[m.Source.File] = true
			s.Warnf(m.Source, "%s %s is not created, nor is any other object beside the CRDs in this file; to have them, name it in Fixtures too", m.GetKind(), m.GetName())
		}
	}
}

func (s *manifestSet) warnOfUnknownField(m manifest.Manifest, field string) {
	s.Warnf(m.PositionOf(field), "%s %s has the unknown field %q, which the API server drops", m.GetKind(), m.GetName(), field)
}

// dropRepeats returns the manifests whose keys are not yet in seen, and adds them to it. Samples often repeat
// the Namespace or the Secret that they share. It refuses two that have one key and differ.
func dropRepeats[K comparable](manifests []manifest.Manifest, seen map[K]manifest.Manifest, keyOf func(*unstructured.Unstructured) K) ([]manifest.Manifest, error) {
	var distinct []manifest.Manifest
	for _, m := range manifests {
		earlier, isRepeat := seen[keyOf(m.Unstructured)]
		switch {
		case !isRepeat:
			seen[keyOf(m.Unstructured)] = m
			distinct = append(distinct, m)
		case !earlier.Equal(m):
			return nil, m.Source.Errorf("%s %s already exists, with other contents, at %s", m.GetKind(), m.GetName(), earlier.Source)
		}
	}
	return distinct, nil
}

// partition returns the manifests that match, and the others.
func partition(manifests []manifest.Manifest, matches func(manifest.Manifest) bool) (matching, others []manifest.Manifest) {
	for _, m := range manifests {
		if matches(m) {
			matching = append(matching, m)
		} else {
			others = append(others, m)
		}
	}
	return matching, others
}

// objectsOf returns the objects of manifests, without the places where they were written.
func objectsOf(manifests []manifest.Manifest) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(manifests))
	for i, m := range manifests {
		objects[i] = m.Unstructured
	}
	return objects
}
