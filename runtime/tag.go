package runtime

import (
	"context"
	"fmt"
	"slices"
)

// tagStrategy is the recovery strategy that tags each resource as it creates it. When it is
// unclear whether a resource exists, it searches for the tag for as long as a search can lag.
type tagStrategy[T Managed] struct {
	*reconciliation[T]
	creator TagCreator[T]
	// found is the result of this reconcile's search, once searched is set.
	found    []Tagged
	searched bool
}

func (s *tagStrategy[T]) sendCreate(ctx context.Context) (string, error) {
	return s.creator.CreateWithTag(ctx, s.mg, Tag{Owner: s.attempt.Owner, Attempt: s.attempt.Number})
}

// search returns the resources that any attempt of this object has created. It asks the API only
// once in a reconcile, because a reconcile that needs more reads than a throttle lets through
// at once would fail at each retry.
func (s *tagStrategy[T]) search(ctx context.Context) ([]Tagged, error) {
	if !s.searched {
		found, err := s.creator.Search(ctx, s.mg, s.attempt.Owner)
		if err != nil {
			return nil, fmt.Errorf("cannot search by tag: %w", err)
		}
		s.found = found
		s.searched = true
	}
	return slices.Clone(s.found), nil
}

// resolveOpenAttempt searches for the resource of a create whose outcome is unknown. It
// records success if it finds it, and failure once the search bound has passed without it.
func (s *tagStrategy[T]) resolveOpenAttempt(ctx context.Context) (phase, error) {
	// Only a search that begins after the wait can prove anything.
	waitIsOver := s.memory.waitElapsed(s.clock, s.attempt, s.searchBound)
	found, err := s.search(ctx)
	if err != nil {
		return phaseCreating, err
	}
	if i := slices.IndexFunc(found, func(t Tagged) bool { return t.Attempt == s.attempt.Number }); i >= 0 {
		return phaseCreating, s.recordSuccess(ctx, found[i].ExternalName)
	}
	if waitIsOver {
		return phaseCreating, s.recordFailure(ctx, attemptSpent)
	}
	return phaseCreating, nil
}

// isGone reports whether a resource that a read missed has also been absent from searches for
// the whole search bound. If a search finds it and the object is being deleted, isGone deletes
// it.
func (s *tagStrategy[T]) isGone(ctx context.Context) (bool, error) {
	waitIsOver := s.memory.waitElapsed(s.clock, s.attempt, s.searchBound)
	found, err := s.search(ctx)
	if err != nil {
		return false, err
	}
	if !slices.ContainsFunc(found, func(t Tagged) bool { return t.ExternalName == s.attempt.ID }) {
		return waitIsOver, nil
	}
	s.memory.stopWaiting()
	if s.deleting() {
		return false, s.delete(ctx, s.mg)
	}
	return false, nil
}

// deleteSurplus deletes the resources that carry the object's tag but that it does not use,
// and reports whether there were any. It spares those of a later attempt, which a stale copy
// of the object does not know of. It does nothing for an object whose resource a person chose.
func (s *tagStrategy[T]) deleteSurplus(ctx context.Context) (bool, error) {
	if s.attempt.Adopted || s.attempt.Number == 0 {
		return false, nil
	}
	found, err := s.search(ctx)
	if err != nil {
		return false, err
	}
	found = slices.DeleteFunc(found, func(t Tagged) bool {
		fromLaterAttempt := t.Attempt > s.attempt.Number
		inUse := t.ExternalName == s.attempt.ID && (!s.deleting() || s.orphaning())
		return fromLaterAttempt || inUse
	})
	for _, t := range found {
		surplus := s.mg.DeepCopyObject().(T)
		annotate(surplus, annotationExternalName, t.ExternalName)
		if err := s.delete(ctx, surplus); err != nil {
			return true, err
		}
	}
	return len(found) > 0, nil
}
