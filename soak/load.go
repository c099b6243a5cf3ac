package soak

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/kube"
)

// trialURL has the form of Env.URL, which is not known until a worker starts. Nothing connects to it.
const trialURL = "http://127.0.0.1:65535"

// loadManifests reads the target's CRDs, fixtures and objects into compiled, and checks that the API
// server accepts them.
func (t *Target) loadManifests(compiled *iteration.Target) error {
	crds, err := readCRDs(t.Files, t.CRDs)
	if err != nil {
		return err
	}
	compiled.Types, err = kube.Compile(crds...)
	if err != nil {
		return err
	}
	fixtures, err := readManifests(t.Files, t.Fixtures)
	if err != nil {
		return err
	}
	objects, err := readManifests(t.Files, t.Objects)
	if err != nil {
		return err
	}
	server := newScratchServer(compiled.Types)
	fixtures = append(missingNamespaces(server, slices.Concat(fixtures, objects)), fixtures...)
	compiled.Fixtures = objectsOf(fixtures)
	compiled.Objects = objectsOf(objects)
	compiled.Kinds, err = t.kindReaders(crds, objects)
	if err != nil {
		return err
	}

	// Trying the manifests now lets a refusal name its file.
	sources := slices.Concat(fixtures, objects)
	for i, o := range slices.Concat(compiled.Fixtures, compiled.Copies("")) {
		if iteration.HasCloudURL(o) {
			if t.API == nil {
				return fmt.Errorf("%s: %s stands for the address of the target's API, and it has none", sources[i].source, iteration.CloudURLPlaceholder)
			}
			compiled.UsesCloudURL = true
		}
		stored, err := server.Create(iteration.WithCloudURL(o, trialURL))
		if reader, described := compiled.Kinds[o.GroupVersionKind().GroupKind()].(kindReader); described && err == nil {
			err = reader.checkOn(stored, namesOfResources(compiled.Resources), compiled.Types)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", sources[i].source, err)
		}
	}
	return nil
}

// newScratchServer returns an API server on which to try the manifests out. Its UIDs only have to differ, so it counts.
func newScratchServer(types *kube.Types) *kube.Server {
	var counter uint64
	next := func(string) uint64 {
		counter++
		return counter
	}
	return kube.New(types, kube.Config{Now: time.Now, Random: next})
}

// missingNamespaces returns the Namespaces that manifests are in, and that neither they nor a fresh server have.
func missingNamespaces(server *kube.Server, manifests []manifest) []manifest {
	const kind = "Namespace"
	var missing []manifest
	for _, m := range manifests {
		name := m.GetNamespace()
		defines := func(other manifest) bool { return other.GetKind() == kind && other.GetName() == name }
		if name == "" || server.Get(kube.Key{Kind: kind, Name: name}) != nil {
			continue
		}
		if slices.ContainsFunc(manifests, defines) || slices.ContainsFunc(missing, defines) {
			continue
		}
		missing = append(missing, manifest{iteration.NewNamespace(name), m.source})
	}
	return missing
}

// objectsOf returns the objects of manifests, without the places where they were written.
func objectsOf(manifests []manifest) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(manifests))
	for i, m := range manifests {
		objects[i] = m.Unstructured
	}
	return objects
}
