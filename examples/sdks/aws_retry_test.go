package sdks_test

import (
	"cmp"
	"errors"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	cdntypes "github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go/aws/awserr"
	cloudfrontv1 "github.com/aws/aws-sdk-go/service/cloudfront"
	dynamov1 "github.com/aws/aws-sdk-go/service/dynamodb"
	eksv1 "github.com/aws/aws-sdk-go/service/eks"
	iamv1 "github.com/aws/aws-sdk-go/service/iam"
	kmsv1 "github.com/aws/aws-sdk-go/service/kms"
	sqsv1 "github.com/aws/aws-sdk-go/service/sqs"
	"github.com/aws/smithy-go"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// A creator makes a resource of one service with each SDK.
type creator struct {
	service string
	v2, v1  func(f *fake, name string) error
	// afterLostReply is the code that the retry then meets, if any, and made how many resources the one call makes.
	afterLostReply string
	made           int
	// The rest are the service's codes, and v2's types for those that it has types for.
	denied, throttled, unavailable, quota string
	unavailableType, quotaType            types.GomegaMatcher
}

func onlyError[T any](_ T, err error) error { return err }

var creators = []creator{
	{
		service: "kms", made: 2, denied: "AccessDeniedException", throttled: "ThrottlingException",
		unavailable: "KMSInternalException", unavailableType: beA[*kmstypes.KMSInternalException](),
		quota: "LimitExceededException", quotaType: beA[*kmstypes.LimitExceededException](),
		v2: func(f *fake, _ string) error { return onlyError(kms.NewFromConfig(f.v2()).CreateKey(background, nil)) },
		v1: func(f *fake, _ string) error { return onlyError(kmsv1.New(f.v1()).CreateKey(nil)) },
	},
	{
		service: "sqs", made: 1, denied: "AccessDeniedException", throttled: "RequestThrottled", unavailable: "ServiceUnavailable",
		v2: func(f *fake, name string) error {
			return onlyError(sqs.NewFromConfig(f.v2()).CreateQueue(background, &sqs.CreateQueueInput{QueueName: &name}))
		},
		v1: func(f *fake, name string) error {
			return onlyError(sqsv1.New(f.v1()).CreateQueue(&sqsv1.CreateQueueInput{QueueName: &name}))
		},
	},
	{
		service: "dynamodb", made: 1, afterLostReply: "ResourceInUseException", denied: "AccessDeniedException", throttled: "ThrottlingException",
		unavailable: "InternalServerError", unavailableType: beA[*dynamotypes.InternalServerError](),
		quota: "LimitExceededException", quotaType: beA[*dynamotypes.LimitExceededException](),
		v2: func(f *fake, name string) error {
			return onlyError(dynamodb.NewFromConfig(f.v2()).CreateTable(background, newTable(name)))
		},
		v1: func(f *fake, name string) error { return onlyError(dynamov1.New(f.v1()).CreateTable(newTableV1(name))) },
	},
	{
		service: "eks", made: 1, denied: "AccessDeniedException", throttled: "ThrottlingException",
		unavailable: "ServiceUnavailableException", unavailableType: beA[*ekstypes.ServiceUnavailableException](),
		quota: "ResourceLimitExceededException", quotaType: beA[*ekstypes.ResourceLimitExceededException](),
		v2: func(f *fake, name string) error {
			return onlyError(eks.NewFromConfig(f.v2()).CreateCluster(background, newCluster(name)))
		},
		v1: func(f *fake, name string) error {
			return onlyError(eksv1.New(f.v1()).CreateCluster(newClusterV1(name)))
		},
	},
	{
		service: "cloudfront", made: 1, afterLostReply: "DistributionAlreadyExists", denied: "AccessDenied", throttled: "Throttling", unavailable: "ServiceUnavailable",
		quota: "TooManyDistributions", quotaType: beA[*cdntypes.TooManyDistributions](),
		v2: func(f *fake, name string) error {
			return onlyError(cloudfront.NewFromConfig(f.v2()).CreateDistribution(background, &cloudfront.CreateDistributionInput{DistributionConfig: newDistribution(name)}))
		},
		v1: func(f *fake, name string) error {
			return onlyError(cloudfrontv1.New(f.v1()).CreateDistribution(newDistributionV1(name)))
		},
	},
	{
		service: "iam", made: 1, afterLostReply: "EntityAlreadyExists", denied: "AccessDenied", throttled: "Throttling",
		unavailable: "ServiceFailure", unavailableType: beA[*iamtypes.ServiceFailureException](),
		quota: "LimitExceeded", quotaType: beA[*iamtypes.LimitExceededException](),
		v2: func(f *fake, name string) error {
			return onlyError(iam.NewFromConfig(f.v2()).CreateRole(background, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new(document)}))
		},
		v1: func(f *fake, name string) error {
			return onlyError(iamv1.New(f.v1()).CreateRole(&iamv1.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new(document)}))
		},
	},
}

