// Package calls has the small things about calls that many parts of soaksim need to agree on, and that users do not.
package calls

import (
	"cmp"
	"context"

	"github.com/soaksim/soaksim/history"
)

// GoingToFail is the Detail of an update that the cloud has accepted, and whose operation will fail.
const GoingToFail = "accepted, but its operation is going to fail"

// IsCloudWrite reports whether an op creates, updates or deletes a resource.
func IsCloudWrite(op history.Op) bool {
	return op == history.CloudCreate || op == history.CloudUpdate || op == history.CloudDelete
}

// Label returns a call's Action or, if it has none, its Op.
func Label(c *history.Call) string { return cmp.Or(c.Action, string(c.Op)) }

// Pattern returns the pattern of the calls that a fault with this op and action can match. That is the op or, if only
// the action is given, every call to the cloud.
func Pattern(op history.Op, action string) history.Op {
	if op == "" && action != "" {
		return "cloud.*"
	}
	return op
}

type actionKey struct{}

// WithAction is fakecloud.WithAction.
func WithAction(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, actionKey{}, name)
}

// ActionOf returns the name that WithAction gave a context, or "".
func ActionOf(ctx context.Context) string {
	name, _ := ctx.Value(actionKey{}).(string)
	return name
}
