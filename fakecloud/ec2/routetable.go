package ec2

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	// localTarget is the target of the route to a VPC's own block.
	localTarget = "local"
	// mainAssociation is the name of the association between a VPC's default table and the VPC
	// as a whole. Any other association is named by the ID of a subnet or a gateway.
	mainAssociation = "main"

	associationIDPrefix = "rtbassoc-"
)

var routeTables = describer{
	kind: RouteTable, idParam: "RouteTableId", setName: "routeTableSet", render: renderRouteTable,
	filterFields: map[string]filterField{
		"route-table-id": byID, "vpc-id": byVPC,
		"association.subnet-id": associationPart.names, "association.gateway-id": associationPart.names,
		"association.main": func(r fakecloud.Resource) []string {
			var values []string
			for _, name := range associationPart.names(r) {
				values = append(values, strconv.FormatBool(name == mainAssociation))
			}
			return values
		},
	},
}

// mainRouteTable describes the route table that comes with a VPC whose CIDR block is given.
func mainRouteTable(block string) fakecloud.CreateRequest {
	return fakecloud.CreateRequest{Kind: RouteTable, Fields: map[string]string{
		routePart.field(block): localTarget, associationPart.field(mainAssociation): "associated",
	}}
}

// createRouteTable handles CreateRouteTable. Of the creates modelled here, it is the only one
// for which EC2 accepts an idempotency token.
func createRouteTable(p *params) operation {
	return createOperation(fakecloud.CreateRequest{
		Kind: RouteTable, Tags: p.tagsFor(RouteTable), Token: p.optional("ClientToken"),
		Parents: []fakecloud.Key{key(VPC, p.required("VpcId"))},
	}, "routeTable", renderRouteTable)
}

func renderRouteTable(r fakecloud.Resource) []element {
	return []element{
		leaf("routeTableId", r.ID), leaf("vpcId", vpcOf(r)), leaf("ownerId", Account), node("propagatingVgwSet"), tagSet(r),
		itemSet("routeSet", routePart.names(r), func(destination string) []element {
			return renderRoute(destination, r.Fields[routePart.field(destination)])
		}),
		itemSet("associationSet", associationPart.names(r), func(name string) []element { return renderAssociation(r.Key, name) }),
	}
}

func renderRoute(destination, target string) []element {
	name := "destinationCidrBlock"
	if parseCIDR(destination).Addr().Is6() {
		name = "destinationIpv6CidrBlock"
	}
	origin := "CreateRoute"
	if target == localTarget {
		origin = "CreateRouteTable"
	}
	return []element{leaf(name, destination), leaf("gatewayId", target), leaf("state", "active"), leaf("origin", origin)}
}

// renderAssociation returns the XML of a table's association. name is a subnet's ID, a
// gateway's ID or mainAssociation.
func renderAssociation(table fakecloud.Key, name string) []element {
	var target element
	switch {
	case isGateway(name):
		target = leaf("gatewayId", name)
	case name != mainAssociation:
		target = leaf("subnetId", name)
	}
	return []element{
		leaf("routeTableAssociationId", partID(associationIDPrefix, table, name)), leaf("routeTableId", table.ID),
		target, boolLeaf("main", name == mainAssociation), node("associationState", leaf("state", "associated")),
	}
}

func isGateway(id string) bool { return strings.HasPrefix(id, "igw-") }

// destination reads the IPv4 or IPv6 CIDR block that a route leads to.
func (p *params) destination() string {
	if !p.has("DestinationCidrBlock") && p.has("DestinationIpv6CidrBlock") {
		return p.cidr("DestinationIpv6CidrBlock", ipv6).String()
	}
	return p.cidr("DestinationCidrBlock", ipv4).String()
}

// gateway reads GatewayId. Only internet gateways are modelled.
func (p *params) gateway() string {
	id := p.required("GatewayId")
	if !isGateway(id) {
		p.fail(unsupported("the gateway %q, which is no internet gateway", id))
	}
	return id
}

func createRoute(p *params) operation {
	table := key(RouteTable, p.required("RouteTableId"))
	destination := p.destination()
	gateway := p.gateway()
	return updateOperation(table, returnTrue(), func(r *fakecloud.Resource) error {
		// EC2 accepts the very same route again.
		if routePart.has(r, destination) && r.Fields[routePart.field(destination)] != gateway {
			return badRequest("RouteAlreadyExists", "The route identified by %s already exists.", destination)
		}
		r.Fields[routePart.field(destination)] = gateway
		return nil
	})
}

func deleteRoute(p *params) operation {
	table := key(RouteTable, p.required("RouteTableId"))
	destination := p.destination()
	return updateOperation(table, returnTrue(), func(r *fakecloud.Resource) error {
		switch r.Fields[routePart.field(destination)] {
		case "":
			return badRequest("InvalidRoute.NotFound", "no route with destination-cidr-block %s in route table %s", destination, r.ID)
		case localTarget:
			return badRequest(invalidValue, "cannot remove local route %s in route table %s", destination, r.ID)
		}
		delete(r.Fields, routePart.field(destination))
		return nil
	})
}

func associateRouteTable(p *params) operation {
	table := key(RouteTable, p.required("RouteTableId"))
	var target string
	if p.has("GatewayId") {
		target = p.gateway()
	} else {
		target = p.required("SubnetId")
		if !strings.HasPrefix(target, "subnet-") {
			p.fail(badRequest("InvalidSubnetID.Malformed", "Invalid id: %q", target))
		}
	}
	reply := []element{leaf("associationId", partID(associationIDPrefix, table, target)), node("associationState", leaf("state", "associated"))}
	return updateOperation(table, reply, func(r *fakecloud.Resource) error {
		r.Fields[associationPart.field(target)] = "associated"
		return nil
	})
}

func disassociateRouteTable(p *params) operation {
	id := p.required("AssociationId")
	table := ownerOf(associationIDPrefix, RouteTable, id)
	errUnknownID := notFound("InvalidAssociationID.NotFound", key("association", id))
	return updateOperation(table, returnTrue(), func(r *fakecloud.Resource) error {
		names := associationPart.names(*r)
		i := slices.IndexFunc(names, func(name string) bool { return partID(associationIDPrefix, table, name) == id })
		switch {
		case i < 0:
			return errUnknownID
		case names[i] == mainAssociation:
			return badRequest(invalidValue, "cannot disassociate the main route table association %s", id)
		}
		delete(r.Fields, associationPart.field(names[i]))
		return nil
	}).replaceNotFound(errUnknownID)
}

// describePrefixLists always returns an empty list. The action is modelled because the EC2
// controller of AWS Controllers for Kubernetes (ACK) calls it before each change of routes.
func describePrefixLists(*params) operation {
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		_, err := c.List(ctx, fakecloud.Query{Kind: prefixList})
		return []element{node("prefixListSet")}, err
	}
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
	for _, destination := range routePart.added(before, after) {
		if err := checkSameVPC(*after, after.Fields[routePart.field(destination)], others); err != nil {
			return err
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
	target := key(Subnet, id)
	code := subnetNotFound
	noun := "subnet"
	if isGateway(id) {
		target = key(InternetGateway, id)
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
