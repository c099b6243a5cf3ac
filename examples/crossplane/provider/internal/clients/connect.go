package clients

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/soaksim/soaksim/examples/crossplane/provider/apis/v1alpha1"
)

// Connect records that a managed resource uses its ProviderConfig, and returns a
// client with that config's credentials.
func Connect(ctx context.Context, kube client.Client, mg resource.ModernManaged) (Client, error) {
	if err := resource.NewProviderConfigUsageTracker(kube, &v1alpha1.ProviderConfigUsage{}).Track(ctx, mg); err != nil {
		return Client{}, fmt.Errorf("recording the use of the ProviderConfig: %w", err)
	}
	ref := mg.GetProviderConfigReference()
	if ref.Kind != v1alpha1.ProviderConfigKind.Kind {
		return Client{}, fmt.Errorf("spec.providerConfigRef.kind must be ProviderConfig, not %s", ref.Kind)
	}
	config := &v1alpha1.ProviderConfig{}
	if err := kube.Get(ctx, client.ObjectKey{Namespace: mg.GetNamespace(), Name: ref.Name}, config); err != nil {
		return Client{}, fmt.Errorf("reading the ProviderConfig: %w", err)
	}
	credentials := config.Spec.Credentials
	token, err := resource.CommonCredentialExtractor(ctx, credentials.Source, kube, credentials.CommonCredentialSelectors)
	if err != nil {
		return Client{}, fmt.Errorf("reading the API token: %w", err)
	}
	return Client{endpoint: config.Spec.Endpoint, token: string(token)}, nil
}