// codeOf returns the code that either SDK has decoded, or "" for no error.
func codeOf(err error) string {
	if e, isV2 := errors.AsType[smithy.APIError](err); isV2 {
		return e.ErrorCode()
	} else if e, isV1 := errors.AsType[awserr.Error](err); isV1 {
		return e.Code()
	} else if err != nil {
		return err.Error()
	}
	return ""
}

// forEachSDK runs a test for each service with each SDK.
func forEachSDK(t *testing.T, test func(t *testing.T, c creator, isV2 bool, create func(*fake, string) error)) {
	for _, c := range creators {
		t.Run(c.service+"/v2", func(t *testing.T) { test(t, c, true, c.v2) })
		t.Run(c.service+"/v1", func(t *testing.T) { test(t, c, false, c.v1) })
	}
}

func TestAWSRetriesAfterALostReply(t *testing.T) {
	forEachSDK(t, func(t *testing.T, c creator, isV2 bool, create func(*fake, string) error) {
		for _, form := range []scenarios.Form{"", scenarios.AsReset} {
			onAWS(t, func(f *fake) {
				err := create(f, "first")
				if form == scenarios.AsReset && !isV2 {
					// v1 does not repeat a request whose connection was reset while it read the reply.
					f.Expect(codeOf(err)).To(Equal("RequestError"))
					f.Expect(f.sent(http.MethodPost, "")).To(Equal(1))
					return
				}
				f.Expect(codeOf(err)).To(Equal(c.afterLostReply))
				f.Expect(f.sent(http.MethodPost, "")).To(Equal(2))
				f.Expect(f.Resources()).To(HaveLen(c.made))
			}, losingOneReply(form))
		}
	})
}

func TestAWSRetriesOnlyWhatMayPass(t *testing.T) {
	failing := func(f scenarios.Fault) func(*scenarios.Spec) {
		f.Kind, f.Op = scenarios.Error, history.CloudCreate
		return func(s *scenarios.Spec) { s.Faults = []scenarios.Fault{f} }
	}
	forEachSDK(t, func(t *testing.T, c creator, isV2 bool, create func(*fake, string) error) {
		expect := func(code string, ownType types.GomegaMatcher, retried bool, earlier int, change func(*scenarios.Spec)) {
			onAWS(t, func(f *fake) {
				for range earlier {
					f.Expect(create(f, "first")).To(Succeed())
				}
				err := create(f, "second")
				f.Expect(codeOf(err)).To(Equal(code))
				f.Expect(f.sent(http.MethodPost, "") > earlier+1).To(Equal(retried), code)
				if isV2 {
					f.Expect(err).To(cmp.Or(ownType, HaveOccurred()))
				}
			}, change)
		}
		expect(c.denied, nil, false, 0, failing(scenarios.Fault{Definite: true}))
		expect(c.unavailable, c.unavailableType, true, 0, failing(scenarios.Fault{}))
		expect(c.throttled, nil, true, 0, failing(scenarios.Fault{As: scenarios.AsThrottled}))
		expect(c.throttled, nil, true, 1, func(s *scenarios.Spec) { s.Cloud.Throttle.Writes = scenarios.Bucket{Burst: 1, Rate: 0.0001} })
		if c.quota != "" {
			expect(c.quota, c.quotaType, isV2 && c.quota == "LimitExceededException", 1, func(s *scenarios.Spec) { s.Cloud.Quota = 1 })
		}
	})
}
