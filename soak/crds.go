package soak

import (
	"errors"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/internal/manifest"
)

// fewCRDs is how many CRDs a target may have for all their schemas to be checked at the start. With more, only those of
// its fixtures and objects are, and each other one is when it is first needed.
const fewCRDs = 20

// compileCRDs returns the kinds that the CRDs define, and all that an API server with them serves.
func (s *manifestSet) compileCRDs() ([]schema.GroupKind, *kube.Types, error) {
	byName := map[string]manifest.Manifest{}
	distinct, err := dropRepeats(s.crds, byName, (*unstructured.Unstructured).GetName)
	if err != nil {
		return nil, nil, err
	}
	inManifests := map[schema.GroupKind]bool{}
	for _, m := range slices.Concat(s.fixtures, s.objects) {
		inManifests[kindOf(m)] = true
	}

	kinds, definitions := make([]schema.GroupKind, len(distinct)), make([]kube.Definition, len(distinct))
	for i, m := range distinct {
		kinds[i].Group, _, _ = unstructured.NestedString(m.Object, "spec", "group")
		kinds[i].Kind, _, _ = unstructured.NestedString(m.Object, "spec", "names", "kind")
		definitions[i], err = s.define(m, len(distinct) <= fewCRDs || inManifests[kinds[i]])
		if err != nil {
			return nil, nil, err
		}
	}
	types, err := kube.Compile(definitions...)
	if refused, ok := errors.AsType[*kube.DefinitionError](err); ok {
		err = byName[refused.Name].Source.Errorf("%v", err)
	}
	return kinds, types, err
}

// define decodes a CRD. Unless its schemas are needed now, it leaves them for later.
func (s *manifestSet) define(m manifest.Manifest, neededNow bool) (kube.Definition, error) {
	whole := func() (*apiextensionsv1.CustomResourceDefinition, error) {
		s.readingLate.Lock()
		defer s.readingLate.Unlock()
		whole, err := m.Whole()
		if err != nil {
			return nil, err
		}
		return s.decodeCRD(whole)
	}
	if neededNow {
		crd, err := whole()
		return kube.Definition{CustomResourceDefinition: crd}, err
	}
	outline, err := s.decodeCRD(m.WithoutSchemas())
	return kube.Definition{CustomResourceDefinition: outline, Whole: whole}, err
}

func (s *manifestSet) decodeCRD(m manifest.Manifest) (*apiextensionsv1.CustomResourceDefinition, error) {
	if m.GroupVersionKind().GroupVersion() != apiextensionsv1.SchemeGroupVersion {
		return nil, notACRD(m)
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	data, err := m.MarshalJSON()
	if err != nil {
		return nil, m.Source.Errorf("%v", err)
	}
	unknown, err := kjson.UnmarshalStrict(data, crd, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, m.Source.Errorf("%v", err)
	}
	for _, err := range unknown {
		if field, ok := errors.AsType[kjson.FieldError](err); ok {
			s.warnOfUnknownField(m, field.FieldPath())
		}
	}
	return crd, nil
}
