package runtime

import (
	"context"
	"errors"
	"fmt"
)

// tokenStrategy is the recovery strategy for APIs with idempotency tokens. When it is unclear
// whether a resource exists, it replays the create: it sends it again under the same token.
type tokenStrategy[T Managed] struct {
	haltingStrategy[T]
	creator TokenCreator[T]
}

func (s tokenStrategy[T]) sendCreate(ctx context.Context) (string, error) {
	return s.creator.CreateWithToken(ctx, s.mg, s.attempt.token())
}

// tokenExpired reports whether the API may have forgotten the token by the time a replay
// arrives. It allows for the replay taking as long as the reconcile's timeout.
func (s tokenStrategy[T]) tokenExpired() bool {
	return s.clock.Since(s.attempt.Began) >= s.creator.TokenLifetime()-s.timeout
}

// resolveOpenAttempt replays a create whose outcome is unknown. It does so even if the object
// is being deleted and the replay makes the resource, because only then can an earlier create
// that is still in flight no longer make one.
func (s tokenStrategy[T]) resolveOpenAttempt(ctx context.Context) (phase, error) {
	if s.tokenExpired() {
		return phaseCreating, s.halt(ctx, "the token of an unfinished create has expired")
	}
	// Announcing the replay keeps the first sender from closing the attempt as rejected.
	s.attempt.Sends++
	s.setAttempt(s.mg, s.attempt)
	if err := s.save(ctx, "announce the replay"); err != nil {
		return phaseCreating, err
	}
	name, err := s.sendCreate(ctx)
	switch {
	case err == nil:
		return phaseCreating, s.recordSuccess(ctx, name)
	case errors.Is(err, ErrTokenSpent):
		return phaseCreating, s.recordFailure(ctx, attemptSpent)
	case errors.Is(err, ErrTokenMismatch):
		return phaseCreating, s.halt(ctx, "an unfinished create made a resource, and the spec has changed since")
	default:
		// Even a definite error says nothing about the calls before this one.
		return phaseCreating, fmt.Errorf("cannot replay the create: %w", err)
	}
}

// isGone replays the create of a resource that a read missed, and reports that it is gone if
// the API says that the token is spent. Once the token has expired it halts instead, unless
// the object is being deleted and its resource has been seen.
func (s tokenStrategy[T]) isGone(ctx context.Context) (bool, error) {
	if s.tokenExpired() {
		if s.deleting() && s.attempt.Seen {
			return s.confirmGone(ctx, s.gracePeriod)
		}
		return false, s.halt(ctx, s.attempt.ID+" is missing, and its token has expired")
	}
	name, err := s.sendCreate(ctx)
	switch {
	case errors.Is(err, ErrTokenSpent):
		return true, nil
	case errors.Is(err, ErrTokenMismatch), err == nil && name == s.attempt.ID:
		return false, nil
	case err == nil:
		// The API has forgotten the token and made a new resource, which must be recorded.
		return false, s.recordSuccess(ctx, name)
	default:
		return false, fmt.Errorf("cannot replay the create: %w", err)
	}
}
