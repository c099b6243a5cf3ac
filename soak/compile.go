package soak

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
)

// compile reads a target's files and checks everything that can be checked before a run.
func (t *Target) compile() (*iteration.Target, error) {
	compiled := &iteration.Target{
		Scheme: t.Scheme, API: t.API, Resources: t.Resources, Existing: t.Existing, Leftovers: t.Leftovers, Pool: t.Pool,
		Options: t.Manager, Reset: t.Reset,
		// Without this, the first server-side apply has its iteration played again in the same
		// OS process, which an isolated target must not share.
		ManagedFields: t.ManagedFields || t.Isolate,
		Setup:         func(mgr manager.Manager, env iteration.Env) error { return t.Setup(mgr, Env(env)) },
	}
	if t.API != nil {
		compiled.Resources = slices.Concat(t.API.Kinds(), t.Resources)
	}
	if len(t.Invariants) > 0 {
		compiled.CheckInvariants = t.checkInvariants
	}
	err := errors.Join(t.checkFields(compiled.Resources), t.checkHonours())
	if api, ok := t.API.(interface{ Validate() error }); ok {
		err = errors.Join(api.Validate(), err)
	}
	if err == nil {
		err = t.loadManifests(compiled)
	}
	if err != nil {
		return nil, fmt.Errorf("target %s: %w", t.Name, err)
	}
	return compiled, nil
}

// checkFields refuses a target that lacks a required field, or whose Kinds contradict themselves or the
// cloud's kinds of resource.
func (t *Target) checkFields(resources []fakecloud.Kind) error {
	switch {
	case t.Scheme == nil || t.Setup == nil || len(t.Objects) == 0:
		return errors.New("it needs a Scheme, a Setup function and Objects")
	case len(resources) == 0:
		return errors.New("it needs an API or Resources, to say what its cloud holds")
	case slices.ContainsFunc(t.Invariants, func(i Invariant) bool { return i.Name == "" || i.Check == nil }):
		return errors.New("each invariant needs a Name and a Check")
	}
	for _, k := range t.Kinds {
		if err := k.check(namesOfResources(resources)); err != nil {
			return err
		}
	}
	for _, name := range t.Leftovers {
		if !slices.ContainsFunc(t.Existing, func(r fakecloud.CreateRequest) bool { return r.Name == name }) {
			return fmt.Errorf("the leftover %q is not the Name of any of the Existing resources", name)
		}
	}
	return nil
}

func namesOfResources(resources []fakecloud.Kind) []string {
	names := make([]string, len(resources))
	for i, r := range resources {
		names[i] = r.Name
	}
	return names
}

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
		stored, err := server.Create(o)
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

// checkInvariants applies the target's own invariants, and returns a violation for each that fails.
func (t *Target) checkInvariants(at iteration.Snapshot) []result.Violation {
	state := State(at)
	var found []result.Violation
	for _, invariant := range t.Invariants {
		if err := invariant.Check(state); err != nil {
			found = append(found, result.Violation{Finding: result.Invariant(invariant.Name), Message: err.Error()})
		}
	}
	return found
}
