package ec2

import (
	"context"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	groupNameField   = "groupName"
	descriptionField = "groupDescription"

	defaultGroupName = "default"
)

var groups = describer{
	kind: SecurityGroup, idParam: "GroupId", setName: "securityGroupInfo", render: renderGroup,
	filterFields: map[string]filterField{"group-id": byID, "vpc-id": byVPC, "group-name": byField(groupNameField)},
}

// newGroupFields returns the fields of a new security group, including the rule that allows
// all outbound traffic.
func newGroupFields(name, description string) map[string]string {
	return map[string]string{groupNameField: name, descriptionField: description, allTraffic(egress, "0.0.0.0/0").field(): ""}
}

// defaultGroup describes the security group that comes with each VPC. It also allows all
// inbound traffic from its own members.
func defaultGroup() fakecloud.CreateRequest {
	fields := newGroupFields(defaultGroupName, "default VPC security group")
	fields[allTraffic(ingress, ownGroup).field()] = ""
	return fakecloud.CreateRequest{Kind: SecurityGroup, Fields: fields}
}

func createGroup(p *params) operation {
	name := p.required("GroupName")
	if name == defaultGroupName {
		p.fail(badRequest(invalidValue, "Cannot use reserved security group name: %s", name))
	}
	if !p.has("VpcId") {
		p.fail(badRequest("VPCIdNotSpecified", "No default VPC for this user"))
	}
	r := fakecloud.CreateRequest{
		Kind: SecurityGroup, Tags: p.tagsFor(SecurityGroup), Fields: newGroupFields(name, p.required("GroupDescription")),
		Parents: []fakecloud.Key{key(VPC, p.required("VpcId"))},
	}
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		made, err := c.Create(ctx, r)
		return append(returnTrue(), leaf("groupId", made.ID), tagSet(made)), err
	}
}

func renderGroup(r fakecloud.Resource) []element {
	return []element{
		leaf("groupId", r.ID), leaf("vpcId", vpcOf(r)), leaf("ownerId", Account), tagSet(r),
		leaf(groupNameField, r.Fields[groupNameField]), leaf(descriptionField, r.Fields[descriptionField]),
		itemSet("ipPermissions", permissionsOf(r, ingress), renderPermission),
		itemSet("ipPermissionsEgress", permissionsOf(r, egress), renderPermission),
	}
}

// admitGroup checks a write to a security group against the other groups. before is nil for
// a create, and after is nil for a delete.
func admitGroup(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	switch {
	case before == nil:
		return admitGroupCreate(*after, others)
	case after == nil:
		return admitGroupDelete(*before, others)
	default:
		return admitGroupUpdate(before, after, others)
	}
}

// admitGroupCreate refuses a name that another group in the VPC has, in any letter case.
func admitGroupCreate(group fakecloud.Resource, others fakecloud.Truth) error {
	name := group.Fields[groupNameField]
	for _, other := range others.All(SecurityGroup) {
		if vpcOf(other) == vpcOf(group) && strings.EqualFold(other.Fields[groupNameField], name) {
			return badRequest("InvalidGroup.Duplicate", "The security group '%s' already exists for VPC '%s'", name, vpcOf(group))
		}
	}
	return nil
}

// admitGroupUpdate refuses a new rule that refers to a group which does not exist.
func admitGroupUpdate(before, after *fakecloud.Resource, others fakecloud.Truth) error {
	for _, r := range rulesOf(*after) {
		if !r.peerIsGroup() || rulePart.has(before, r.name()) {
			continue
		}
		peer := key(SecurityGroup, r.peerID())
		if _, found := others.Find(peer); !found {
			return notFound(groupNotFound, peer)
		}
	}
	return nil
}

// admitGroupDelete refuses to delete a VPC's default group, or a group that another group's
// rule refers to.
func admitGroupDelete(group fakecloud.Resource, others fakecloud.Truth) error {
	if group.CloudMade {
		return badRequest("CannotDelete", "The default security group %s cannot be deleted.", group.ID)
	}
	for _, g := range others.All(SecurityGroup) {
		if slices.ContainsFunc(rulesOf(g), func(r rule) bool { return r.peer == group.ID }) {
			return hasDependencies(group.Key)
		}
	}
	return nil
}
