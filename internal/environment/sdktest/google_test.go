package sdktest_test

import (
	"context"
	"os"

	"cloud.google.com/go/compute/metadata"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

var _ = Describe("Google's libraries", func() {
	var network *mockNetwork

	BeforeEach(func() {
		network = &mockNetwork{replies: map[string]string{"/token": tokenReply}}
		enterWorker("GOOGLE_APPLICATION_CREDENTIALS=/nonexistent/real.json", "GCE_METADATA_HOST=real.invalid")
	})

	It("find dummy default credentials, which do not come from Compute Engine", func(ctx SpecContext) {
		// Without this variable, FindDefaultCredentials goes on to metadata.OnGCE, which no mock can intercept.
		Expect(os.Getenv("GOOGLE_APPLICATION_CREDENTIALS")).NotTo(BeEmpty())
		found, err := google.FindDefaultCredentials(context.WithValue(ctx, oauth2.HTTPClient, network.client()))
		Expect(err).NotTo(HaveOccurred())
		Expect(found.ProjectID).To(Equal("soaksim"))
		Expect(found.TokenSource.Token()).To(HaveField("AccessToken", "from-the-mock"))
		Expect(network.hosts).To(ConsistOf("oauth2.googleapis.com"))
		Expect(network.bodies).To(ConsistOf(ContainSubstring("refresh_token=soaksim")))
	})

	It("send no request for metadata", func(ctx SpecContext) {
		Expect(metadata.NewClient(network.client()).GetWithContext(ctx, "project/project-id")).Error().
			To(MatchError(ContainSubstring("soaksim has no metadata service")))
		Expect(network.hosts).To(BeEmpty())
	})

	// OnGCE dials by itself and has its own resolver, so it is not called. In compute/metadata/metadata.go, the
	// first lines of Client.OnGCEWithContext return before either is used, exactly if this variable is not empty.
	It("have the variable that keeps OnGCE from probing", func() {
		Expect(os.Getenv("GCE_METADATA_HOST")).NotTo(BeEmpty())
	})
})
