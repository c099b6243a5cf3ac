package runtime

import (
	"context"
	"fmt"
)

// A recoveryStrategy is the part of a reconcile that depends on the Recovery option: how a
// create is sent, and what is done when it is unclear whether a resource exists.
type recoveryStrategy interface {
	// sendCreate makes the create call for the current attempt.
	sendCreate(ctx context.Context) (externalName string, err error)
	// resolveOpenAttempt finds out what became of a create whose outcome is unknown.
	resolveOpenAttempt(ctx context.Context) (phase, error)
	// isGone reports whether the resource of a successful create is really gone, after a read
	// past the grace period has missed it. It may return errHalted.
	isGone(ctx context.Context) (bool, error)
	// deleteSurplus deletes the resources that were created for the object but that it does
	// not use, and reports whether it found any.
	deleteSurplus(ctx context.Context) (bool, error)
}

// chooseStrategy returns the strategy for the Recovery option, or an error if the client lacks
// the methods that it needs.
func (rc *reconciliation[T]) chooseStrategy() (recoveryStrategy, error) {
	switch rc.recovery {
	case RecoverByToken:
		if creator, ok := rc.external.(TokenCreator[T]); ok {
			return tokenStrategy[T]{haltingStrategy: haltingStrategy[T]{rc}, creator: creator}, nil
		}
		return nil, fmt.Errorf("recovery by token needs a TokenCreator, and %T is none", rc.external)
	case RecoverByTag:
		if creator, ok := rc.external.(TagCreator[T]); ok {
			return &tagStrategy[T]{reconciliation: rc, creator: creator}, nil
		}
		return nil, fmt.Errorf("recovery by tag needs a TagCreator, and %T is none", rc.external)
	}
	// Without recovery no attempt is tracked, so only sendCreate and deleteSurplus are ever called.
	return haltingStrategy[T]{rc}, nil
}
