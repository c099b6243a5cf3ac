package ec2

import (
	"context"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	cidrField         = "cidrBlock"
	tenancyField      = "instanceTenancy"
	dnsSupportField   = "enableDnsSupport"
	dnsHostnamesField = "enableDnsHostnames"
	usageMetricsField = "enableNetworkAddressUsageMetrics"
	// availableAtField holds the time, in nanoseconds, until which a VPC is pending.
	availableAtField = "availableAt"

	blockIDPrefix = "vpc-cidr-assoc-"
)

// vpcAttributes are the boolean fields that DescribeVpcAttribute and ModifyVpcAttribute
// accept.
var vpcAttributes = []string{dnsSupportField, dnsHostnamesField, usageMetricsField}

var vpcs = describer{
	kind: VPC, idParam: "VpcId", setName: "vpcSet", render: renderVPC,
	filterFields: map[string]filterField{
		"vpc-id": byID, "state": byState, "cidr": byField(cidrField), "cidr-block-association.cidr-block": blocksOf,
	},
}

func createVPC(p *params) operation {
	block := p.networkCIDR("InvalidVpc.Range").String()
	tenancy := "default"
	if p.has("InstanceTenancy") {
		tenancy = p.oneOf("InstanceTenancy", "default", "dedicated")
	}
	p.ignoreIfFalse("AmazonProvidedIpv6CidrBlock")
	fields := map[string]string{
		cidrField: block, tenancyField: tenancy,
		dnsSupportField: "true", dnsHostnamesField: "false", usageMetricsField: "false",
	}
	if p.api.PendingFor > 0 {
		fields[availableAtField] = strconv.FormatInt(time.Now().Add(p.api.PendingFor).UnixNano(), 10)
	}
	return createOperation(fakecloud.CreateRequest{
		Kind: VPC, Tags: p.tagsFor(VPC), Fields: fields,
		Companions: []fakecloud.CreateRequest{mainRouteTable(block), defaultGroup()},
	}, "vpc", renderVPC)
}

func renderVPC(r fakecloud.Resource) []element {
	return []element{
		leaf("vpcId", r.ID), leaf("ownerId", Account), leaf("state", stateOf(r)),
		leaf(cidrField, r.Fields[cidrField]), leaf(tenancyField, r.Fields[tenancyField]),
		leaf("dhcpOptionsId", "default"), boolLeaf("isDefault", false), tagSet(r),
		itemSet("cidrBlockAssociationSet", blocksOf(r), func(block string) []element { return renderBlock(r.Key, block, "associated") }),
	}
}

func describeVPCAttribute(p *params) operation {
	vpc := key(VPC, p.required("VpcId"))
	attribute := p.oneOf("Attribute", vpcAttributes...)
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		r, err := c.Get(ctx, vpc)
		return []element{leaf("vpcId", vpc.ID), node(attribute, boolLeaf("value", r.Fields[attribute] == "true"))}, err
	}
}

func modifyVPCTenancy(p *params) operation {
	vpc := key(VPC, p.required("VpcId"))
	tenancy := p.oneOf("InstanceTenancy", "default")
	return updateOperation(vpc, returnTrue(), func(r *fakecloud.Resource) error {
		r.Fields[tenancyField] = tenancy
		return nil
	})
}

// blocksOf returns a VPC's CIDR blocks, the primary one first.
func blocksOf(vpc fakecloud.Resource) []string {
	return append([]string{vpc.Fields[cidrField]}, blockPart.names(vpc)...)
}

// parseCIDR parses a stored CIDR block. For any other text it returns the zero Prefix, which
// is invalid and overlaps nothing.
func parseCIDR(block string) netip.Prefix {
	parsed, _ := netip.ParsePrefix(block)
	return parsed
}

func renderBlock(vpc fakecloud.Key, block, state string) []element {
	return []element{
		leaf("associationId", partID(blockIDPrefix, vpc, block)), leaf(cidrField, block),
		node("cidrBlockState", leaf("state", state)),
	}
}

// blockReply returns the response to associating a CIDR block with a VPC, or disassociating
// it.
func blockReply(vpc fakecloud.Key, block, state string) []element {
	return []element{leaf("vpcId", vpc.ID), node("cidrBlockAssociation", renderBlock(vpc, block, state)...)}
}

// associateBlock handles AssociateVpcCidrBlock, which adds a secondary CIDR block to a VPC.
func associateBlock(p *params) operation {
	vpc := key(VPC, p.required("VpcId"))
	block := p.networkCIDR("InvalidVpc.Range")
	p.ignoreIfFalse("AmazonProvidedIpv6CidrBlock")
	return updateOperation(vpc, blockReply(vpc, block.String(), "associating"), func(r *fakecloud.Resource) error {
		if slices.ContainsFunc(blocksOf(*r), func(b string) bool { return parseCIDR(b).Overlaps(block) }) {
			return badRequest("CidrConflict", "The CIDR '%s' overlaps another block of the VPC.", block)
		}
		r.Fields[blockPart.field(block.String())] = "associated"
		return nil
	})
}

// disassociateBlock handles DisassociateVpcCidrBlock, which removes a secondary CIDR block
// from a VPC.
func disassociateBlock(p *params) operation {
	id := p.required("AssociationId")
	vpc := ownerOf(blockIDPrefix, VPC, id)
	errUnknownID := notFound("InvalidVpcCidrBlockAssociationID.NotFound", key("association", id))
	return operation(func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		var block string
		_, err := c.Update(ctx, vpc, func(r *fakecloud.Resource) error {
			blocks := blocksOf(*r)
			i := slices.IndexFunc(blocks, func(b string) bool { return partID(blockIDPrefix, vpc, b) == id })
			switch i {
			case -1:
				return errUnknownID
			case 0:
				return badRequest("OperationNotPermitted", "The primary CIDR block of %s cannot be disassociated.", vpc.ID)
			default:
				block = blocks[i]
				delete(r.Fields, blockPart.field(block))
				return nil
			}
		})
		if err != nil {
			return nil, err
		}
		return blockReply(vpc, block, "disassociating"), nil
	}).replaceNotFound(errUnknownID)
}

// admitVPC refuses an update that removes a CIDR block which a subnet still uses. It allows
// every create (before is nil) and delete (after is nil).
func admitVPC(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	if before == nil || after == nil {
		return nil
	}
	for _, dropped := range blockPart.added(after, before) {
		if s, used := overlappingSubnet(others, before.ID, parseCIDR(dropped)); used {
			return badRequest("InvalidCidrBlock.InUse", "The CIDR '%s' is in use by %s.", dropped, s.ID)
		}
	}
	return nil
}
