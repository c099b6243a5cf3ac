package ack_test

import (
	"errors"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/scenarios"
)

// connect starts a cloud, and a client that reads no configuration from its surroundings.
func connect(faults ...string) (*sdk.Client, *live.Cloud) {
	text := "{apiVersion: soaksim/v1, name: sdk, cloud: {latency: 1us}, faults: [" + strings.Join(faults, ", ") + "]}"
	spec := must(must(scenarios.Parse("sdk.yaml", []byte(text)))[0].Specs(nil))[0]
	cloud := must(live.Start(spec, ec2.API{}.Kinds()...))
	DeferCleanup(cloud.Stop)
	server := httptest.NewServer(cloud.Handler(ec2.API{}))
	DeferCleanup(server.Close)
	return sdk.New(sdk.Options{
		Region: "us-east-1", BaseEndpoint: &server.URL,
		Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", ""),
		Retryer:     retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond),
	}), cloud
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// codeOf returns the AWS error code of a call's results, or "" if there is none.
func codeOf[T any](_ T, err error) string {
	if e, ok := errors.AsType[smithy.APIError](err); ok {
		return e.ErrorCode()
	}
	return ""
}

// made returns the IDs of the resources of one kind that a request asked for.
func made(cloud *live.Cloud, kind string) []string {
	var ids []string
	for _, r := range cloud.Resources() {
		if r.Kind == kind && !r.CloudMade {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func createVPC(ctx SpecContext, c *sdk.Client) *string {
	GinkgoHelper()
	return must(c.CreateVpc(ctx, &sdk.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})).Vpc.VpcId
}

var _ = Describe("The AWS SDK", func() {
	Describe("takes a network through its life", Ordered, func() {
		var c *sdk.Client
		var cloud *live.Cloud
		var vpc, subnet, gateway, table, association, group *string
		BeforeAll(func() { c, cloud = connect() })

		It("creates, changes and tags a VPC", func(ctx SpecContext) {
			vpc = createVPC(ctx, c)
			tags := []types.Tag{{Key: new("Name"), Value: new("a & b")}}
			must(c.CreateTags(ctx, &sdk.CreateTagsInput{Resources: []string{*vpc}, Tags: tags}))
			must(c.ModifyVpcAttribute(ctx, &sdk.ModifyVpcAttributeInput{VpcId: vpc, EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}}))
			block := must(c.AssociateVpcCidrBlock(ctx, &sdk.AssociateVpcCidrBlockInput{VpcId: vpc, CidrBlock: new("10.1.0.0/16")})).CidrBlockAssociation

			Expect(must(c.DescribeVpcs(ctx, &sdk.DescribeVpcsInput{Filters: []types.Filter{{Name: new("tag:Name"), Values: []string{"a & b"}}}})).Vpcs).To(ConsistOf(And(
				HaveField("VpcId", vpc), HaveField("State", types.VpcStateAvailable), HaveField("Tags", tags), HaveField("CidrBlockAssociationSet", HaveLen(2)),
			)))
			Expect(must(c.DescribeVpcAttribute(ctx, &sdk.DescribeVpcAttributeInput{VpcId: vpc, Attribute: "enableDnsHostnames"})).EnableDnsHostnames.Value).To(HaveValue(BeTrue()))
			must(c.DisassociateVpcCidrBlock(ctx, &sdk.DisassociateVpcCidrBlockInput{AssociationId: block.AssociationId}))
		})

		It("routes a subnet through a gateway", func(ctx SpecContext) {
			subnet = must(c.CreateSubnet(ctx, &sdk.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.0.1.0/24")})).Subnet.SubnetId
			gateway = must(c.CreateInternetGateway(ctx, &sdk.CreateInternetGatewayInput{})).InternetGateway.InternetGatewayId
			must(c.AttachInternetGateway(ctx, &sdk.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))
			table = must(c.CreateRouteTable(ctx, &sdk.CreateRouteTableInput{VpcId: vpc})).RouteTable.RouteTableId
			must(c.CreateRoute(ctx, &sdk.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway}))
			association = must(c.AssociateRouteTable(ctx, &sdk.AssociateRouteTableInput{RouteTableId: table, SubnetId: subnet})).AssociationId

			Expect(must(c.DescribeSubnets(ctx, &sdk.DescribeSubnetsInput{})).Subnets).To(ConsistOf(HaveField("VpcId", vpc)))
			Expect(must(c.DescribeInternetGateways(ctx, &sdk.DescribeInternetGatewaysInput{})).InternetGateways).
				To(ConsistOf(HaveField("Attachments", ConsistOf(HaveField("VpcId", vpc)))))
			Expect(must(c.DescribeRouteTables(ctx, &sdk.DescribeRouteTablesInput{RouteTableIds: []string{*table}})).RouteTables).To(ConsistOf(And(
				HaveField("Routes", ConsistOf(HaveField("GatewayId", gateway), HaveField("GatewayId", new("local")))),
				HaveField("Associations", ConsistOf(And(HaveField("RouteTableAssociationId", association), HaveField("SubnetId", subnet)))),
			)))
		})

		It("opens a port in a security group", func(ctx SpecContext) {
			group = must(c.CreateSecurityGroup(ctx, &sdk.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("web"), Description: new("web")})).GroupId
			ranges := []types.IpRange{{CidrIp: new("0.0.0.0/0"), Description: new("anyone")}}
			must(c.AuthorizeSecurityGroupIngress(ctx, &sdk.AuthorizeSecurityGroupIngressInput{GroupId: group, IpPermissions: []types.IpPermission{{
				IpProtocol: new("tcp"), FromPort: aws.Int32(443), ToPort: aws.Int32(443), IpRanges: ranges, UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: group}},
			}}}))
			Expect(must(c.DescribeSecurityGroups(ctx, &sdk.DescribeSecurityGroupsInput{GroupIds: []string{*group}})).SecurityGroups).To(ConsistOf(
				HaveField("IpPermissions", ConsistOf(And(
					HaveField("ToPort", aws.Int32(443)), HaveField("IpRanges", ranges), HaveField("UserIdGroupPairs", ConsistOf(HaveField("GroupId", group))),
				))),
			))
		})

		It("deletes it all, children first", func(ctx SpecContext) {
			Expect(codeOf(c.DeleteVpc(ctx, &sdk.DeleteVpcInput{VpcId: vpc}))).To(Equal("DependencyViolation"))
			must(c.DeleteSecurityGroup(ctx, &sdk.DeleteSecurityGroupInput{GroupId: group}))
			must(c.DisassociateRouteTable(ctx, &sdk.DisassociateRouteTableInput{AssociationId: association}))
			must(c.DeleteRoute(ctx, &sdk.DeleteRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0")}))
			must(c.DeleteRouteTable(ctx, &sdk.DeleteRouteTableInput{RouteTableId: table}))
			must(c.DetachInternetGateway(ctx, &sdk.DetachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))
			must(c.DeleteInternetGateway(ctx, &sdk.DeleteInternetGatewayInput{InternetGatewayId: gateway}))
			must(c.DeleteSubnet(ctx, &sdk.DeleteSubnetInput{SubnetId: subnet}))
			must(c.DeleteVpc(ctx, &sdk.DeleteVpcInput{VpcId: vpc}))
			Expect(codeOf(c.DescribeVpcs(ctx, &sdk.DescribeVpcsInput{VpcIds: []string{*vpc}}))).To(Equal("InvalidVpcID.NotFound"))
			Expect(cloud.Resources()).To(BeEmpty())
		})
	})

	It("makes two VPCs in one successful call when a reply is lost", func(ctx SpecContext) {
		c, cloud := connect("{kind: lose-reply, op: cloud.create, nth: 1}")
		told := *createVPC(ctx, c)
		Expect(made(cloud, ec2.VPC)).To(HaveExactElements(Not(Equal(told)), told))
	})

	It("makes one route table when a reply is lost, because its retry has the same token", func(ctx SpecContext) {
		c, cloud := connect("{kind: lose-reply, op: cloud.create, nth: 2}")
		reply := must(c.CreateRouteTable(ctx, &sdk.CreateRouteTableInput{VpcId: createVPC(ctx, c)}))
		attempts, _ := retry.GetAttemptResults(reply.ResultMetadata)
		Expect(attempts.Results).To(HaveLen(2))
		Expect(made(cloud, ec2.RouteTable)).To(ConsistOf(*reply.RouteTable.RouteTableId))
	})
})
