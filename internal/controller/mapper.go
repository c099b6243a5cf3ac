package controller

import (
	"net/http"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// NewMapper returns a REST mapper that any number of hosts, in any bubbles, may share.
func NewMapper(discovery http.RoundTripper) (meta.RESTMapper, error) {
	mapper, err := apiutil.NewDynamicRESTMapper(restConfig(discovery), &http.Client{Transport: discovery})
	return &rememberingMapper{RESTMapper: mapper}, err
}

// A rememberingMapper keeps each mapping, since the kinds never change. The usual mapper searches every API group at
// each read from a cache, and a large provider has hundreds.
type rememberingMapper struct {
	meta.RESTMapper
	// mappings holds a meta.RESTMapping for each schema.GroupVersionKind, whose Version lists those that were asked for.
	mappings sync.Map
}

func (m *rememberingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	key := kind.WithVersion(strings.Join(versions, ","))
	if known, ok := m.mappings.Load(key); ok {
		return new(known.(meta.RESTMapping)), nil
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if err == nil {
		m.mappings.Store(key, *mapping)
	}
	return mapping, err
}
