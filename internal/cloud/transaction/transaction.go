// Package transaction is the side of the cloud that soaksim's own wire protocols use. One request of
// a protocol is one transaction: a single call, in which any number of reads and writes happen at once.
package transaction

import (
	"context"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// A Runner is a fakecloud.Cloud that can run transactions.
type Runner interface {
	// Transact makes one call. When that takes effect, it runs serve on the scheduler's goroutine, so
	// serve must not block. What serve has written to may be read only if the result is nil.
	Transact(ctx context.Context, intent Intent, serve func(Tx) error) error
}

// An Intent says what a transaction is for. The history records it, and faults are matched against it.
type Intent struct {
	Op history.Op
	// Key is the resource that the call addresses. Either half may be empty.
	Key fakecloud.Key
	// Token and Name are those of the resource that the call is to create.
	Token, Name string
	// Resolve, if set, gives the Op and the Key where those depend on what exists. It must only read.
	Resolve func(Tx) (history.Op, fakecloud.Key)
}

// A Tx adds to fakecloud.Tx what only soaksim's own protocols need.
type Tx interface {
	fakecloud.Tx

	// Peek returns a resource that truly exists, however new it is.
	Peek(k fakecloud.Key) (fakecloud.Resource, bool)
	// Related is Peek for a resource that decides how a read shows another. It lags if its kind's RelationsLag.
	Related(k fakecloud.Key) (fakecloud.Resource, bool)
	// CreateWith is Create, with complete to add fields to the new resource once it has its ID. A request
	// that repeats a token is compared without those.
	CreateWith(r fakecloud.CreateRequest, complete func(*fakecloud.Resource)) (fakecloud.Resource, error)
	// Replace is CreateWith for a resource that takes the place of old, which the cloud deletes.
	Replace(old fakecloud.Key, r fakecloud.CreateRequest, complete func(*fakecloud.Resource)) (fakecloud.Resource, error)
	// UpdateSlowly is Update for a change that takes the scenario's updateTime. One that is going to fail
	// changes nothing.
	UpdateSlowly(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error)
	// Repair is Update for a resource whose create has failed. It also starts that create again.
	Repair(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error)

	// Read is Get, and Search is List, with a choice of what they show.
	Read(k fakecloud.Key, show Showing) (fakecloud.Resource, error)
	Search(q fakecloud.Query, show Showing, matches func(fakecloud.Resource) bool) ([]fakecloud.Resource, error)
	// Position is a resource's place in lists, or 0 if there never was one. It grows with each new resource, so a
	// cursor can hold it.
	Position(k fakecloud.Key) int
	// PageLimit is the most items that the scenario lets a page hold, or 0.
	PageLimit() int

	// Tombstones returns the soft-deleted resources of a kind, free of lag.
	Tombstones(kind string) []fakecloud.Resource

	// StartOperation returns the operation that stands for the transaction's latest write. A write that
	// repeats an earlier one, under its token or while that is under way, gets the earlier one's operation.
	// The scenario's operationLifetime overrides lifetime, and zero means for ever.
	StartOperation(ids fakecloud.IDFormat, lifetime time.Duration, labels map[string]string) Operation
	// PollOperation returns an operation as polls see it. The result is false if they see none.
	PollOperation(id string) (Operation, bool)

	// Secret returns a new random text.
	Secret() string
	// Note adds a few words to the call's line in stories.
	Note(detail string)
}

// Showing says which resources a read shows.
type Showing int

// What a read can show.
const (
	Existing Showing = iota
	SoftDeleted
	ExistingAndSoftDeleted
)

// An Operation is the cloud's record of a write that may take time.
type Operation struct {
	ID string
	// Op is the sort of write, and Action the name of the call that asked for it.
	Op     history.Op
	Action string
	// Resource is the one that was written to, as it was when the operation began or, if it is Done, ended.
	Resource     fakecloud.Resource
	Done, Failed bool
	// Ended is zero unless the operation is Done.
	Began, Ended time.Time
	// Labels are the protocol's own.
	Labels map[string]string
}
