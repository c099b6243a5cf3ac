package sdktest_test

import (
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Azure's SDK", func() {
	const (
		loginHost = "login.microsoftonline.com"
		tenant    = "https://" + loginHost + "/00000000-0000-0000-0000-000000000000"
		discovery = `{"issuer": "` + tenant + `/v2.0", "authorization_endpoint": "` + tenant + `/authorize", "token_endpoint": "` + tenant + `/token"}`
	)
	var (
		network *mockNetwork
		options policy.ClientOptions
	)
	request := policy.TokenRequestOptions{Scopes: []string{"https://management.azure.com/.default"}}

	BeforeEach(func() {
		network = &mockNetwork{}
		options = policy.ClientOptions{Transport: network.client(), Retry: policy.RetryOptions{MaxRetries: -1}}
		enterWorker("AZURE_CLIENT_SECRET=real", "AZURE_TOKEN_CREDENTIALS=ManagedIdentityCredential", "IDENTITY_ENDPOINT=http://real.invalid")
	})

	It("signs in with the dummies", func(ctx SpecContext) {
		network.replies = map[string]string{"/openid-configuration": discovery, "/token": tokenReply}
		chain, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
		Expect(err).NotTo(HaveOccurred())
		Expect(chain.GetToken(ctx, request)).To(HaveField("Token", "from-the-mock"))
		Expect(network.hosts).To(HaveEach(loginHost))
		Expect(network.bodies).To(ContainElement(ContainSubstring("client_secret=soaksim")))
	})

	It("tries nothing else when that fails", func(ctx SpecContext) {
		chain, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
		Expect(err).NotTo(HaveOccurred())
		Expect(chain.GetToken(ctx, request)).Error().To(MatchError(Not(MatchRegexp("ManagedIdentity|CLI"))))
		Expect(network.hosts).To(HaveEach(loginHost))
	})

	It("sends no request for a managed identity", func(ctx SpecContext) {
		identity, err := azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ClientOptions: options})
		Expect(err).NotTo(HaveOccurred())
		Expect(identity.GetToken(ctx, request)).Error().To(MatchError(ContainSubstring("soaksim has no metadata service")))
		Expect(network.hosts).To(BeEmpty())
	})
})
