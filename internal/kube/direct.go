package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"

	corev1 "k8s.io/api/core/v1"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// directManager is the field manager of direct writes, which are those made through the
// methods in this file and not over HTTP.
const directManager = "soaksim"

// A Key identifies an object. An empty Namespace on a namespaced kind means
// default, and a Namespace on a cluster-scoped kind is ignored.
type Key struct{ Group, Kind, Namespace, Name string }

// KeyOf returns the key under which an object is stored, or would be: it has a namespace exactly if
// the kind is namespaced.
func (t *Types) KeyOf(o *unstructured.Unstructured) Key {
	kind := o.GroupVersionKind().GroupKind()
	k := Key{Group: kind.Group, Kind: kind.Kind, Namespace: o.GetNamespace(), Name: o.GetName()}
	if res := t.byKind[kind]; res != nil {
		k.Namespace = res.effectiveNamespace(k.Namespace)
	}
	return k
}

// Get returns the stored object, which must not be mutated, or nil.
func (s *Server) Get(k Key) *unstructured.Unstructured {
	res := s.types.byKind[schema.GroupKind{Group: k.Group, Kind: k.Kind}]
	if res == nil {
		return nil
	}
	if e := s.find(res, objectName{namespace: res.effectiveNamespace(k.Namespace), name: k.Name}); e != nil {
		return res.inVersion(e.object)
	}
	return nil
}

// Secrets returns a copy of every Secret, by namespace and name.
func (s *Server) Secrets() []*corev1.Secret {
	var all []*corev1.Secret
	if t := s.tables[s.types.byKind[schema.GroupKind{Kind: "Secret"}]]; t != nil {
		for _, name := range slices.SortedFunc(maps.Keys(t.entries), objectName.compare) {
			all = append(all, toTyped[corev1.Secret](t.entries[name].object))
		}
	}
	return all
}

// Create stores a copy of o under the same rules as over HTTP, but with its
// namespace read as in a Key. The result must not be mutated. As with the other
// direct writes, an error is an *apierrors.StatusError.
func (s *Server) Create(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Create, "", o, nil /* query */)
}

// Update replaces an object with a copy of o.
func (s *Server) Update(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Update, "", o, nil /* query */)
}

// UpdateStatus replaces an object's status through its status subresource.
func (s *Server) UpdateStatus(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Update, subStatus, o, nil /* query */)
}

// UpdateStatusStrictly is UpdateStatus, except that it refuses a field which the kind lacks instead of dropping it.
func (s *Server) UpdateStatusStrictly(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Update, subStatus, o, url.Values{"fieldValidation": {metav1.FieldValidationStrict}})
}

// Delete deletes an object, with background propagation.
func (s *Server) Delete(k Key) error { return s.DeleteWith(k, metav1.DeletePropagationBackground) }

// DeleteWith deletes an object with the given propagation to its dependents.
func (s *Server) DeleteWith(k Key, policy metav1.DeletionPropagation) error {
	r, err := directRequest(s.types.byKind[schema.GroupKind{Group: k.Group, Kind: k.Kind}], Delete, k, "")
	if err != nil {
		return err
	}
	e, err := s.findTarget(r)
	if err != nil {
		return err
	}
	if _, err := s.deleteEntry(e, withPropagation(policy)); err != nil {
		return err
	}
	return nil
}

// writeDirectly serves a create or an update of o as if it had come over HTTP, and returns the
// resulting object.
func (s *Server) writeDirectly(verb Verb, subresource string, o *object, query url.Values) (*object, error) {
	gvk := o.GroupVersionKind()
	key := Key{Group: gvk.Group, Kind: gvk.Kind, Namespace: o.GetNamespace(), Name: o.GetName()}
	r, err := directRequest(s.types.byGVK[gvk], verb, key, subresource)
	if err != nil {
		return nil, err
	}
	// Going through JSON copies o, and gives its numbers their wire types.
	body, encodeErr := json.Marshal(o.Object)
	if encodeErr != nil {
		return nil, apierrors.NewBadRequest(encodeErr.Error())
	}
	r.body = body
	r.query = query
	if err := cmp.Or(s.types.readSchemas(r), s.checkTargetVersion(r)); err != nil {
		return nil, err
	}
	w, err := s.write(r)
	if err != nil {
		return nil, err
	}
	return r.res.inVersion(w.entry.object), nil
}

// directRequest builds the Request that Parse would have built for a verb and an object. res
// is nil if the kind is unknown.
func directRequest(res *resource, verb Verb, k Key, subresource string) (*Request, *apierrors.StatusError) {
	if res == nil {
		return nil, notModelled(fmt.Sprintf("the kind %s is unknown, or not served at this version: is its CRD missing?", schema.GroupKind{Group: k.Group, Kind: k.Kind}))
	}
	if what := res.unsupportedReason(verb, subresource); what != "" {
		return nil, notModelled(what)
	}
	r := &Request{
		Verb: verb, Group: k.Group, Kind: k.Kind, Namespace: res.effectiveNamespace(k.Namespace), Name: k.Name, Subresource: subresource,
		res: res, userAgent: directManager,
	}
	return r, r.checkRoute()
}

// effectiveNamespace returns "" for a cluster-scoped kind, and otherwise the given namespace,
// or default if that is empty.
func (r *resource) effectiveNamespace(namespace string) string {
	if !r.namespaced {
		return ""
	}
	return cmp.Or(namespace, metav1.NamespaceDefault)
}
