package ec2

import (
	"github.com/soaksim/soaksim/fakecloud"
)

var gateways = describer{
	kind: InternetGateway, idParam: "InternetGatewayId", setName: "internetGatewaySet", render: renderGateway,
	filterFields: map[string]filterField{"internet-gateway-id": byID, "attachment.vpc-id": byVPC},
}

func createGateway(p *params) operation {
	return createOperation(fakecloud.CreateRequest{Kind: InternetGateway, Tags: p.tagsFor(InternetGateway)}, "internetGateway", renderGateway)
}

func renderGateway(r fakecloud.Resource) []element {
	return []element{
		leaf("internetGatewayId", r.ID), leaf("ownerId", Account), tagSet(r),
		itemSet("attachmentSet", r.Parents, func(vpc fakecloud.Key) []element {
			// EC2 reports an attached internet gateway as "available", although its own
			// enumeration of states has "attached".
			return []element{leaf("vpcId", vpc.ID), leaf("state", "available")}
		}),
	}
}

// attachGateway handles AttachInternetGateway. The attachment is stored by making the VPC the
// gateway's parent.
func attachGateway(p *params) operation {
	gateway := key(InternetGateway, p.required("InternetGatewayId"))
	vpc := key(VPC, p.required("VpcId"))
	return updateOperation(gateway, returnTrue(), func(r *fakecloud.Resource) error {
		if vpcOf(*r) != "" {
			return badRequest(alreadyAssociated, "resource %s is already attached to network %s", r.ID, vpcOf(*r))
		}
		r.Parents = []fakecloud.Key{vpc}
		return nil
	})
}

func detachGateway(p *params) operation {
	gateway := key(InternetGateway, p.required("InternetGatewayId"))
	vpc := p.required("VpcId")
	return updateOperation(gateway, returnTrue(), func(r *fakecloud.Resource) error {
		if vpcOf(*r) != vpc {
			return badRequest("Gateway.NotAttached", "resource %s is not attached to network %s", r.ID, vpc)
		}
		r.Parents = nil
		return nil
	})
}

// admitGateway allows each VPC only one gateway, and refuses to delete a gateway that is
// attached. after is nil for a delete.
func admitGateway(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	switch {
	case after == nil && vpcOf(*before) != "":
		return hasDependencies(before.Key)
	case after == nil || vpcOf(*after) == "":
		return nil
	}
	for _, other := range others.All(InternetGateway) {
		if other.ID != after.ID && vpcOf(other) == vpcOf(*after) {
			return badRequest(invalidValue, "Network %s already has an internet gateway attached", vpcOf(*after))
		}
	}
	return nil
}
