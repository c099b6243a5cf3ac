package ec2

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	zoneField     = "availabilityZone"
	publicIPField = "mapPublicIpOnLaunch"

	defaultZone = "us-east-1a"
	// reservedAddresses is how many addresses of each subnet AWS keeps for itself.
	reservedAddresses = 5
)

var subnets = describer{
	kind: Subnet, idParam: "SubnetId", setName: "subnetSet", render: renderSubnet,
	filterFields: map[string]filterField{
		"subnet-id": byID, "vpc-id": byVPC, "state": byState,
		"cidr-block": byField(cidrField), "availability-zone": byField(zoneField),
	},
}

func createSubnet(p *params) operation {
	return createOperation(fakecloud.CreateRequest{
		Kind: Subnet, Tags: p.tagsFor(Subnet), Parents: []fakecloud.Key{key(VPC, p.required("VpcId"))},
		Fields: map[string]string{
			cidrField:     p.networkCIDR("InvalidSubnet.Range").String(),
			zoneField:     cmp.Or(p.optional("AvailabilityZone"), defaultZone),
			publicIPField: "false",
		},
	}, "subnet", renderSubnet)
}

func renderSubnet(r fakecloud.Resource) []element {
	hostBits := 32 - parseCIDR(r.Fields[cidrField]).Bits() // An IPv4 address has 32 bits.
	free := 1<<hostBits - reservedAddresses
	return []element{
		leaf("subnetId", r.ID), leaf("vpcId", vpcOf(r)), leaf("ownerId", Account), leaf("state", stateOf(r)),
		leaf(cidrField, r.Fields[cidrField]), leaf("availableIpAddressCount", strconv.Itoa(free)),
		leaf(zoneField, r.Fields[zoneField]), boolLeaf("defaultForAz", false),
		boolLeaf(publicIPField, r.Fields[publicIPField] == "true"), boolLeaf("assignIpv6AddressOnCreation", false), tagSet(r),
	}
}

// admitSubnet requires a new subnet (before is nil) to lie inside a CIDR block of its VPC and
// to overlap no other subnet. A repeated create therefore fails instead of making a duplicate.
func admitSubnet(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	if before != nil {
		return nil
	}
	block := parseCIDR(after.Fields[cidrField])
	vpc, _ := others.Find(key(VPC, vpcOf(*after)))
	containsSubnet := func(vpcBlock string) bool {
		outer := parseCIDR(vpcBlock)
		return outer.Overlaps(block) && outer.Bits() <= block.Bits()
	}
	if !slices.ContainsFunc(blocksOf(vpc), containsSubnet) {
		return badRequest("InvalidSubnet.Range", "The CIDR '%s' is invalid.", block)
	}
	if _, taken := overlappingSubnet(others, vpc.ID, block); taken {
		return badRequest("InvalidSubnet.Conflict", "The CIDR '%s' conflicts with another subnet", block)
	}
	return nil
}

// overlappingSubnet returns a subnet of the VPC that overlaps block, and whether there is one.
func overlappingSubnet(others fakecloud.Truth, vpc string, block netip.Prefix) (fakecloud.Resource, bool) {
	for _, s := range others.All(Subnet) {
		if vpcOf(s) == vpc && parseCIDR(s.Fields[cidrField]).Overlaps(block) {
			return s, true
		}
	}
	return fakecloud.Resource{}, false
}
