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
			return renderRoute(r, destination)
		}),
		itemSet("associationSet", associationPart.names(r), func(name string) []element { return renderAssociation(r.Key, name) }),
	}
}

func renderRoute(table fakecloud.Resource, destination string) []element {
	target, state := table.Fields[routePart.field(destination)], "active"
	if blackholePart.has(&table, destination) {
		state = "blackhole"
	}
	name := "destinationCidrBlock"
	if parseCIDR(destination).Addr().Is6() {
		name = "destinationIpv6CidrBlock"
	}
	origin := "CreateRoute"
	if target == localTarget {
		origin = "CreateRouteTable"
	}
	return []element{leaf(name, destination), leaf("gatewayId", target), leaf("state", state), leaf("origin", origin)}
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

func replaceRoute(p *params) operation {
	table := key(RouteTable, p.required("RouteTableId"))
	destination := p.destination()
	gateway := p.gateway()
	return updateOperation(table, returnTrue(), func(r *fakecloud.Resource) error {
		if target := r.Fields[routePart.field(destination)]; target == "" || target == localTarget {
			return badRequest(invalidValue, "There is no route to %s that can be replaced.", destination)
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
	errUnknownID := unknownAssociation(id)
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

func unknownAssociation(id string) error {
	return notFound("InvalidAssociationID.NotFound", key("association", id))
}

// describePrefixLists always returns an empty list. The action is modelled because the EC2
// controller of AWS Controllers for Kubernetes (ACK) calls it before each change of routes.
func describePrefixLists(*params) operation {
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		_, err := c.List(ctx, fakecloud.Query{Kind: prefixList})
		return []element{node("prefixListSet")}, err
	}
}
