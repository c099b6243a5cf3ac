package ec2_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/ec2"
)

const everywhere = "DestinationCidrBlock=0.0.0.0/0"

var _ = Describe("A route table, as its surroundings change,", func() {
	var (
		e                   endpoint
		vpc, gateway, table string
	)
	BeforeEach(func() {
		e = start("")
		vpc = e.vpc()
		gateway, table = e.gateway(vpc), e.table(vpc)
		e.must("CreateRoute", "RouteTableId="+table, everywhere, "GatewayId="+gateway)
	})
	shown := func(path string) []string {
		return e.must("DescribeRouteTables", "RouteTableId.1="+table).all("routeTableSet/item/" + path)
	}

	It("has a blackhole while the gateway is not attached, until the route is replaced", func() {
		states := func() []string { return shown("routeSet/item/state") }
		Expect(states()).To(Equal([]string{"active", "active"}))
		e.must("DetachInternetGateway", "InternetGatewayId="+gateway, "VpcId="+vpc)
		Expect(states()).To(Equal([]string{"blackhole", "active"}))
		e.must("AttachInternetGateway", "InternetGatewayId="+gateway, "VpcId="+vpc)
		Expect(states()).To(Equal([]string{"active", "active"}))
		e.must("DetachInternetGateway", "InternetGatewayId="+gateway, "VpcId="+vpc)
		e.must("DeleteInternetGateway", "InternetGatewayId="+gateway)
		Expect(e.must("DescribeRouteTables").all("routeTableSet/item/routeSet/item/state")).To(ContainElement("blackhole"))
		Expect(shown("routeSet/item/gatewayId")).To(ContainElement(gateway))

		replace := func(destination, gateway string) answer {
			return e.send("ReplaceRoute", "RouteTableId="+table, destination, "GatewayId="+gateway)
		}
		next := e.gateway(vpc)
		Expect(replace(everywhere, "igw-1")).To(beRejected("InvalidGatewayID.NotFound"))
		Expect(replace("DestinationCidrBlock=10.9.0.0/16", next)).To(beRejected("InvalidParameterValue"))
		Expect(replace(everywhere, next).Status).To(Equal(http.StatusOK))
		Expect(states()).To(Equal([]string{"active", "active"}))
	})

	It("has a local route for each block that its VPC has now", func() {
		id := e.must("AssociateVpcCidrBlock", "VpcId="+vpc, "CidrBlock=10.1.0.0/16").one("cidrBlockAssociation/associationId")
		Expect(shown("routeSet/item/destinationCidrBlock")).To(ConsistOf("0.0.0.0/0", "10.0.0.0/16", "10.1.0.0/16"))
		table = e.table(vpc)
		e.must("DisassociateVpcCidrBlock", "AssociationId="+id)
		Expect(shown("routeSet/item/destinationCidrBlock")).To(ConsistOf("10.0.0.0/16"))
	})

	It("loses its association with a subnet that is deleted", func() {
		subnet := e.subnet(vpc, "10.0.1.0/24")
		id := e.must("AssociateRouteTable", "RouteTableId="+table, "SubnetId="+subnet).one("associationId")
		Expect(shown("associationSet/item/subnetId")).To(ConsistOf(subnet))
		e.must("DeleteSubnet", "SubnetId="+subnet)
		Expect(shown("associationSet/item")).To(BeEmpty())
		Expect(e.send("DisassociateRouteTable", "AssociationId="+id)).To(beRejected("InvalidAssociationID.NotFound"))
	})
})

var _ = DescribeTable("Under lag, relations wait for reads only if they are told to", func(lags bool, route, remove int) {
	e := startWith(ec2.API{RelationsLag: lags}, "readDelay: 1h")
	vpc := e.vpc()
	Expect(e.send("CreateRoute", "RouteTableId="+e.table(vpc), everywhere, "GatewayId="+e.gateway(vpc)).Status).To(Equal(route))
	Expect(e.send("AttachInternetGateway", "InternetGatewayId="+e.gateway(""), "VpcId="+vpc)).To(beRejected("InvalidParameterValue"), "the truth still counts")

	other := e.vpc()
	e.must("DeleteSubnet", "SubnetId="+e.subnet(other, "10.0.1.0/24"))
	Expect(e.send("DeleteVpc", "VpcId="+other).Status).To(Equal(remove))
},
	Entry("by default", false, http.StatusOK, http.StatusOK),
	Entry("with RelationsLag", true, http.StatusBadRequest, http.StatusBadRequest),
)

var _ = It("lets relations that lag catch up", func() {
	e := startWith(ec2.API{RelationsLag: true}, "readDelay: 20ms")
	vpc := e.vpc()
	e.must("DeleteSubnet", "SubnetId="+e.subnet(vpc, "10.0.1.0/24"))
	Eventually(func() int { return e.send("DeleteVpc", "VpcId="+vpc).Status }).WithTimeout(time.Minute).Should(Equal(http.StatusOK))
})
