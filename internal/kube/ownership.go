package kube

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
)

// lazyFieldManagers returns a function that gives res's field manager for each subresource. A
// field manager is Kubernetes' own code for server-side apply and for managedFields. They are
// built on first use, since most kinds are never written.
func lazyFieldManagers(res *resource, all versionScheme, types func() (managedfields.TypeConverter, error)) func() (map[string]*managedfields.FieldManager, error) {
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
		for sub, protectedField := range res.subresources {
			reset, err := resetFields(build, converter.ObjectToTyped, res.gvk.GroupVersion(), protectedField)
			if err != nil {
				return nil, err
			}
			managers[sub], err = build(converter, all, all, all, res.gvk, res.gvk.GroupVersion(), sub, reset)
			if err != nil {
				return nil, err
			}
		}
		return managers, nil
	})
}

// recordOwnership sets o's managedFields for a write other than an apply. current is the
// object before the write. Like the real server, it drops managedFields if o does not fit the
// schema of every version that they refer to.
func (s *Server) recordOwnership(r *Request, o, current *object) {
	if s.config.OmitManagedFields {
		return
	}
	key := r.managedFieldsCacheKey(o, current)
	if key == nil {
		after, _ := r.computeManagedFields(o, current)
		setManagedFields(o, after)
		s.correctManagerTime(o, current, r, metav1.ManagedFieldsOperationUpdate)
		return
	}
	after, ok := r.res.managedFieldsCache.get(key)
	if !ok {
		after, ok = r.computeManagedFields(withoutTimes(o, nil), withoutTimes(current, managedFields(current)))
		if ok {
			r.res.managedFieldsCache.put(key, after)
		}
	}
	setManagedFields(o, withTimes(after, managedFields(current), s.timestamp()))
}

// computeManagedFields asks the field manager for the managedFields after an update from
// current to o. ok is false if it fails.
func (r *Request) computeManagedFields(o, current *object) (after []any, ok bool) {
	managers, err := r.res.fieldManagers()
	if err != nil {
		return nil, false
	}
	updated, err := managers[r.Subresource].Update(current, o, r.managerName())
	if err != nil {
		return nil, false
	}
	return managedFields(asObject(updated)), true
}

// asObject unwraps what a field manager returns, which is of the type that it was given.
func asObject(o runtime.Object) *object {
	if u, ok := o.(*object); ok {
		return u
	}
	return toObject(o)
}
