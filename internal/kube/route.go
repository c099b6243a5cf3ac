package kube

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// route sets r's verb, resource, namespace, name and subresource from the method and the path.
// Apart from discovery, a path is /api/VERSION or /apis/GROUP/VERSION, followed by
// [/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]].
func (t *Types) route(r *Request, method string) {
	var gv schema.GroupVersion
	parts := strings.Split(strings.TrimPrefix(r.path, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) > 2:
		gv = schema.GroupVersion{Version: parts[1]}
		parts = parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		gv = schema.GroupVersion{Group: parts[1], Version: parts[2]}
		parts = parts[3:]
	case method == http.MethodGet && (parts[0] == "api" || parts[0] == "apis" || r.path == "/version"):
		r.Verb = Discovery
		return
	default:
		r.Unsupported = "this path is not modelled"
		return
	}
	// In namespaces/NAME/status and namespaces/NAME/finalize, the Namespace is itself the object.
	if parts[0] == "namespaces" && len(parts) > 2 && parts[2] != subStatus && parts[2] != subFinalize {
		r.Namespace = parts[1]
		parts = parts[2:]
	}
	if len(parts) > 1 {
		r.Name = parts[1]
		r.Subresource = strings.Join(parts[2:], "/")
	}
	r.Group = gv.Group
	r.Verb = r.verbOf(method)
	r.res = t.byPath[gv.WithResource(parts[0])]
	if r.res == nil {
		r.Unsupported = fmt.Sprintf("%s has no resource %q: is its CRD missing?", gv, parts[0])
		return
	}
	r.Kind = r.res.gvk.Kind
	r.Unsupported = r.res.unsupportedReason(r.Verb, r.Subresource)
	r.malformed = cmp.Or(r.checkRoute(), r.malformed)
}

// verbOf returns the verb that an HTTP method means for r's path. A method that has no meaning
// there is returned as it is, for checkRoute to refuse.
func (r *Request) verbOf(method string) Verb {
	named := r.Name != ""
	switch {
	case method == http.MethodGet && named:
		return Get
	case method == http.MethodGet && r.boolParam("watch"):
		return WatchVerb
	case method == http.MethodGet:
		return List
	case method == http.MethodPost && !named:
		return Create
	case method == http.MethodPut && named:
		return Update
	case method == http.MethodPatch && named:
		return Patch
	case method == http.MethodDelete && named:
		return Delete
	case method == http.MethodDelete:
		return DeleteCollection
	default:
		return Verb(method)
	}
}

// checkRoute returns the real server's error for a subresource, a namespace or a verb that the
// resource does not have.
func (r *Request) checkRoute() *apierrors.StatusError {
	_, knownSubresource := r.res.subresources[r.Subresource]
	allNamespaces := r.res.namespaced && r.Namespace == ""
	strayNamespace := !r.res.namespaced && r.Namespace != ""
	switch {
	case !knownSubresource && r.res.isCustom():
		return apierrors.NewNotFound(r.res.groupResource(), r.Name)
	case !knownSubresource, strayNamespace, allNamespaces && r.Name != "":
		return noSuchPath()
	case !slices.Contains(r.res.verbs(r.Subresource), string(r.Verb)), allNamespaces && r.Verb != List && r.Verb != WatchVerb:
		return apierrors.NewMethodNotSupported(r.res.groupResource(), string(r.Verb))
	default:
		return nil
	}
}
