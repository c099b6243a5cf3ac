package ec2

import (
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
)

// prefixList is a kind that never has any resources. It exists so that listing prefix lists is
// a call to the cloud, with latency and faults like any other.
const prefixList = "prefix-list"

// A kind is a fakecloud.Kind and EC2's error codes for it.
type kind struct {
	fakecloud.Kind
	notFoundCode, overLimitCode string
}

var kinds = []kind{
	{
		Kind:         fakecloud.Kind{Name: VPC, IDPrefix: "vpc-", DriftField: dnsHostnamesField, Admit: admitVPC},
		notFoundCode: "InvalidVpcID.NotFound", overLimitCode: "VpcLimitExceeded",
	},
	{
		Kind:         fakecloud.Kind{Name: Subnet, IDPrefix: "subnet-", DriftField: publicIPField, Admit: admitSubnet},
		notFoundCode: subnetNotFound, overLimitCode: "SubnetLimitExceeded",
	},
	{
		Kind:         fakecloud.Kind{Name: RouteTable, IDPrefix: "rtb-", Admit: admitRouteTable, Uses: gatewaysOf},
		notFoundCode: "InvalidRouteTableID.NotFound", overLimitCode: "RouteTableLimitExceeded",
	},
	{
		Kind:         fakecloud.Kind{Name: InternetGateway, IDPrefix: "igw-", Admit: admitGateway},
		notFoundCode: "InvalidInternetGatewayID.NotFound", overLimitCode: "InternetGatewayLimitExceeded",
	},
	{
		Kind:         fakecloud.Kind{Name: SecurityGroup, IDPrefix: "sg-", Admit: admitGroup},
		notFoundCode: groupNotFound, overLimitCode: "SecurityGroupLimitExceeded",
	},
	{Kind: fakecloud.Kind{Name: prefixList, IDPrefix: "pl-"}},
}

func kindNamed(name string) kind {
	return kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.Name == name })]
}

func key(kind, id string) fakecloud.Key { return fakecloud.Key{Kind: kind, ID: id} }

// vpcOf returns the ID of the VPC that a resource is in or attached to, or "".
func vpcOf(r fakecloud.Resource) string {
	if len(r.Parents) == 0 {
		return ""
	}
	return r.Parents[0].ID
}
