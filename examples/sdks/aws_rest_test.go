package sdks_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	cdntypes "github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	cloudfrontv1 "github.com/aws/aws-sdk-go/service/cloudfront"
	eksv1 "github.com/aws/aws-sdk-go/service/eks"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

func newDistribution(reference string) *cdntypes.DistributionConfig {
	return &cdntypes.DistributionConfig{
		CallerReference: &reference, Comment: new("<a> & b"), Enabled: new(true),
		Aliases:              &cdntypes.Aliases{Quantity: new(int32(2)), Items: []string{"a.example.test", "b.example.test"}},
		Origins:              &cdntypes.Origins{Quantity: new(int32(1)), Items: []cdntypes.Origin{{Id: new("bucket"), DomainName: new("bucket.example.test")}}},
		DefaultCacheBehavior: &cdntypes.DefaultCacheBehavior{TargetOriginId: new("bucket"), ViewerProtocolPolicy: cdntypes.ViewerProtocolPolicyAllowAll},
	}
}

func newDistributionV1(reference string) *cloudfrontv1.CreateDistributionInput {
	return &cloudfrontv1.CreateDistributionInput{DistributionConfig: &cloudfrontv1.DistributionConfig{
		CallerReference: &reference, Comment: new(""), Enabled: new(true),
		Origins:              &cloudfrontv1.Origins{Quantity: new(int64(1)), Items: []*cloudfrontv1.Origin{{Id: new("bucket"), DomainName: new("bucket.example.test")}}},
		DefaultCacheBehavior: &cloudfrontv1.DefaultCacheBehavior{TargetOriginId: new("bucket"), ViewerProtocolPolicy: new("allow-all")},
	}}
}

func TestCloudFront(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, config := cloudfront.NewFromConfig(f.v2()), newDistribution("once")
		made := must(c.CreateDistributionWithTags(background, &cloudfront.CreateDistributionWithTagsInput{DistributionConfigWithTags: &cdntypes.DistributionConfigWithTags{
			DistributionConfig: config, Tags: &cdntypes.Tags{Items: []cdntypes.Tag{{Key: new("team"), Value: new("red")}}},
		}}))
		id, arn := made.Distribution.Id, made.Distribution.ARN
		get := &cloudfront.GetDistributionInput{Id: id}
		f.Expect(*made.Distribution.Status).To(Equal("InProgress"))
		f.Expect(c.CreateDistribution(background, &cloudfront.CreateDistributionInput{DistributionConfig: config})).Error().
			To(And(beA[*cdntypes.DistributionAlreadyExists](), MatchError(HaveSuffix("Already exists: "+*id))))
		f.Expect(must(cloudfront.NewDistributionDeployedWaiter(c).WaitForOutput(background, get, time.Hour)).Distribution.DistributionConfig).To(Equal(config))

		must(c.TagResource(background, &cloudfront.TagResourceInput{Resource: arn, Tags: &cdntypes.Tags{Items: []cdntypes.Tag{{Key: new("env"), Value: new("test")}}}}))
		must(c.UntagResource(background, &cloudfront.UntagResourceInput{Resource: arn, TagKeys: &cdntypes.TagKeys{Items: []string{"team"}}}))
		f.Expect(must(c.GetDistribution(background, get))).To(And(HaveField("ETag", made.ETag), HaveField("Distribution.Status", new("Deployed"))), "tags need no deployment")

		remove := func(etag *string) error {
			_, err := c.DeleteDistribution(background, &cloudfront.DeleteDistributionInput{Id: id, IfMatch: etag})
			return err
		}
		update := func(config *cdntypes.DistributionConfig) (*cloudfront.UpdateDistributionOutput, error) {
			return c.UpdateDistribution(background, &cloudfront.UpdateDistributionInput{Id: id, IfMatch: made.ETag, DistributionConfig: config})
		}
		f.Expect(remove(nil)).To(beA[*cdntypes.InvalidIfMatchVersion]())
		f.Expect(remove(made.ETag)).To(beA[*cdntypes.DistributionNotDisabled]())
		f.Expect(update(newDistribution("other"))).Error().To(beA[*cdntypes.IllegalUpdate]())
		config.Enabled, config.Aliases = new(false), nil
		disabled := must(update(config))
		f.Expect(disabled.Distribution.DistributionConfig).To(Equal(config))
		f.Expect(update(config)).Error().To(beA[*cdntypes.PreconditionFailed]())
		f.Expect(must(c.ListTagsForResource(background, &cloudfront.ListTagsForResourceInput{Resource: arn})).Tags.Items).To(ConsistOf(HaveField("Key", new("env"))))
		f.Expect(must(c.ListDistributions(background, nil)).DistributionList.Items).To(ConsistOf(HaveField("Status", new("InProgress"))))
		f.Expect(remove(disabled.ETag)).To(beA[*cdntypes.DistributionNotDisabled](), "it is still being deployed")

		time.Sleep(2 * time.Minute)
		f.Expect(remove(disabled.ETag)).To(Succeed())
		f.Expect(c.GetDistribution(background, get)).Error().To(beA[*cdntypes.NoSuchDistribution]())
		f.Expect(c.ListTagsForResource(background, &cloudfront.ListTagsForResourceInput{Resource: arn})).Error().To(beA[*cdntypes.NoSuchResource]())
	})
}

