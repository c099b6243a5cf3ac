package kube

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// A Definition is a CRD. A large provider has hundreds, whose schemas take far longer to read and to compile than a
// run takes, and of which a run uses few. So the schemas can be left for later.
type Definition struct {
	*apiextensionsv1.CustomResourceDefinition
	// Whole, if set, returns the CRD with its schemas, which the embedded one then need not have. It is called once
	// an object of the kind is written, or the CRD itself is read.
	Whole func() (*apiextensionsv1.CustomResourceDefinition, error)
}

// A DefinitionError says why a CRD is refused.
type DefinitionError struct {
	Name string
	Err  error
}

func (e *DefinitionError) Error() string { return fmt.Sprintf("CRD %q: %v", e.Name, e.Err) }

// withDefaults returns a copy of a CRD as the real server would store it.
func withDefaults(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	crd = crd.DeepCopy()
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	return crd
}

// readWhole returns the CRD with its schemas and its defaults.
func (d Definition) readWhole() (*apiextensionsv1.CustomResourceDefinition, error) {
	if d.Whole == nil {
		return withDefaults(d.CustomResourceDefinition), nil
	}
	crd, err := d.Whole()
	if err != nil {
		return nil, err
	}
	return withDefaults(crd), nil
}

// schemaCompiler returns a function that gives the resources of a CRD's versions their schemas, on its first call.
func (d Definition) schemaCompiler(versions []*resource) func() error {
	return sync.OnceValue(func() error {
		crd, err := d.readWhole()
		if err != nil {
			return err
		}
		for i, v := range crd.Spec.Versions {
			rules := versions[i].rules.(*customRules)
			if err := rules.compile(v.Schema); err != nil {
				return fmt.Errorf("version %s: %w", v.Name, err)
			}
			versions[i].validateUnchanged = rules.cel != nil
		}
		return nil
	})
}

// readSchemas gets ready the schemas that it takes to serve a request. A kind that has never been written has no
// objects, so reading it takes none.
func (t *Types) readSchemas(r *Request) *apierrors.StatusError {
	isWrite := r.Verb == Create || r.Verb == Update || r.Verb == Patch
	if isWrite && r.res.compileSchemas != nil {
		if err := r.res.compileSchemas(); err != nil {
			return notModelled(fmt.Sprintf("the CRD of %s is not valid: %v", r.res.gvk.GroupKind(), err))
		}
	}
	if r.res != t.crds || r.format == formatMetadata {
		return nil
	}
	var names []string
	switch {
	case r.Name == "":
		names = slices.Sorted(maps.Keys(t.crdEncoders))
	case t.crdEncoders[r.Name] != nil:
		names = []string{r.Name}
	}
	for _, name := range names {
		if err := t.crdEncoders[name](); err != nil {
			return notModelled(fmt.Sprintf("the CRD %s is not valid: %v", name, err))
		}
	}
	return nil
}
