package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// fieldManagers returns a function that gives res's field manager for each
// subresource. They are built on first use, since most kinds are never written.
func fieldManagers(res *resource, all versions, types func() (managedfields.TypeConverter, error)) func() (map[string]*managedfields.FieldManager, error) {
	return sync.OnceValues(func() (map[string]*managedfields.FieldManager, error) {
		converter, err := types()
		if err != nil {
			return nil, err
		}
		build := managedfields.NewDefaultFieldManager
		if res.isCustom() {
			build = managedfields.NewDefaultCRDFieldManager
		}
		managers := map[string]*managedfields.FieldManager{}
		for sub, fixed := range res.subresources {
			ignored := map[fieldpath.APIVersion]*fieldpath.Set{}
			if fixed != "" {
				ignored[fieldpath.APIVersion(res.gvk.GroupVersion().String())] = fieldpath.NewSet(fieldpath.MakePathOrDie(fixed))
			}
			managers[sub], err = build(converter, all, all, all, res.gvk, res.gvk.GroupVersion(), sub, fieldpath.NewExcludeFilterSetMap(ignored))
			if err != nil {
				return nil, err
			}
		}
		return managers, nil
	})
}

// recordOwnership sets o's managedFields for a write other than an apply. Like
// the real server, it drops them if o does not fit every owner's schema.
func (s *Server) recordOwnership(r *Request, o, current *object) {
	if s.config.Unowned {
		return
	}
	key := r.precedentKey(o, current)
	if key == nil {
		after, _ := r.ownersAfter(o, current)
		setOwners(o, after)
		s.restamp(o, current, r, metav1.ManagedFieldsOperationUpdate)
		return
	}
	after, ok := r.res.precedents.find(key)
	if !ok {
		if after, ok = r.ownersAfter(timeless(o, nil), timeless(current, owners(current))); ok {
			r.res.precedents.remember(key, after)
		}
	}
	setOwners(o, withTimes(after, owners(current), s.stamp()))
}

func (r *Request) ownersAfter(o, current *object) (after []any, ok bool) {
	managers, err := r.res.ownership()
	if err != nil {
		return nil, false
	}
	updated, err := managers[r.Subresource].Update(current, o, r.manager())
	if err != nil {
		return nil, false
	}
	return owners(asObject(updated)), true
}

// mergeIntent returns the result of a server-side apply, sharing nothing with current.
func (s *Server) mergeIntent(r *Request, current *object) (*object, *apierrors.StatusError) {
	intent, failure := r.takeObject()
	if failure != nil {
		return nil, failure
	}
	managers, err := r.res.ownership()
	if err != nil {
		return nil, asStatusError(err)
	}
	merged, err := managers[r.Subresource].Apply(current, intent, r.manager(), r.flag("force"))
	if err != nil {
		return nil, r.applyFailure(err, intent)
	}
	o, err := decodeJSON(encode(asObject(merged).Object))
	if err != nil {
		return nil, asStatusError(err)
	}
	s.restamp(o, current, r, metav1.ManagedFieldsOperationApply)
	if r.res.isCustom() && r.Subresource == "" {
		r.residue = emptyMetadata(o)
	}
	return o, nil
}

// emptyMetadata names the empty collections in o's metadata. After an apply the
// real server stores them, and drops them each time it reads.
func emptyMetadata(o *object) string {
	var names string
	for _, key := range []string{"annotations", "finalizers", "labels", "ownerReferences"} {
		if v, ok := metadata(o)[key]; ok && (v == nil || equal(v, []any{}) || equal(v, map[string]any{})) {
			names += key + " "
		}
	}
	return names
}

// applyFailure takes the map order out of a field manager's error.
func (r *Request) applyFailure(err error, intent *object) *apierrors.StatusError {
	failure := asStatusError(err)
	status := &failure.ErrStatus
	switch {
	case status.Details != nil:
		slices.SortFunc(status.Details.Causes, func(a, b metav1.StatusCause) int {
			return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
		})
	case strings.Contains(status.Message, undeclared):
		// The library stops at whichever such field it meets first.
		unknown, _ := r.res.rules.normalise(intent.DeepCopy(), nil, true)
		slices.Sort(unknown)
		status.Message = fmt.Sprintf("cannot apply: %s: %s", cmp.Or(strings.Join(unknown, ", "), "in another owner's version"), undeclared)
	default:
		lines := strings.Split(status.Message, "\n")
		slices.Sort(lines[1:])
		status.Message = strings.Join(lines, "\n")
	}
	return failure
}

const undeclared = "field not declared in schema"

// versions is the scheme that a field manager needs, for the versions of one kind.
type versions []*resource

func (v versions) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	for _, res := range v {
		if res.gvk == gvk {
			return res.rules.empty(), nil
		}
	}
	return nil, runtime.NewNotRegisteredErrForKind("fakekube", gvk)
}

func (v versions) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	for _, res := range v {
		if gvk, ok := target.KindForGroupVersionKinds([]schema.GroupVersionKind{res.gvk}); ok && gvk == res.gvk {
			return forOwnership(res, asObject(in)), nil
		}
	}
	return nil, runtime.NewNotRegisteredGVKErrForTarget("fakekube", in.GetObjectKind().GroupVersionKind(), target)
}

// forOwnership converts without pruning, which the real server does only on the way to and from storage.
func forOwnership(res *resource, o *object) *object {
	if !res.isCustom() || o.GroupVersionKind() == res.gvk {
		return res.from(o)
	}
	o = editable(o)
	o.SetGroupVersionKind(res.gvk)
	return o
}

// Default does nothing, because the result of an apply is normalised afterwards.
func (versions) Default(runtime.Object) {}

func (versions) Convert(in, out, _ any) error {
	return fmt.Errorf("cannot convert %T to %T", in, out)
}

func (versions) ConvertFieldLabel(_ schema.GroupVersionKind, label, value string) (string, string, error) {
	return label, value, nil
}

// asObject unwraps what a field manager returns, which is of the type that it was given.
func asObject(o runtime.Object) *object {
	if u, ok := o.(*object); ok {
		return u
	}
	return untyped(o)
}
