package ec2_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A network", func() {
	var e endpoint
	var vpc string
	BeforeEach(func() {
		e = start("")
		vpc = e.vpc()
	})

	Describe("VPC", func() {
		It("comes with a main route table and a default group, which go only when it does", func() {
			Expect(e.requestedResources()).To(HaveLen(1))
			tables := e.must("DescribeRouteTables", where("association.main", "true")...)
			Expect(tables.one("routeTableSet/item/routeSet/item/destinationCidrBlock")).To(Equal("10.0.0.0/16"))
			group := e.must("DescribeSecurityGroups", where("vpc-id", vpc)...).one("securityGroupInfo/item/groupId")

			Expect(e.send("DeleteRouteTable", "RouteTableId="+tables.one("routeTableSet/item/routeTableId"))).To(beRejected("DependencyViolation"))
			Expect(e.send("DisassociateRouteTable", "AssociationId="+tables.one("routeTableSet/item/associationSet/item/routeTableAssociationId"))).
				To(beRejected("InvalidParameterValue"))
			Expect(e.send("DeleteSecurityGroup", "GroupId="+group)).To(beRejected("CannotDelete"))
			e.must("DeleteVpc", "VpcId="+vpc)
			Expect(e.Resources()).To(BeEmpty())
		})

		DescribeTable("cannot be deleted while it has",
			func(add func()) {
				add()
				Expect(e.send("DeleteVpc", "VpcId="+vpc)).To(beRejected("DependencyViolation"))
			},
			Entry("a subnet", func() { e.subnet(vpc, "10.0.1.0/24") }),
			Entry("a route table", func() { e.table(vpc) }),
			Entry("a gateway", func() { e.gateway(vpc) }),
			Entry("a group", func() { e.group(vpc, "web") }),
		)

		It("has attributes and a tenancy", func() {
			hostnames := func() string {
				return e.must("DescribeVpcAttribute", "VpcId="+vpc, "Attribute=enableDnsHostnames").one("enableDnsHostnames/value")
			}
			Expect(hostnames()).To(Equal("false"))
			e.must("ModifyVpcAttribute", "VpcId="+vpc, "EnableDnsHostnames.Value=true")
			Expect(hostnames()).To(Equal("true"))

			dedicated := e.vpc("InstanceTenancy=dedicated")
			tenancies := func() []string { return e.must("DescribeVpcs").all("vpcSet/item/instanceTenancy") }
			Expect(tenancies()).To(Equal([]string{"default", "dedicated"}))
			e.must("ModifyVpcTenancy", "VpcId="+dedicated, "InstanceTenancy=default")
			Expect(tenancies()).To(Equal([]string{"default", "default"}))
		})

		It("gains and loses blocks, but keeps the first and those in use", func() {
			second := e.must("AssociateVpcCidrBlock", "VpcId="+vpc, "CidrBlock=10.1.0.0/16").one("cidrBlockAssociation/associationId")
			Expect(e.send("AssociateVpcCidrBlock", "VpcId="+vpc, "CidrBlock=10.1.2.0/24")).To(beRejected("CidrConflict"))
			ids := e.must("DescribeVpcs").all("vpcSet/item/cidrBlockAssociationSet/item/associationId")
			Expect(ids).To(HaveExactElements(HavePrefix("vpc-cidr-assoc-"), second))
			Expect(e.send("DisassociateVpcCidrBlock", "AssociationId="+ids[0])).To(beRejected("OperationNotPermitted"))

			subnet := e.subnet(vpc, "10.1.1.0/24")
			Expect(e.send("DisassociateVpcCidrBlock", "AssociationId="+second)).To(beRejected("InvalidCidrBlock.InUse"))
			e.must("DeleteSubnet", "SubnetId="+subnet)
			Expect(e.must("DisassociateVpcCidrBlock", "AssociationId="+second).one("cidrBlockAssociation/cidrBlock")).To(Equal("10.1.0.0/16"))
			Expect(e.send("DisassociateVpcCidrBlock", "AssociationId="+second)).To(beRejected("InvalidVpcCidrBlockAssociationID.NotFound"))
		})
	})

	It("has subnets that lie in their VPC and clear of each other", func() {
		subnet := e.subnet(vpc, "10.0.1.7/24")
		e.subnet(e.vpc(), "10.0.1.0/24")
		Expect(e.send("CreateSubnet", "VpcId="+vpc, "CidrBlock=10.0.1.128/25")).To(beRejected("InvalidSubnet.Conflict"))
		Expect(e.send("CreateSubnet", "VpcId="+vpc, "CidrBlock=10.9.0.0/24")).To(beRejected("InvalidSubnet.Range"))
		e.must("ModifySubnetAttribute", "SubnetId="+subnet, "MapPublicIpOnLaunch.Value=true")
		found := e.must("DescribeSubnets", where("vpc-id", vpc)...)
		Expect(found.one("subnetSet/item/cidrBlock")).To(Equal("10.0.1.0/24"))
		Expect(found.one("subnetSet/item/availableIpAddressCount")).To(Equal("251"))
		Expect(found.one("subnetSet/item/mapPublicIpOnLaunch")).To(Equal("true"))
	})

	It("pairs one gateway with one VPC", func() {
		gateway, spare := "InternetGatewayId="+e.gateway(vpc), "InternetGatewayId="+e.gateway("")
		Expect(e.must("DescribeInternetGateways", where("attachment.vpc-id", vpc)...).one("internetGatewaySet/item/attachmentSet/item/state")).To(Equal("available"))
		Expect(e.send("AttachInternetGateway", gateway, "VpcId="+e.vpc())).To(beRejected("Resource.AlreadyAssociated"))
		Expect(e.send("AttachInternetGateway", spare, "VpcId="+vpc)).To(beRejected("InvalidParameterValue"))
		Expect(e.send("AttachInternetGateway", spare, "VpcId=vpc-1")).To(beRejected("InvalidVpcID.NotFound"))
		Expect(e.send("DetachInternetGateway", spare, "VpcId="+vpc)).To(beRejected("Gateway.NotAttached"))
		Expect(e.send("DeleteInternetGateway", gateway)).To(beRejected("DependencyViolation"))
		e.must("DetachInternetGateway", gateway, "VpcId="+vpc)
		e.must("AttachInternetGateway", spare, "VpcId="+vpc)
		e.must("DeleteInternetGateway", gateway)
	})

	Describe("route table", func() {
		const everywhere = "DestinationCidrBlock=0.0.0.0/0"
		var table string
		BeforeEach(func() { table = e.table(vpc) })

		It("routes through its own VPC's gateway", func() {
			in, gateway := "RouteTableId="+table, e.gateway(vpc)
			Expect(e.send("CreateRoute", in, everywhere, "GatewayId=igw-1")).To(beRejected("InvalidGatewayID.NotFound"))
			Expect(e.send("CreateRoute", in, everywhere, "GatewayId="+e.gateway(""))).To(beRejected("InvalidParameterValue"))
			e.must("CreateRoute", in, everywhere, "GatewayId="+gateway)
			e.must("CreateRoute", in, everywhere, "GatewayId="+gateway)
			e.must("CreateRoute", in, "DestinationIpv6CidrBlock=::/0", "GatewayId="+gateway)
			Expect(e.send("CreateRoute", in, "DestinationCidrBlock=10.0.0.0/16", "GatewayId="+gateway)).To(beRejected("RouteAlreadyExists"))
			found := e.must("DescribeRouteTables", "RouteTableId.1="+table)
			Expect(found.all("routeTableSet/item/routeSet/item/gatewayId")).To(Equal([]string{gateway, "local", gateway}))
			Expect(found.one("routeTableSet/item/routeSet/item/destinationIpv6CidrBlock")).To(Equal("::/0"))

			e.must("DeleteRoute", in, everywhere)
			Expect(e.send("DeleteRoute", in, everywhere)).To(beRejected("InvalidRoute.NotFound"))
			Expect(e.send("DeleteRoute", in, "DestinationCidrBlock=10.0.0.0/16")).To(beRejected("InvalidParameterValue"))
		})

		It("is held by its associations, of which a subnet has one", func() {
			in, subnet, gateway := "RouteTableId="+table, e.subnet(vpc, "10.0.1.0/24"), e.gateway(vpc)
			e.must("AssociateRouteTable", in, "SubnetId="+subnet)
			edge := e.must("AssociateRouteTable", in, "GatewayId="+gateway).one("associationId")
			Expect(e.send("AssociateRouteTable", "RouteTableId="+e.table(vpc), "SubnetId="+subnet)).To(beRejected("Resource.AlreadyAssociated"))
			Expect(e.send("AssociateRouteTable", in, "SubnetId=subnet-1")).To(beRejected("InvalidSubnetID.NotFound"))
			found := e.must("DescribeRouteTables", where("association.subnet-id", subnet)...)
			Expect(found.one("routeTableSet/item/associationSet/item/gatewayId")).To(Equal(gateway))

			e.must("DisassociateRouteTable", "AssociationId="+edge)
			Expect(e.send("DisassociateRouteTable", "AssociationId="+edge)).To(beRejected("InvalidAssociationID.NotFound"))
			Expect(e.send("DeleteRouteTable", in)).To(beRejected("DependencyViolation"))
			e.must("DeleteSubnet", "SubnetId="+subnet)
			e.must("DeleteRouteTable", in)
		})
	})

	Describe("security group", func() {
		ssh := func(group string, peers ...string) []string {
			params := []string{"GroupId=" + group, "IpPermissions.1.IpProtocol=6", "IpPermissions.1.FromPort=22", "IpPermissions.1.ToPort=22"}
			for _, peer := range peers {
				params = append(params, "IpPermissions.1."+peer)
			}
			return params
		}

		It("has a name of its own within its VPC", func() {
			e.group(vpc, "web")
			e.group(e.vpc(), "web")
			Expect(e.send("CreateSecurityGroup", "VpcId="+vpc, "GroupName=web", "GroupDescription=again")).To(beRejected("InvalidGroup.Duplicate"))
		})

		It("has default rules that can be revoked", func() {
			group := e.must("DescribeSecurityGroups", where("group-name", "default")...).one("securityGroupInfo/item/groupId")
			e.group(vpc, "web")
			rules := func() answer { return e.must("DescribeSecurityGroupRules", where("group-id", group)...) }
			Expect(rules().one("securityGroupRuleSet/item/cidrIpv4")).To(Equal("0.0.0.0/0"))
			Expect(rules().one("securityGroupRuleSet/item/referencedGroupInfo/groupId")).To(Equal(group))
			e.must("RevokeSecurityGroupEgress", "GroupId="+group, "IpPermissions.1.IpProtocol=-1", "IpPermissions.1.IpRanges.1.CidrIp=0.0.0.0/0")
			e.must("RevokeSecurityGroupIngress", "GroupId="+group, "IpPermissions.1.IpProtocol=-1", "IpPermissions.1.Groups.1.GroupId="+group)
			Expect(rules().all("securityGroupRuleSet/item")).To(BeEmpty())
		})

		It("takes a request's rules all or not at all, and is held by rules that name it", func() {
			web, admin := e.group(vpc, "web"), e.group(vpc, "admin")
			fromAdmin := "Groups.1.GroupId=" + admin
			e.must("AuthorizeSecurityGroupIngress", ssh(web, "IpRanges.1.CidrIp=10.0.0.0/8", fromAdmin)...)
			Expect(e.send("AuthorizeSecurityGroupIngress", ssh(web, "IpRanges.1.CidrIp=11.0.0.0/8", fromAdmin)...)).To(beRejected("InvalidPermission.Duplicate"))
			Expect(e.send("AuthorizeSecurityGroupEgress", ssh(web, "Groups.1.GroupId=sg-1")...)).To(beRejected("InvalidGroup.NotFound"))
			found := e.must("DescribeSecurityGroups", "GroupId.1="+web)
			Expect(found.one("securityGroupInfo/item/ipPermissions/item/ipProtocol")).To(Equal("tcp"))
			Expect(found.one("securityGroupInfo/item/ipPermissions/item/ipRanges/item/cidrIp")).To(Equal("10.0.0.0/8"))

			Expect(e.send("DeleteSecurityGroup", "GroupId="+admin)).To(beRejected("DependencyViolation"))
			e.must("RevokeSecurityGroupIngress", ssh(web, fromAdmin)...)
			Expect(e.send("RevokeSecurityGroupIngress", ssh(web, fromAdmin)...)).To(beRejected("InvalidPermission.NotFound"))
			e.must("DeleteSecurityGroup", "GroupId="+admin)
		})
	})
})
