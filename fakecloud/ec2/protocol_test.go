package ec2_test

import (
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

var _ = Describe("The protocol", func() {
	DescribeTable("serves EC2's hosts alone",
		func(host string, want bool) { Expect(ec2.API{}.Serves(host)).To(Equal(want)) },
		EntryDescription("%s: %t"),
		Entry(nil, "ec2.us-east-1.amazonaws.com", true),
		Entry(nil, "ec2.amazonaws.com", true),
		Entry(nil, "ec2-fips.us-west-2.amazonaws.com", true),
		Entry(nil, "ec2.cn-north-1.amazonaws.com.cn", true),
		Entry(nil, "ec2.eu-west-1.api.aws", true),
		Entry(nil, "sts.us-east-1.amazonaws.com", false),
		Entry(nil, "ec2.example.com", false),
	)

	DescribeTable("refuses by name what it does not model, and does nothing",
		func(name, query string) {
			e := start("")
			_, err := ec2.API{}.Serve(e, httptest.NewRequest(http.MethodGet, "/?"+query, nil))
			Expect(fakecloud.CodeOf(err)).To(Equal(fakecloud.Unsupported))
			Expect(err).To(MatchError(ContainSubstring(name)))
			Expect(e.Resources()).To(BeEmpty())
		},
		Entry("an action", "RunInstances", "Action=RunInstances"),
		Entry("a token where EC2 takes none", "ClientToken in CreateVpc", "Action=CreateVpc&CidrBlock=10.0.0.0/16&ClientToken=t"),
		Entry("a parameter that stands in for a required one", "Ipv4IpamPoolId", "Action=CreateVpc&Ipv4IpamPoolId=p"),
		Entry("a dry run", "DryRun", "Action=CreateInternetGateway&DryRun=true"),
		Entry("a filter", "owner-id", "Action=DescribeVpcs&Filter.1.Name=owner-id&Filter.1.Value.1=1"),
		Entry("a wildcard", "tag:Name", "Action=DescribeVpcs&Filter.1.Name=tag:Name&Filter.1.Value.1=a*"),
		Entry("pages of rules", "MaxResults", "Action=DescribeSecurityGroupRules&MaxResults=5"),
		Entry("a route's target", "NatGatewayId", "Action=CreateRoute&RouteTableId=rtb-1&DestinationCidrBlock=0.0.0.0/0&NatGatewayId=nat-1"),
		Entry("a VPN gateway", "vgw-1", "Action=CreateRoute&RouteTableId=rtb-1&DestinationCidrBlock=0.0.0.0/0&GatewayId=vgw-1"),
		Entry("tags on another kind", "i-1", "Action=CreateTags&ResourceId.1=i-1&Tag.1.Key=a"),
	)

	It("accepts a switch that it does not model when that is off", func() {
		Expect(start("").vpc("DryRun=false", "AmazonProvidedIpv6CidrBlock=false")).To(HavePrefix("vpc-"))
	})

	DescribeTable("rejects bad parameters",
		func(code, action string, params ...string) {
			Expect(start("").send(action, params...)).To(beRejected(code))
		},
		Entry("none", "MissingParameter", "CreateVpc"),
		Entry("no block", "InvalidParameterValue", "CreateVpc", "CidrBlock=ten"),
		Entry("too large a block", "InvalidVpc.Range", "CreateVpc", "CidrBlock=10.0.0.0/8"),
		Entry("tags for another kind", "InvalidParameterValue", "CreateInternetGateway", "TagSpecification.1.ResourceType=vpc"),
		Entry("no attribute", "InvalidParameterCombination", "ModifyVpcAttribute", "VpcId=vpc-1"),
		Entry("two attributes", "InvalidParameterCombination", "ModifyVpcAttribute", "VpcId=vpc-1", "EnableDnsSupport.Value=true", "EnableDnsHostnames.Value=true"),
		Entry("a short association ID", "InvalidAssociationID.NotFound", "DisassociateRouteTable", "AssociationId=x"),
		Entry("TCP without ports", "InvalidParameterValue", "AuthorizeSecurityGroupIngress", "GroupId=sg-1", "IpPermissions.1.IpProtocol=tcp"),
	)

	DescribeTable("has a code for each kind's missing ID",
		func(noun, idParam, code string) {
			e := start("")
			Expect(e.send("Describe"+noun+"s", idParam+".1=x-1")).To(beRejected(code))
			Expect(e.send("Delete"+noun, idParam+"=x-1")).To(beRejected(code))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "Vpc", "VpcId", "InvalidVpcID.NotFound"),
		Entry(nil, "Subnet", "SubnetId", "InvalidSubnetID.NotFound"),
		Entry(nil, "RouteTable", "RouteTableId", "InvalidRouteTableID.NotFound"),
		Entry(nil, "InternetGateway", "InternetGatewayId", "InvalidInternetGatewayID.NotFound"),
		Entry(nil, "SecurityGroup", "GroupId", "InvalidGroup.NotFound"),
	)

	It("describes several IDs, and fails if one is missing", func() {
		e := start("")
		a, _, c := e.vpc(), e.vpc(), e.vpc()
		Expect(e.must("DescribeVpcs", "VpcId.1="+c, "VpcId.2="+a).all("vpcSet/item/vpcId")).To(Equal([]string{a, c}))
		Expect(e.send("DescribeVpcs", "VpcId.1="+a, "VpcId.2=vpc-1")).To(beRejected("InvalidVpcID.NotFound"))
	})

	It("keeps tags, sorted and escaped, and searches by them", func() {
		e := start("")
		id := e.vpc("TagSpecification.1.ResourceType=vpc", "TagSpecification.1.Tag.1.Key=z", "TagSpecification.1.Tag.1.Value=<&>")
		gateway := e.gateway("")
		e.vpc()
		e.must("CreateTags", "ResourceId.1="+id, "ResourceId.2="+gateway, "Tag.1.Key=a", "Tag.1.Value=1", "Tag.2.Key=b")
		tags := func() []string { return e.must("DescribeVpcs", "VpcId.1="+id).all("vpcSet/item/tagSet/item/key") }
		Expect(tags()).To(Equal([]string{"a", "b", "z"}))
		Expect(e.must("DescribeVpcs", where("tag:z", "<&>")...).all("vpcSet/item/tagSet/item/value")).To(Equal([]string{"1", "", "<&>"}))
		Expect(e.must("DescribeVpcs", where("tag:z", "other")...).all("vpcSet/item")).To(BeEmpty())
		Expect(e.must("DescribeInternetGateways", where("tag-key", "b")...).one("internetGatewaySet/item/internetGatewayId")).To(Equal(gateway))

		e.must("DeleteTags", "ResourceId.1="+id, "Tag.1.Key=a", "Tag.1.Value=2", "Tag.2.Key=z")
		Expect(tags()).To(Equal([]string{"a", "b"}))
		e.must("DeleteTags", "ResourceId.1="+id)
		Expect(tags()).To(BeEmpty())
	})
})

var _ = Describe("A troubled cloud", func() {
	It("answers a lost reply with a 503, having acted", func() {
		e := start("", "{kind: lose-reply, op: cloud.create}")
		Expect(e.send("CreateInternetGateway")).To(failWith(503, "Unavailable"))
		Expect(e.requestedResources()).To(HaveLen(1))
	})

	It("answers a definite error with a 403", func() {
		Expect(start("", "{kind: error, op: cloud.*, definite: true}").send("DescribeVpcs")).To(failWith(403, "UnauthorizedOperation"))
	})

	It("lets a fault aim at one action", func() {
		e := start("", "{kind: error, action: CreateSubnet}")
		Expect(e.send("CreateSubnet", "VpcId="+e.vpc(), "CidrBlock=10.0.1.0/24").Status).To(Equal(http.StatusServiceUnavailable))
		Expect(e.requestedResources()).To(HaveLen(1))
	})

	It("throttles", func() {
		e := start("throttle: {reads: {burst: 1, rate: 0.001}}")
		e.must("DescribeVpcs")
		Expect(e.send("DescribeVpcs")).To(failWith(503, "RequestLimitExceeded"))
	})

	It("has quotas, which a VPC's defaults do not use up", func() {
		e := start("quota: 1")
		vpc := e.vpc()
		e.table(vpc)
		Expect(e.send("CreateVpc", "CidrBlock=10.0.0.0/16")).To(beRejected("VpcLimitExceeded"))
		Expect(e.send("CreateRouteTable", "VpcId="+vpc)).To(beRejected("RouteTableLimitExceeded"))
	})

	It("shows a slow create as pending", func() {
		Expect(start("createTime: 1h").must("CreateVpc", "CidrBlock=10.0.0.0/16").one("vpc/state")).To(Equal("pending"))
	})

	It("lags in reads, while its rules go by the truth", func() {
		e := start("readDelay: 1h")
		vpc := e.vpc()
		Expect(e.send("DescribeVpcs", "VpcId.1="+vpc)).To(beRejected("InvalidVpcID.NotFound"))
		Expect(e.must("DescribeVpcs").all("vpcSet/item")).To(BeEmpty())
		e.subnet(vpc, "10.0.1.0/24")
		Expect(e.send("CreateSubnet", "VpcId="+vpc, "CidrBlock=10.0.1.0/24")).To(beRejected("InvalidSubnet.Conflict"))
	})

	It("blames the VPC when a write does not know it yet", func() {
		e := start("writeDelay: 1h")
		Expect(e.send("CreateRouteTable", "VpcId="+e.vpc())).To(beRejected("InvalidVpcID.NotFound"))
	})

	It("counts each action as one call", func() {
		e := start("", "{kind: error, op: cloud.*, nth: 11}")
		vpc := e.vpc()
		gateway, subnet, table := e.gateway(vpc), e.subnet(vpc, "10.0.1.0/24"), e.table(vpc)
		e.must("CreateRoute", "RouteTableId="+table, "DestinationCidrBlock=0.0.0.0/0", "GatewayId="+gateway)
		association := e.must("AssociateRouteTable", "RouteTableId="+table, "SubnetId="+subnet).one("associationId")
		e.must("DisassociateRouteTable", "AssociationId="+association)
		e.must("DescribeManagedPrefixLists")
		e.must("DeleteRouteTable", "RouteTableId="+table)
		Expect(e.send("DescribeVpcs")).To(failWith(503, "Unavailable"))
	})

	It("replays a token, unless the parameters differ or the table is gone", func() {
		e := start("")
		vpc := e.vpc()
		table := e.table(vpc, "ClientToken=t")
		Expect(e.table(vpc, "ClientToken=t")).To(Equal(table))
		Expect(e.send("CreateRouteTable", "VpcId="+e.vpc(), "ClientToken=t")).To(beRejected("IdempotentParameterMismatch"))
		e.must("DeleteRouteTable", "RouteTableId="+table)
		Expect(e.send("CreateRouteTable", "VpcId="+vpc, "ClientToken=t")).To(beRejected("IdempotentParameterMismatch"))
	})
})
