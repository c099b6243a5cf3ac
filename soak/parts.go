package soak

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// hasParts reports whether the Kind says how many resources an object needs, and not just which IDs it holds.
func (r kindReader) hasParts() bool {
	k := r.kind
	return k.Parts != nil || k.IDInSecret != nil || k.FoundBy != nil || k.NoResource
}

// parts returns the resources that an object needs, however its Kind describes them.
func (r kindReader) parts(u *unstructured.Unstructured) []Part {
	k := r.kind
	switch {
	case k.IDInSecret != nil:
		return []Part{{IDInSecret: k.IDInSecret(u), Wants: ownOrZero(u, k.Wants)}}
	case k.FoundBy != nil:
		return []Part{{FoundBy: func(found fakecloud.Resource) bool { return k.FoundBy(u, found) }, Wants: ownOrZero(u, k.Wants)}}
	}
	return ownOrZero(u, k.Parts)
}

// readParts fills in the resources that an object needs, and their IDs as far as it has them.
func (r kindReader) readParts(u *unstructured.Unstructured, around iteration.Surroundings, state *history.Object) {
	for _, p := range r.parts(u) {
		part := history.Part{Kind: cmp.Or(p.Resource, r.kind.Resource), Wants: p.Wants}
		if p.FoundBy != nil {
			part.IDs = around.Search(func(found fakecloud.Resource) bool {
				return (part.Kind == "" || part.Kind == found.Kind) && p.FoundBy(found)
			})
		} else if id := cmp.Or(p.ID, p.IDInSecret.read(u, around)); id != "" {
			part.IDs = []string{id}
		}
		state.Parts = append(state.Parts, part)
		for _, id := range part.IDs {
			if !slices.Contains(state.IDs, id) {
				state.IDs = append(state.IDs, id)
			}
		}
	}
	state.NoResource = len(state.Parts) == 0
}

// checkOn tries the Kind's functions on a sample object. It refuses a kind of resource or of child that
// does not exist, since the check that depends on it would never fire.
func (r kindReader) checkOn(u *unstructured.Unstructured, resources []string, types *kube.Types) error {
	var errs []error
	for _, p := range r.parts(u) {
		errs = append(errs, r.kind.checkResource(p.Resource, resources))
	}
	for _, child := range slices.Sorted(maps.Keys(ownOrZero(u, r.kind.Children))) {
		if known := types.KindNames(); !slices.Contains(known, child) {
			errs = append(errs, fmt.Errorf("the kind %s wants children of the unknown kind %q; did you mean %q?", r.kind.Name, child, suggest.Nearest(child, known)))
		}
	}
	return errors.Join(errs...)
}
