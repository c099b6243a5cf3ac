package sdks_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	awsv2 "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	awsv1 "github.com/aws/aws-sdk-go/aws"
	"github.com/aws/aws-sdk-go/aws/awserr"
	"github.com/aws/aws-sdk-go/aws/credentials"
	"github.com/aws/aws-sdk-go/aws/session"
	stsv1 "github.com/aws/aws-sdk-go/service/sts"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/scenarios"
)

const region = "eu-west-1"

var background = context.Background()

// onAWS is onAPI for the services that ship, and for EKS. Creates and deletes take no time, unless a change says so.
func onAWS(t *testing.T, test func(*fake), changes ...func(*scenarios.Spec)) {
	t.Helper()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CA_BUNDLE", "") // With one, v1 would want a transport of its own.
	api := aws.API{Services: []aws.Service{aws.CloudFront(), aws.DynamoDB(), aws.IAM(), aws.KMS(), aws.SQS(), must(aws.Load("eks.yaml"))}}
	NewWithT(t).Expect(api.Validate()).To(Succeed())
	onAPI(t, api, test, append([]func(*scenarios.Spec){taking(scenarios.Range{})}, changes...)...)
}

func taking(r scenarios.Range) func(*scenarios.Spec) {
	return func(s *scenarios.Spec) { s.Cloud.CreateTime, s.Cloud.DeleteTime = r, r }
}

// v2 and v1 configure the two SDKs with dummy credentials, the fake as their only transport, and their own retries.
func (f *fake) v2() awsv2.Config {
	return awsv2.Config{Region: region, HTTPClient: f.client(), Credentials: awsv2.CredentialsProviderFunc(func(context.Context) (awsv2.Credentials, error) {
		return awsv2.Credentials{AccessKeyID: "dummy", SecretAccessKey: "dummy"}, nil
	})}
}

func (f *fake) v1() *session.Session {
	return must(session.NewSessionWithOptions(session.Options{
		SharedConfigState: session.SharedConfigDisable, SharedConfigFiles: []string{},
		Config: awsv1.Config{Region: new(region), HTTPClient: f.client(), Credentials: credentials.NewStaticCredentials("dummy", "dummy", "")},
	}))
}

// beA matches an error that an SDK has decoded as this type.
func beA[T error]() types.GomegaMatcher {
	return MatchError(func(err error) bool { _, is := errors.AsType[T](err); return is }, "is of the SDK's own type")
}

// haveCode matches an error of v1 in the protocols for which that has codes, and no types.
func haveCode(code string) types.GomegaMatcher {
	return WithTransform(func(err awserr.Error) string { return err.Code() }, Equal(code))
}

func TestAWSCallerIdentity(t *testing.T) {
	onAWS(t, func(f *fake) {
		f.Expect(*must(sts.NewFromConfig(f.v2()).GetCallerIdentity(background, nil)).Account).To(Equal("123456789012"))
		f.Expect(*must(stsv1.New(f.v1()).GetCallerIdentity(nil)).Arn).To(HavePrefix("arn:aws:iam::123456789012:"))
	})
}

func TestAWSServiceFromTheManual(t *testing.T) {
	description := regexp.MustCompile("(?s)```yaml\n(apiVersion.*?)```").FindSubmatch(must(os.ReadFile("../../docs/aws.md")))[1]
	NewWithT(t).Expect(strings.Count(string(description), "\n")).To(BeNumerically("<", 30))
	onAPI(t, aws.API{Services: []aws.Service{must(aws.Parse("sns.yaml", description))}}, func(f *fake) {
		c := sns.NewFromConfig(f.v2())
		create := func(name, title string) (*sns.CreateTopicOutput, error) {
			return c.CreateTopic(background, &sns.CreateTopicInput{
				Name: &name, Attributes: map[string]string{"DisplayName": title}, Tags: []snstypes.Tag{{Key: new("team"), Value: new("red")}},
			})
		}
		arn := must(create("news", "News")).TopicArn
		f.Expect(*arn).To(Equal("arn:aws:sns:eu-west-1:123456789012:news"))
		f.Expect(must(create("news", "News")).TopicArn).To(Equal(arn))
		f.Expect(create("news", "Other")).Error().To(beA[*snstypes.InvalidParameterException]())

		must(c.SetTopicAttributes(background, &sns.SetTopicAttributesInput{TopicArn: arn, AttributeName: new("Policy"), AttributeValue: new(`{"a":"<b>"}`)}))
		f.Expect(must(c.GetTopicAttributes(background, &sns.GetTopicAttributesInput{TopicArn: arn})).Attributes).
			To(Equal(map[string]string{"DisplayName": "News", "Policy": `{"a":"<b>"}`, "TopicArn": *arn}))
		must(c.TagResource(background, &sns.TagResourceInput{ResourceArn: arn, Tags: []snstypes.Tag{{Key: new("env"), Value: new("test")}}}))
		must(c.UntagResource(background, &sns.UntagResourceInput{ResourceArn: arn, TagKeys: []string{"team"}}))
		f.Expect(must(c.ListTagsForResource(background, &sns.ListTagsForResourceInput{ResourceArn: arn})).Tags).To(ConsistOf(HaveField("Key", new("env"))))

		must(create("sport", "Sport"))
		must(create("weather", "Weather"))
		var sizes []int
		for pages := sns.NewListTopicsPaginator(c, nil); pages.HasMorePages(); {
			sizes = append(sizes, len(must(pages.NextPage(background)).Topics))
		}
		f.Expect(sizes).To(Equal([]int{2, 1}))
		must(c.DeleteTopic(background, &sns.DeleteTopicInput{TopicArn: arn}))
		f.Expect(c.GetTopicAttributes(background, &sns.GetTopicAttributesInput{TopicArn: arn})).Error().To(beA[*snstypes.NotFoundException]())
	}, taking(scenarios.Range{}))
}
