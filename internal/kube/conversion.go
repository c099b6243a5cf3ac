package kube

import (
	"cmp"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Some kinds are converted between their versions by code that the model lacks, such as a CRD's webhook. An
// object of such an unconvertible kind stays in the version in which it was created, be that the storage
// version or not. Whatever would show it to a client in another version is refused as not modelled.

// canShow reports whether the resource can serve a stored object.
func (r *resource) canShow(e *entry) bool {
	return !r.unconvertible || e.object.GroupVersionKind() == r.gvk
}

// checkVersion refuses to serve the entries if one of them would need converting.
func (r *resource) checkVersion(entries ...*entry) *apierrors.StatusError {
	for _, e := range entries {
		if !r.canShow(e) {
			return notModelled(fmt.Sprintf(
				"converting the %s %q from %s to %s is not modelled: use one version of that kind, in the controller and in the manifests",
				r.gvk.GroupKind(), e.name.name, e.object.GroupVersionKind().Version, r.gvk.Version))
		}
	}
	return nil
}

// checkTargetVersion refuses a request that names an object which would need converting. A create is let
// through, since it never reads an object that exists.
func (s *Server) checkTargetVersion(r *Request) *apierrors.StatusError {
	if r.Verb == Discovery || r.Verb == Create || !r.res.unconvertible {
		return nil
	}
	if e := s.find(r.res, r.target()); e != nil {
		return r.res.checkVersion(e)
	}
	return nil
}

// checkVersion refuses a change whose event the watch would need converted.
func (w *Watch) checkVersion(change transition) *apierrors.StatusError {
	e := cmp.Or(change.next, change.old)
	if w.res.canShow(e) || !w.selector.matches(change.old) && !w.selector.matches(change.next) {
		return nil
	}
	return w.res.checkVersion(e)
}

// versionOf returns the resource in whose version an entry holds its object.
func (t *Types) versionOf(e *entry) *resource {
	if e.res.unconvertible {
		return t.byGVK[e.object.GroupVersionKind()]
	}
	return e.res
}
