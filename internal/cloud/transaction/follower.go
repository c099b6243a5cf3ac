package transaction

import (
	"context"

	"github.com/soaksim/soaksim/fakecloud"
)

// A Follower is given what a plain get or list has found, at the instant when that takes effect. It may read
// more through the Tx as a part of the same call, and is bound by the rules of a transaction. The caller gets the same
// copies of the resources, and so sees what the follower changes in their Fields.
type Follower func(tx Tx, found []fakecloud.Resource)

type followerKey struct{}

// WithFollower returns a context whose gets and lists have a follower. Unlike a transaction, that also works through
// a user's wrapper of the cloud.
func WithFollower(ctx context.Context, f Follower) context.Context {
	return context.WithValue(ctx, followerKey{}, f)
}

// FollowerOf returns the follower that a context has, or nil.
func FollowerOf(ctx context.Context) Follower {
	f, _ := ctx.Value(followerKey{}).(Follower)
	return f
}
