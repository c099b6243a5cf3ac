package v1alpha1

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ResolveReferences fills in the ID of the server's network. The managed reconciler calls it.
func (s *Server) ResolveReferences(ctx context.Context, kube client.Reader) error {
	params := &s.Spec.ForProvider
	found, err := reference.NewAPINamespacedResolver(kube, s).Resolve(ctx, reference.NamespacedResolutionRequest{
		CurrentValue: params.NetworkID, Reference: params.NetworkIDRef, Selector: params.NetworkIDSelector,
		To: reference.To{Managed: &Network{}, List: &NetworkList{}}, Extract: reference.ExternalName(),
	})
	if err != nil {
		return fmt.Errorf("spec.forProvider.networkId: %w", err)
	}
	params.NetworkID = found.ResolvedValue
	params.NetworkIDRef = found.ResolvedReference
	return nil
}

// GetItems implements resource.ManagedList, so that a selector can search it.
func (l *NetworkList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
