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
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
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
const Account = awswire.Account

// API implements fakecloud.API. It has no state: all of that is in the cloud.
type API struct {
	// RelationsLag makes the rules that tie resources together lag as gets do. A VPC then cannot be deleted until its
	// subnet is seen to be gone, and no route can name a gateway until that is seen to be attached.
	RelationsLag bool
	// PendingFor is for how long a new VPC is "pending", besides the scenario's createTime.
	PendingFor time.Duration

	// handlers is a pointer so that an API stays comparable.
	handlers *map[string]Handler
}

// Kinds implements fakecloud.API.
func (a API) Kinds() []fakecloud.Kind {
	declared := make([]fakecloud.Kind, len(kinds))
	for i, k := range kinds {
		declared[i] = k.Kind
		declared[i].RelationsLag = a.RelationsLag
	}
	return declared
}

// Serves implements fakecloud.API, for EC2's regional, FIPS and dual-stack endpoints.
func (API) Serves(host string) bool {
	service, _, _ := strings.Cut(host, ".")
	return (service == "ec2" || service == "ec2-fips") && awswire.IsHost(host)
}

// Capabilities names the actions, which a scenario's faults can aim at.
func (a API) Capabilities() fakecloud.Capabilities {
	names := slices.AppendSeq(slices.Collect(maps.Keys(actions)), maps.Keys(a.ownHandlers()))
	slices.Sort(names)
	return fakecloud.Capabilities{Actions: slices.Compact(names), Pages: true}
}

// Serve implements fakecloud.API.
func (a API) Serve(c fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	p, err := readParams(r)
	if err != nil {
		return errorResponse(err)
	}
	name := p.optional("Action")
	ctx := fakecloud.WithAction(r.Context(), name)
	if h := a.ownHandlers()[name]; h != nil {
		return h.answer(ctx, c, name, p.unread)
	}
	p.api = a
	parse, known := actions[name]
	if !known {
		return nil, unsupported("the action %q, which WithHandler can add", name)
	}
	op := parse(p)
	if err := p.finish(name); err != nil {
		return errorResponse(err)
	}
	body, err := op(ctx, c)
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
	"ReplaceRoute":               replaceRoute,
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