func TestCloudFrontV1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, input := cloudfrontv1.New(f.v1()), newDistributionV1("once")
		id := must(c.CreateDistribution(input)).Distribution.Id
		f.Expect(onlyError(c.CreateDistribution(input))).To(haveCode(cloudfrontv1.ErrCodeDistributionAlreadyExists))
		current := must(c.GetDistributionConfig(&cloudfrontv1.GetDistributionConfigInput{Id: id}))
		f.Expect(current.DistributionConfig).To(Equal(input.DistributionConfig))
		f.Expect(onlyError(c.DeleteDistribution(&cloudfrontv1.DeleteDistributionInput{Id: id, IfMatch: current.ETag}))).To(haveCode(cloudfrontv1.ErrCodeDistributionNotDisabled))
		etag := must(c.UpdateDistribution(&cloudfrontv1.UpdateDistributionInput{Id: id, IfMatch: current.ETag, DistributionConfig: current.DistributionConfig.SetEnabled(false)})).ETag
		f.Expect(c.WaitUntilDistributionDeployed(&cloudfrontv1.GetDistributionInput{Id: id})).To(Succeed())
		f.Expect(onlyError(c.DeleteDistribution(&cloudfrontv1.DeleteDistributionInput{Id: id, IfMatch: current.ETag}))).To(haveCode(cloudfrontv1.ErrCodePreconditionFailed))
		must(c.DeleteDistribution(&cloudfrontv1.DeleteDistributionInput{Id: id, IfMatch: etag}))
		f.Expect(onlyError(c.GetDistribution(&cloudfrontv1.GetDistributionInput{Id: id}))).To(haveCode(cloudfrontv1.ErrCodeNoSuchDistribution))
	})
}

func newCluster(name string) *eks.CreateClusterInput {
	return &eks.CreateClusterInput{Name: &name, RoleArn: new("role"), ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: []string{"subnet-1"}}}
}

func newClusterV1(name string) *eksv1.CreateClusterInput {
	return &eksv1.CreateClusterInput{Name: &name, RoleArn: new("role"), ResourcesVpcConfig: &eksv1.VpcConfigRequest{}}
}

func TestEKS(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, input := eks.NewFromConfig(f.v2()), newCluster("main")
		input.ClientRequestToken, input.Tags = new("token"), map[string]string{"a": "1", "b": "2", "c": "3"}
		cluster := must(c.CreateCluster(background, input)).Cluster
		describe, remove := &eks.DescribeClusterInput{Name: cluster.Name}, &eks.DeleteClusterInput{Name: cluster.Name}
		f.Expect(c.CreateCluster(background, newCluster("main"))).Error().To(beA[*ekstypes.ResourceInUseException]())
		input.Name = new("other")
		f.Expect(c.CreateCluster(background, input)).Error().To(beA[*ekstypes.InvalidParameterException]())
		must(c.TagResource(background, &eks.TagResourceInput{ResourceArn: cluster.Arn, Tags: map[string]string{"d": "4"}}))
		must(c.UntagResource(background, &eks.UntagResourceInput{ResourceArn: cluster.Arn, TagKeys: []string{"a", "b"}}))
		f.Expect(must(eks.NewClusterActiveWaiter(c).WaitForOutput(background, describe, time.Hour)).Cluster.Tags).To(Equal(map[string]string{"c": "3", "d": "4"}))

		group := &eks.CreateNodegroupInput{ClusterName: cluster.Name, NodegroupName: new("small"), NodeRole: new("role"), Subnets: []string{"subnet-1"}}
		must(c.CreateNodegroup(background, group))
		f.Expect(c.DeleteCluster(background, remove)).Error().To(beA[*ekstypes.ResourceInUseException]())
		must(c.DeleteNodegroup(background, &eks.DeleteNodegroupInput{ClusterName: cluster.Name, NodegroupName: group.NodegroupName}))
		time.Sleep(slow + time.Second)
		must(c.DeleteCluster(background, remove))
		f.Expect(eks.NewClusterDeletedWaiter(c).Wait(background, describe, time.Hour)).To(Succeed())
		f.Expect(c.DescribeCluster(background, describe)).Error().To(beA[*ekstypes.ResourceNotFoundException]())
	}, taking(scenarios.Fixed(slow)))
}

func TestEKSv1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := eksv1.New(f.v1())
		must(c.CreateCluster(newClusterV1("main")))
		must(c.CreateCluster(newClusterV1("spare")))
		f.Expect(onlyError(c.CreateCluster(newClusterV1("main")))).To(beA[*eksv1.ResourceInUseException]())
		first := must(c.ListClusters(&eksv1.ListClustersInput{MaxResults: new(int64(1))}))
		f.Expect(must(c.ListClusters(&eksv1.ListClustersInput{NextToken: first.NextToken})).Clusters).To(ConsistOf(new("spare")))
		must(c.DeleteCluster(&eksv1.DeleteClusterInput{Name: new("main")}))
		f.Expect(onlyError(c.DescribeCluster(&eksv1.DescribeClusterInput{Name: new("main")}))).To(beA[*eksv1.ResourceNotFoundException]())
	})
}
