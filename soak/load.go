package soak

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/internal/manifest"
)

// trialURL has the form of Env.URL, which is not known until a worker starts. Nothing connects to it.
const trialURL = "http://127.0.0.1:65535"

// maxManifestWarnings bounds the warnings about manifests, which every run of a report repeats.
const maxManifestWarnings = 20

// loadManifests reads the target's CRDs, fixtures and objects into compiled, and checks that the API
// server accepts them.
func (t *Target) loadManifests(compiled *iteration.Target) error {
	set, err := t.readManifests()
	if err != nil {
		return err
	}
	defined, types, err := set.compileCRDs()
	if err != nil {
		return err
	}
	compiled.Types = types
	// Fixtures come first, so an object that both lists lead to is a fixture.
	seen := map[kube.Key]manifest.Manifest{}
	for _, list := range []*[]manifest.Manifest{&set.fixtures, &set.objects} {
		*list, err = dropRepeats(*list, seen, types.KeyOf)
		if err != nil {
			return err
		}
	}
	if len(set.objects) == 0 {
		return errors.New("all that Objects holds is also among the CRDs or the Fixtures, so the workload has nothing to create")
	}
	compiled.Kinds, err = t.kindReaders(defined, set.objects)
	if err != nil {
		return err
	}
	server := newScratchServer(types)
	set.putNamespacesFirst(server, compiled.Kinds[namespaceKind] != nil)
	compiled.Fixtures, compiled.Objects = objectsOf(set.fixtures), objectsOf(set.objects)

	// Trying the manifests now lets a refusal name its file.
	sources := slices.Concat(set.fixtures, set.objects)
	for i, o := range slices.Concat(compiled.Fixtures, compiled.Copies("")) {
		if err := set.try(sources[i], o, server, compiled); err != nil {
			return err
		}
	}
	compiled.Warnings = set.Warnings()
	if more := len(compiled.Warnings) - maxManifestWarnings; more > 0 {
		compiled.Warnings = append(compiled.Warnings[:maxManifestWarnings], fmt.Sprintf("warnings about manifests that are not shown: at least %d", more))
	}
	return nil
}

// try creates o, which was made from the manifest m, on a scratch server. It warns of what that would not keep as it was meant.
func (s *manifestSet) try(m manifest.Manifest, o *unstructured.Unstructured, server *kube.Server, compiled *iteration.Target) error {
	if iteration.HasCloudURL(o) {
		if compiled.API == nil {
			return m.Source.Errorf("%s stands for the address of the target's API, and it has none", iteration.CloudURLPlaceholder)
		}
		compiled.UsesCloudURL = true
	}
	o = iteration.WithCloudURL(o, trialURL)
	stored, err := server.Create(o)
	if reader, described := compiled.Kinds[kindOf(m)].(kindReader); described && err == nil {
		err = reader.checkOn(stored, namesOfResources(compiled.Resources), compiled.Types)
	}
	placeholder := m.FirstPlaceholder(iteration.SuffixPlaceholder, iteration.CloudURLPlaceholder)
	switch {
	case err != nil && placeholder != nil:
		return m.Source.Errorf("%v (line %d has the template placeholder %s, which nothing fills in)", err, placeholder.At.Line, placeholder.Text)
	case err != nil:
		return m.Source.Errorf("%v", err)
	case placeholder != nil:
		s.Warnf(placeholder.At, "%s looks like a template placeholder, and is kept as it is written", placeholder.Text)
	}
	unknown := compiled.Types.UnknownFields(o)
	for _, field := range unknown[:min(len(unknown), maxManifestWarnings)] {
		s.warnOfUnknownField(m, field)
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

// putNamespacesFirst starts the fixtures with every Namespace that is needed and that a fresh server lacks. All
// copies of the objects share their Namespaces, so one among Objects is a fixture too, unless it stands for a cloud resource.
func (s *manifestSet) putNamespacesFirst(server *kube.Server, standForResources bool) {
	given, fixtures := partition(s.fixtures, isNamespace)
	if !standForResources {
		amongObjects, objects := partition(s.objects, isNamespace)
		given, s.objects = append(given, amongObjects...), objects
	}
	exists := func(name string) bool { return server.Get(kube.Key{Kind: namespaceKind.Kind, Name: name}) != nil }
	builtIn, given := partition(given, func(m manifest.Manifest) bool { return exists(m.GetName()) })
	for _, m := range builtIn {
		s.Warnf(m.Source, "every cluster has the Namespace %s already, so this manifest of it is not applied", m.GetName())
	}

	defined := map[string]bool{"": true}
	for _, m := range slices.Concat(given, s.objects) {
		if isNamespace(m) {
			defined[m.GetName()] = true
		}
	}
	var missing []manifest.Manifest
	for _, m := range slices.Concat(fixtures, s.objects) {
		if name := m.GetNamespace(); !defined[name] && !exists(name) {
			defined[name] = true
			// It keeps the place of the object that is in it, for an error to name.
			m.Unstructured = iteration.NewNamespace(name)
			missing = append(missing, m)
		}
	}
	s.fixtures = slices.Concat(missing, given, fixtures)
}

// Warnings returns what the target's manifests hold that is left out or is probably not meant, each as
// "file:line: cause". Every run in a report has them too. It returns none if Validate refuses the target.
func (t *Target) Warnings() []string {
	known, _ := t.gatherFacts()
	return known.Warnings
}
