package plain

import (
	"context"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	vpc       = "vpc"
	sizeField = "size"
)

// readyConditions gives the constructor of the Ready condition for each state of a resource.
var readyConditions = map[fakecloud.State]func() xpv2.Condition{
	fakecloud.Creating: xpv2.Creating,
	fakecloud.Ready:    xpv2.Available,
	fakecloud.Deleting: xpv2.Deleting,
}

// A connector opens a client of the fake cloud for each reconcile.
type connector struct{ cloud fakecloud.Cloud }

func (c connector) Connect(ctx context.Context, _ *Network) (managed.TypedExternalClient[*Network], error) {
	api, err := c.cloud.Connect(ctx)
	return external{api: api, namedIDs: c.cloud.Features().NamedIDs}, err
}

// An external observes, creates, updates and deletes the VPC of a Network for the managed
// reconciler.
type external struct {
	api fakecloud.Client
	// namedIDs is set if the caller, not the cloud, chooses the ID of a resource.
	namedIDs bool
}

// cloudKey identifies the VPC of a Network. The external name holds its ID.
func cloudKey(n *Network) fakecloud.Key { return fakecloud.Key{Kind: vpc, ID: meta.GetExternalName(n)} }

func wantedSize(n *Network) string { return strconv.Itoa(n.Spec.ForProvider.Size) }

func isNotFound(err error) bool { return fakecloud.CodeOf(err) == fakecloud.NotFound }

func (e external) Observe(ctx context.Context, n *Network) (managed.ExternalObservation, error) {
	if meta.GetExternalName(n) == "" {
		return managed.ExternalObservation{}, nil
	}
	r, err := e.api.Get(ctx, cloudKey(n))
	if err != nil {
		return managed.ExternalObservation{}, resource.Ignore(isNotFound, err)
	}
	readyCondition := readyConditions[r.State]
	n.SetConditions(readyCondition())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: r.Fields[sizeField] == wantedSize(n)}, nil
}

func (e external) Create(ctx context.Context, n *Network) (managed.ExternalCreation, error) {
	request := fakecloud.CreateRequest{Kind: vpc, Name: n.Name, Fields: map[string]string{sizeField: wantedSize(n)}}
	if e.namedIDs {
		request.Name = meta.GetExternalName(n)
	}
	created, err := e.api.Create(ctx, request)
	if err == nil {
		meta.SetExternalName(n, created.ID)
	}
	return managed.ExternalCreation{}, err
}

func (e external) Update(ctx context.Context, n *Network) (managed.ExternalUpdate, error) {
	want := wantedSize(n)
	_, err := e.api.Update(ctx, cloudKey(n), func(r *fakecloud.Resource) error {
		r.Fields[sizeField] = want
		return nil
	})
	return managed.ExternalUpdate{}, err
}

func (e external) Delete(ctx context.Context, n *Network) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, resource.Ignore(isNotFound, e.api.Delete(ctx, cloudKey(n)))
}

func (e external) Disconnect(context.Context) error { return e.api.Close() }
