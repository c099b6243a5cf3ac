// Package ec2 puts the EC2 query protocol in front of the fake cloud, for VPCs, subnets, route
// tables, internet gateways, security groups and their tags.
//
// An action, a parameter or a filter that it does not model fails the run with an error that
// names it. It checks no signature, and all regions share the same resources.
package ec2

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// The kinds of resource, under EC2's names for them.
const (
	VPC             = "vpc"
	Subnet          = "subnet"
	RouteTable      = "route-table"
	InternetGateway = "internet-gateway"
	SecurityGroup   = "security-group"
)

// Account is the AWS account that owns every resource.
const Account = "123456789012"

// API implements fakecloud.API. It has no state: all of that is in the cloud.
type API struct{}

// Kinds implements fakecloud.API.
func (API) Kinds() []fakecloud.Kind {
	declared := make([]fakecloud.Kind, len(kinds))
	for i, k := range kinds {
		declared[i] = k.Kind
	}
	return declared
}

// Serves implements fakecloud.API, for EC2's regional, FIPS and dual-stack endpoints.
func (API) Serves(host string) bool {
	service, rest, _ := strings.Cut(host, ".")
	rest = "." + strings.TrimSuffix(rest, ".cn")
	isEC2 := service == "ec2" || service == "ec2-fips"
	isAWS := strings.HasSuffix(rest, ".amazonaws.com") || strings.HasSuffix(rest, ".api.aws")
	return isEC2 && isAWS
}

// Capabilities names the actions, which a scenario's faults can aim at.
func (API) Capabilities() fakecloud.Capabilities {
	return fakecloud.Capabilities{Actions: slices.Sorted(maps.Keys(actions))}
}

// Serve implements fakecloud.API.
func (API) Serve(c fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	p, err := readParams(r)
	if err != nil {
		return errorResponse(err)
	}
	name := p.optional("Action")
	parse, known := actions[name]
	if !known {
		return nil, unsupported("the action %q", name)
	}
	op := parse(p)
	if err := p.finish(name); err != nil {
		return errorResponse(err)
	}
	body, err := op(fakecloud.WithAction(r.Context(), name), c)
	if err != nil {
		return errorResponse(err)
	}
	return successResponse(name, body), nil
}

// actions maps the name of each EC2 action to the function that reads its parameters and
// returns the operation to carry out. These are separate steps so that a request with a bad
// parameter has no effect.
var actions = map[string]func(*params) operation{
	"CreateVpc":                createVPC,
	"DescribeVpcs":             vpcs.describe,
	"DeleteVpc":                deleteAction(VPC, "VpcId"),
	"DescribeVpcAttribute":     describeVPCAttribute,
	"ModifyVpcAttribute":       modifyAttribute(VPC, "VpcId", vpcAttributes...),
	"ModifyVpcTenancy":         modifyVPCTenancy,
	"AssociateVpcCidrBlock":    associateBlock,
	"DisassociateVpcCidrBlock": disassociateBlock,

	"CreateSubnet":          createSubnet,
	"DescribeSubnets":       subnets.describe,
	"DeleteSubnet":          deleteAction(Subnet, "SubnetId"),
	"ModifySubnetAttribute": modifyAttribute(Subnet, "SubnetId", publicIPField),

	"CreateRouteTable":           createRouteTable,
	"DescribeRouteTables":        routeTables.describe,
	"DeleteRouteTable":           deleteAction(RouteTable, "RouteTableId"),
	"CreateRoute":                createRoute,
	"DeleteRoute":                deleteRoute,
	"AssociateRouteTable":        associateRouteTable,
	"DisassociateRouteTable":     disassociateRouteTable,
	"DescribeManagedPrefixLists": describePrefixLists,

	"CreateInternetGateway":    createGateway,
	"DescribeInternetGateways": gateways.describe,
	"DeleteInternetGateway":    deleteAction(InternetGateway, "InternetGatewayId"),
	"AttachInternetGateway":    attachGateway,
	"DetachInternetGateway":    detachGateway,

	"CreateSecurityGroup":           createGroup,
	"DescribeSecurityGroups":        groups.describe,
	"DeleteSecurityGroup":           deleteAction(SecurityGroup, "GroupId"),
	"DescribeSecurityGroupRules":    describeRules,
	"AuthorizeSecurityGroupIngress": authorize(ingress),
	"AuthorizeSecurityGroupEgress":  authorize(egress),
	"RevokeSecurityGroupIngress":    revoke(ingress),
	"RevokeSecurityGroupEgress":     revoke(egress),

	"CreateTags": createTags,
	"DeleteTags": deleteTags,
}

// unsupported returns the error for something that is not modelled, which fails the run.
func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: "the EC2 fake does not model " + fmt.Sprintf(format, args...)}
}
