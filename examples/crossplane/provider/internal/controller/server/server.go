// Package server manages Servers.
package server

import (
	"context"
	"net/http"
	"net/url"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/soaksim/soaksim/examples/crossplane/provider/apis/compute/v1alpha1"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/clients"
	"github.com/soaksim/soaksim/examples/crossplane/provider/internal/controller/setup"
)

// SetupGated calls Setup once the CRD is established.
func SetupGated(mgr ctrl.Manager, o controller.Options) {
	setup.Gated(mgr, o, Setup, v1alpha1.ServerKind)
}

// Setup adds the controller of Servers.
func Setup(mgr ctrl.Manager, o controller.Options) error {
	return setup.Managed(mgr, o, &v1alpha1.Server{}, newExternal)
}

// An external observes, creates, updates and deletes the cloud's servers for the managed reconciler.
type external struct{ api clients.Client }

func newExternal(api clients.Client) managed.TypedExternalClient[*v1alpha1.Server] {
	return external{api: api}
}

// An apiServer is a server as the cloud's API sends and receives it.
type apiServer struct {
	ID      string `json:"id,omitempty"`
	Name    string `json:"name,omitempty"`
	State   string `json:"state,omitempty"`
	Address string `json:"address,omitempty"`
	Cores   int32  `json:"cores"`
}

// connectionDetails returns what the reconciler writes to the Server's connection Secret.
func (r apiServer) connectionDetails() managed.ConnectionDetails {
	return managed.ConnectionDetails{xpv2.CredentialsSecretEndpointKey: []byte(r.Address)}
}

func collectionPath(s *v1alpha1.Server) string {
	return "/v2/networks/" + url.PathEscape(s.Spec.ForProvider.NetworkID) + "/servers"
}

// resourcePath returns the URL path of the object's server. The external name holds its ID.
func resourcePath(s *v1alpha1.Server) string {
	return collectionPath(s) + "/" + url.PathEscape(meta.GetExternalName(s))
}

func (e external) Observe(ctx context.Context, s *v1alpha1.Server) (managed.ExternalObservation, error) {
	if meta.GetExternalName(s) == "" {
		// No create has stored an ID yet.
		return managed.ExternalObservation{}, nil
	}
	var observed apiServer
	if err := e.api.Do(ctx, http.MethodGet, resourcePath(s), nil, &observed); err != nil {
		return managed.ExternalObservation{}, resource.Ignore(clients.IsNotFound, err)
	}
	s.Status.AtProvider = v1alpha1.ServerObservation{State: observed.State, Address: observed.Address}
	s.SetConditions(clients.Condition(observed.State))
	return managed.ExternalObservation{
		ResourceExists: true, ResourceUpToDate: observed.Cores == s.Spec.ForProvider.Cores, ConnectionDetails: observed.connectionDetails(),
	}, nil
}

func (e external) Create(ctx context.Context, s *v1alpha1.Server) (managed.ExternalCreation, error) {
	var created apiServer
	if err := e.api.Do(ctx, http.MethodPost, collectionPath(s), apiServer{Name: s.Name, Cores: s.Spec.ForProvider.Cores}, &created); err != nil {
		return managed.ExternalCreation{}, err
	}
	meta.SetExternalName(s, created.ID)
	return managed.ExternalCreation{ConnectionDetails: created.connectionDetails()}, nil
}

func (e external) Update(ctx context.Context, s *v1alpha1.Server) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.api.Do(ctx, http.MethodPatch, resourcePath(s), apiServer{Cores: s.Spec.ForProvider.Cores}, nil)
}

func (e external) Delete(ctx context.Context, s *v1alpha1.Server) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, resource.Ignore(clients.IsNotFound, e.api.Do(ctx, http.MethodDelete, resourcePath(s), nil, nil))
}

func (external) Disconnect(context.Context) error { return nil }
