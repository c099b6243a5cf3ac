// Package network manages Networks.
package network

import (
	"context"
	"net/http"
	"net/url"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/soaksim/soaksim/examples/crossplane/provider/apis/compute/v1alpha1"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/clients"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/controller/setup"
)

// SetupGated calls Setup once the CRD is established.
func SetupGated(mgr ctrl.Manager, o controller.Options) {
	setup.Gated(mgr, o, Setup, v1alpha1.NetworkKind)
}

// Setup adds the controller of Networks.
func Setup(mgr ctrl.Manager, o controller.Options) error {
	return setup.Managed(mgr, o, &v1alpha1.Network{}, newExternal)
}

// An external observes, creates, updates and deletes the cloud's networks for the managed reconciler.
type external struct{ api clients.Client }

func newExternal(api clients.Client) managed.TypedExternalClient[*v1alpha1.Network] {
	return external{api: api}
}

// An apiNetwork is a network as the cloud's API sends and receives it.
type apiNetwork struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	State string `json:"state,omitempty"`
	MTU   int32  `json:"mtu"`
}

const collectionPath = "/v2/networks"

// resourcePath returns the URL path of the object's network. The external name holds its ID.
func resourcePath(n *v1alpha1.Network) string {
	return collectionPath + "/" + url.PathEscape(meta.GetExternalName(n))
}

func (e external) Observe(ctx context.Context, n *v1alpha1.Network) (managed.ExternalObservation, error) {
	if meta.GetExternalName(n) == "" {
		// No create has stored an ID yet.
		return managed.ExternalObservation{}, nil
	}
	var observed apiNetwork
	if err := e.api.Do(ctx, http.MethodGet, resourcePath(n), nil, &observed); err != nil {
		return managed.ExternalObservation{}, resource.Ignore(clients.IsNotFound, err)
	}
	n.Status.AtProvider.State = observed.State
	n.SetConditions(clients.Condition(observed.State))
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: observed.MTU == n.Spec.ForProvider.MTU}, nil
}

func (e external) Create(ctx context.Context, n *v1alpha1.Network) (managed.ExternalCreation, error) {
	var created apiNetwork
	if err := e.api.Do(ctx, http.MethodPost, collectionPath, apiNetwork{Name: n.Name, MTU: n.Spec.ForProvider.MTU}, &created); err != nil {
		return managed.ExternalCreation{}, err
	}
	meta.SetExternalName(n, created.ID)
	return managed.ExternalCreation{}, nil
}

func (e external) Update(ctx context.Context, n *v1alpha1.Network) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.api.Do(ctx, http.MethodPatch, resourcePath(n), apiNetwork{MTU: n.Spec.ForProvider.MTU}, nil)
}

func (e external) Delete(ctx context.Context, n *v1alpha1.Network) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, resource.Ignore(clients.IsNotFound, e.api.Do(ctx, http.MethodDelete, resourcePath(n), nil, nil))
}

func (external) Disconnect(context.Context) error { return nil }
