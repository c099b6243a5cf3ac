package kube

import (
	"cmp"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// directManager owns the fields that are written without HTTP.
const directManager = "soaksim"

// A Key identifies an object. An empty Namespace on a namespaced kind means
// default, and a Namespace on a cluster-scoped kind is ignored.
type Key struct{ Group, Kind, Namespace, Name string }

// Get returns the stored object, which must not be mutated, or nil.
func (s *Server) Get(k Key) *unstructured.Unstructured {
	res := s.types.byKind[schema.GroupKind{Group: k.Group, Kind: k.Kind}]
	if res == nil {
		return nil
	}
	if e := s.find(res, name{res.scope(k.Namespace), k.Name}); e != nil {
		return res.from(e.object)
	}
	return nil
}

// Create stores a copy of o under the same rules as over HTTP, but with its
// namespace read as in a Key. The result must not be mutated. As with the other
// direct writes, an error is an *apierrors.StatusError.
func (s *Server) Create(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Create, "", o)
}

// Update replaces an object with a copy of o.
func (s *Server) Update(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Update, "", o)
}

// UpdateStatus replaces an object's status through its status subresource.
func (s *Server) UpdateStatus(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.writeDirectly(Update, subStatus, o)
}

// Delete deletes an object, with background propagation.
func (s *Server) Delete(k Key) error {
	r, err := directRequest(s.types.byKind[schema.GroupKind{Group: k.Group, Kind: k.Kind}], Delete, k, "")
	if err != nil {
		return err
	}
	e, err := s.existing(r)
	if err != nil {
		return err
	}
	if _, err := s.deleteEntry(e, propagate(metav1.DeletePropagationBackground)); err != nil {
		return err
	}
	return nil
}

func (s *Server) writeDirectly(verb Verb, subresource string, o *object) (*object, error) {
	gvk := o.GroupVersionKind()
	r, err := directRequest(s.types.byGVK[gvk], verb, Key{gvk.Group, gvk.Kind, o.GetNamespace(), o.GetName()}, subresource)
	if err != nil {
		return nil, err
	}
	// Going through JSON copies o, and gives its numbers their wire types.
	body, encodeErr := json.Marshal(o.Object)
	if encodeErr != nil {
		return nil, apierrors.NewBadRequest(encodeErr.Error())
	}
	r.body = body
	w, err := s.write(r)
	if err != nil {
		return nil, err
	}
	return r.res.from(w.entry.object), nil
}

func directRequest(res *resource, verb Verb, k Key, subresource string) (*Request, *apierrors.StatusError) {
	if res == nil {
		return nil, notModelled(fmt.Sprintf("the kind %s is unknown, or not served at this version: is its CRD missing?", schema.GroupKind{Group: k.Group, Kind: k.Kind}))
	}
	if what := res.unsupported(verb, subresource); what != "" {
		return nil, notModelled(what)
	}
	r := &Request{
		Verb: verb, Group: k.Group, Kind: k.Kind, Namespace: res.scope(k.Namespace), Name: k.Name, Subresource: subresource,
		res: res, agent: directManager,
	}
	return r, r.checkRoute()
}

func (r *resource) scope(namespace string) string {
	if !r.namespaced {
		return ""
	}
	return cmp.Or(namespace, metav1.NamespaceDefault)
}
