package ec2

import (
	"context"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// createOperation returns an operation that creates a resource. Its response holds the
// rendered resource in an element with the given name.
func createOperation(r fakecloud.CreateRequest, name string, render func(fakecloud.Resource) []element) operation {
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		made, err := c.Create(ctx, r)
		if err != nil {
			return nil, err
		}
		return []element{node(name, render(made)...), optionalLeaf("clientToken", r.Token)}, nil
	}
}

// updateOperation returns an operation that applies change to a resource and then responds
// with reply.
func updateOperation(k fakecloud.Key, reply []element, change func(*fakecloud.Resource) error) operation {
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		_, err := c.Update(ctx, k, change)
		return reply, err
	}
}

// replaceNotFound returns an operation that fails with instead wherever op fails with
// NotFound. It is for requests that give the ID of an association, whose error must not name
// the resource that holds the association.
func (op operation) replaceNotFound(instead error) operation {
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		reply, err := op(ctx, c)
		if fakecloud.CodeOf(err) == fakecloud.NotFound {
			return nil, instead
		}
		return reply, err
	}
}

// deleteAction returns the handler of a kind's Delete action. idParam is the parameter that
// holds the resource's ID.
func deleteAction(kind, idParam string) func(*params) operation {
	return func(p *params) operation {
		k := key(kind, p.required(idParam))
		return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
			err := c.Delete(ctx, k)
			if fakecloud.CodeOf(err) == fakecloud.InUse {
				return nil, hasDependencies(k)
			}
			return returnTrue(), err
		}
	}
}

// modifyAttribute returns the handler of an action that sets one of a kind's boolean fields.
// EC2 accepts only one field in each request.
func modifyAttribute(kind, idParam string, fields ...string) func(*params) operation {
	return func(p *params) operation {
		k := key(kind, p.required(idParam))
		var field, value string
		given := 0
		for _, f := range fields {
			if name := strings.ToUpper(f[:1]) + f[1:] + ".Value"; p.has(name) {
				field = f
				value = p.oneOf(name, "true", "false")
				given++
			}
		}
		switch {
		case given == 0:
			p.fail(badRequest("InvalidParameterCombination", "No attributes specified."))
		case given > 1:
			p.fail(badRequest("InvalidParameterCombination", "Fields for multiple attribute types specified."))
		}
		return updateOperation(k, returnTrue(), func(r *fakecloud.Resource) error {
			r.Fields[field] = value
			return nil
		})
	}
}

// An operation carries out a request whose parameters have all been read and found valid. It
// returns the children of the response's root element.
type operation func(context.Context, fakecloud.Cloud) ([]element, error)
