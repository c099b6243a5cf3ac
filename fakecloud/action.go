package fakecloud

import (
	"context"

	"github.com/soaksim/soaksim/internal/calls"
)

// WithAction names the calls that are made under the returned context, as in "CreateRoute". Stories
// show that name, and a scenario's fault can aim at it. Packages rest and ec2 name their own calls.
func WithAction(ctx context.Context, name string) context.Context {
	return calls.WithAction(ctx, name)
}

// Capabilities say what a scenario can ask of an API. If an API has a method Capabilities() Capabilities,
// a scenario that asks for anything else is refused before it runs.
type Capabilities struct {
	// Actions holds every name that the API gives a call.
	Actions []string
	// Pages is set if some list comes in pages, and Operations if some write returns an operation to poll.
	Pages, Operations bool
	// Immediate is set if every one of its kinds is.
	Immediate bool
}
