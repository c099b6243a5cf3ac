package sdktest_test

import (
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	awsv1 "github.com/aws/aws-sdk-go/aws"
	"github.com/aws/aws-sdk-go/aws/ec2metadata"
	"github.com/aws/aws-sdk-go/aws/session"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("AWS's SDK", func() {
	var network *mockNetwork
	dummies := And(HaveField("AccessKeyID", "soaksim"), HaveField("SecretAccessKey", "soaksim"), HaveField("SessionToken", ""))

	BeforeEach(func() {
		network = &mockNetwork{}
		enterWorker("AWS_ACCESS_KEY_ID=real", "AWS_SECRET_ACCESS_KEY=real", "AWS_SESSION_TOKEN=real", "AWS_PROFILE=real",
			"AWS_REGION=eu-north-1", "AWS_EC2_METADATA_DISABLED=false")
	})

	It("loads a region and dummies in v2, and asks no metadata service", func(ctx SpecContext) {
		loaded, err := config.LoadDefaultConfig(ctx, config.WithHTTPClient(network.client()))
		Expect(err).NotTo(HaveOccurred())
		Expect(loaded.Region).To(Equal("us-east-1"))
		Expect(loaded.Credentials.Retrieve(ctx)).To(dummies)
		Expect(imds.New(imds.Options{HTTPClient: network.client()}).GetRegion(ctx, nil)).Error().To(MatchError(ContainSubstring("disabled")))
		Expect(network.hosts).To(BeEmpty())
	})

	It("does the same in v1", func() {
		loaded, err := session.NewSession(&awsv1.Config{HTTPClient: network.client()})
		Expect(err).NotTo(HaveOccurred())
		Expect(loaded.Config.Region).To(HaveValue(Equal("us-east-1")))
		Expect(loaded.Config.Credentials.Get()).To(dummies)
		Expect(ec2metadata.New(loaded, &awsv1.Config{HTTPClient: network.client()}).Region()).Error().To(MatchError(ContainSubstring("disabled")))
		Expect(network.hosts).To(BeEmpty())
	})
})
