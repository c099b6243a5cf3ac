package bundled

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/runtime"
)

const (
	vpcKind    = "vpc"
	sizeField  = "size"
	ownerTag   = "owner"
	attemptTag = "attempt"
)

// Connector returns a function that opens a client on the fake cloud, through which the
// runtime manages Networks.
func Connector(cloud fakecloud.Cloud) runtime.Connector[*Network] {
	return func(ctx context.Context, _ *Network) (runtime.Client[*Network], error) {
		api, err := cloud.Connect(ctx)
		return provider{api: api, features: cloud.Features()}, err
	}
}

// A provider manages the VPCs of Networks in the fake cloud. It implements runtime.Client,
// runtime.TokenCreator and runtime.TagCreator, so it works in every recovery mode.
type provider struct {
	api      fakecloud.Client
	features fakecloud.Features
}

// vpcKey returns the key, in the cloud, of a Network's VPC.
func vpcKey(n *Network) fakecloud.Key {
	return fakecloud.Key{Kind: vpcKind, ID: runtime.ExternalName(n)}
}

func (p provider) Observe(ctx context.Context, n *Network) (runtime.Observation, error) {
	if runtime.ExternalName(n) == "" {
		return runtime.Observation{}, nil
	}
	r, err := p.api.Get(ctx, vpcKey(n))
	if fakecloud.CodeOf(err) == fakecloud.NotFound {
		return runtime.Observation{}, nil
	}
	return runtime.Observation{
		Exists:   true,
		Pending:  r.State != fakecloud.Ready,
		UpToDate: r.Fields[sizeField] == strconv.Itoa(n.Spec.Size),
	}, err
}

func (p provider) Create(ctx context.Context, n *Network) (string, error) {
	return p.create(ctx, n, fakecloud.CreateRequest{})
}

func (p provider) CreateWithToken(ctx context.Context, n *Network, token string) (string, error) {
	return p.create(ctx, n, fakecloud.CreateRequest{Token: token})
}

func (p provider) TokenLifetime() time.Duration { return p.features.TokenLifetime }

func (p provider) CreateWithTag(ctx context.Context, n *Network, tag runtime.Tag) (string, error) {
	return p.create(ctx, n, fakecloud.CreateRequest{Tags: map[string]string{ownerTag: tag.Owner, attemptTag: strconv.Itoa(tag.Attempt)}})
}

// create adds the Network's name and size to r, sends it, and returns the VPC's ID. It marks
// an error as definite if the cloud's answer proves that nothing was created.
func (p provider) create(ctx context.Context, n *Network, r fakecloud.CreateRequest) (string, error) {
	r.Kind = vpcKind
	r.Name = n.Name
	r.Fields = map[string]string{sizeField: strconv.Itoa(n.Spec.Size)}
	if p.features.NamedIDs {
		r.Name = cmp.Or(runtime.ExternalName(n), n.Name)
	}
	made, err := p.api.Create(ctx, r)
	cloudErr, fromCloud := errors.AsType[*fakecloud.Error](err)
	switch {
	case !fromCloud || cloudErr.Code == fakecloud.Unavailable:
		// The call succeeded, or its outcome is unknown.
		return made.ID, err
	case cloudErr.Code == fakecloud.TokenReused:
		// An earlier call with this token made the VPC, and the error names it.
		return cloudErr.Key.ID, nil
	case cloudErr.Code == fakecloud.TokenSpent:
		err = runtime.ErrTokenSpent
	case cloudErr.Code == fakecloud.TokenMismatch:
		err = runtime.ErrTokenMismatch
	}
	return "", runtime.Definite(err)
}

func (p provider) Search(ctx context.Context, _ *Network, owner string) ([]runtime.Tagged, error) {
	resources, err := p.api.List(ctx, fakecloud.Query{Kind: vpcKind, Tags: map[string]string{ownerTag: owner}})
	var found []runtime.Tagged
	for _, r := range resources {
		if attempt, err := strconv.Atoi(r.Tags[attemptTag]); err == nil {
			found = append(found, runtime.Tagged{ExternalName: r.ID, Attempt: attempt})
		}
	}
	return found, err
}

func (p provider) Update(ctx context.Context, n *Network) error {
	size := strconv.Itoa(n.Spec.Size)
	_, err := p.api.Update(ctx, vpcKey(n), func(r *fakecloud.Resource) error {
		r.Fields[sizeField] = size
		return nil
	})
	return err
}

func (p provider) Delete(ctx context.Context, n *Network) error {
	err := p.api.Delete(ctx, vpcKey(n))
	if fakecloud.CodeOf(err) == fakecloud.NotFound {
		return runtime.ErrNotFound
	}
	return err
}

func (p provider) Disconnect(context.Context) error { return p.api.Close() }
