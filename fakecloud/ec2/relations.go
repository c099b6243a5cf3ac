package ec2

import (
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
)

// blackholePart marks the route of that destination as leading nowhere. It is never stored.
const blackholePart partType = "blackhole "

// A finder returns another resource, if it exists.
type finder func(fakecloud.Key) (fakecloud.Resource, bool)

// completeRouteTable brings a copy of a table into line with the resources that it names. It then has a local route for
// each block of its VPC, no association with what is gone, and a mark on each route whose gateway is not attached.
func completeRouteTable(table fakecloud.Resource, find finder) {
	vpc, vpcExists := find(key(VPC, vpcOf(table)))
	for _, destination := range routePart.names(table) {
		target := table.Fields[routePart.field(destination)]
		if target != localTarget {
			if gateway, _ := find(key(InternetGateway, target)); vpcOf(gateway) != vpcOf(table) {
				table.Fields[blackholePart.field(destination)] = target
			}
		} else if vpcExists && !slices.Contains(blocksOf(vpc), destination) {
			delete(table.Fields, routePart.field(destination))
		}
	}
	if vpcExists {
		for _, block := range blocksOf(vpc) {
			table.Fields[routePart.field(block)] = localTarget
		}
	}
	for _, name := range associationPart.names(table) {
		if _, exists := find(associatedKey(name)); !exists && name != mainAssociation {
			delete(table.Fields, associationPart.field(name))
		}
	}
}

// associatedKey returns the key of the subnet or the gateway with this ID.
func associatedKey(id string) fakecloud.Key {
	if isGateway(id) {
		return key(InternetGateway, id)
	}
	return key(Subnet, id)
}

// gatewaysOf returns those that a table's routes lead through.
func gatewaysOf(table fakecloud.Resource) []fakecloud.Key {
	var keys []fakecloud.Key
	for _, destination := range routePart.names(table) {
		if target := table.Fields[routePart.field(destination)]; target != localTarget {
			keys = append(keys, key(InternetGateway, target))
		}
	}
	return keys
}

// admitRouteTable gives a new table (before is nil) a local route for each CIDR block of its
// VPC. It refuses a delete (after is nil) while the table is associated, and checks the new
// routes and associations of an update.
func admitRouteTable(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	switch {
	case before == nil:
		vpc, _ := others.Find(key(VPC, vpcOf(*after)))
		for _, block := range blocksOf(vpc) {
			after.Fields[routePart.field(block)] = localTarget
		}
		return nil
	case after == nil:
		// An association counts only as long as its subnet or gateway exists.
		for _, other := range slices.Concat(others.All(Subnet), others.All(InternetGateway)) {
			if associationPart.has(before, other.ID) {
				return hasDependencies(before.Key)
			}
		}
		return nil
	}
	return admitRouteTableUpdate(before, after, others)
}

// admitRouteTableUpdate checks that new routes and associations refer to resources in the
// table's VPC, and that no subnet or gateway is associated with two tables.
func admitRouteTableUpdate(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	for _, destination := range routePart.names(*after) {
		if target := after.Fields[routePart.field(destination)]; target != before.Fields[routePart.field(destination)] {
			if err := checkSameVPC(*after, target, others); err != nil {
				return err
			}
		}
	}
	for _, target := range associationPart.added(after, before) {
		// An association has gone with its subnet or its gateway, so it cannot be removed again.
		if _, exists := others.Find(associatedKey(target)); !exists {
			return unknownAssociation(partID(associationIDPrefix, after.Key, target))
		}
	}
	for _, target := range associationPart.added(before, after) {
		if err := checkSameVPC(*after, target, others); err != nil {
			return err
		}
		if slices.ContainsFunc(others.All(RouteTable), func(t fakecloud.Resource) bool { return associationPart.has(&t, target) }) {
			return badRequest(alreadyAssociated, "the specified association for route table %s conflicts with an existing association", after.ID)
		}
	}
	return nil
}

// checkSameVPC returns an error unless the subnet or gateway with this ID exists and is in the
// table's VPC.
func checkSameVPC(table fakecloud.Resource, id string, others fakecloud.Truth) error {
	target := associatedKey(id)
	code := subnetNotFound
	noun := "subnet"
	if isGateway(id) {
		code = "InvalidGatewayID.NotFound"
		noun = "network gateway"
	}
	r, found := others.Find(target)
	switch {
	case !found:
		return notFound(code, target)
	case vpcOf(r) != vpcOf(table):
		return badRequest(invalidValue, "route table %s and %s %s belong to different networks", table.ID, noun, id)
	}
	return nil
}
