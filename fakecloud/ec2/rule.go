package ec2

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

const (
	ingress = "ingress"
	egress  = "egress"
	// anyValue stands for any protocol, and for any port.
	anyValue = "-1"
	// ownGroup is the peer of a rule that refers to its own group. The group's ID cannot be
	// used, because it is not yet known when a default group's rules are written.
	ownGroup = "self"
)

// protocolNames maps IP protocol numbers to the names under which EC2 reports them.
var protocolNames = map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

// A traffic is what a security group's rule allows: a direction, a protocol and a range of ports.
type traffic struct{ direction, protocol, fromPort, toPort string }

// A rule of a security group allows some traffic to or from one peer.
type rule struct {
	traffic
	// peer is a CIDR block, another group's ID or ownGroup.
	peer string
	// group is the ID of the group that has the rule.
	group       string
	description string
}

// allTraffic returns a rule that allows every protocol and port.
func allTraffic(direction, peer string) rule {
	return rule{traffic: traffic{direction: direction, protocol: anyValue, fromPort: anyValue, toPort: anyValue}, peer: peer}
}

// name identifies a rule within its group. It holds everything but the description, and
// rulesOf parses it back.
func (r rule) name() string {
	return strings.Join([]string{r.direction, r.protocol, r.fromPort, r.toPort, r.peer}, " ")
}

func (r rule) field() string     { return rulePart.field(r.name()) }
func (r rule) peerIsGroup() bool { return !parseCIDR(r.peer).IsValid() }
func (r rule) peerIsIPv4() bool  { return parseCIDR(r.peer).Addr().Is4() }
func (r rule) peerIsIPv6() bool  { return parseCIDR(r.peer).Addr().Is6() }

// peerID returns the peer as EC2 shows it, with the group's ID in place of ownGroup.
func (r rule) peerID() string {
	if r.peer == ownGroup {
		return r.group
	}
	return r.peer
}

// rulesOf returns the rules that are stored in a group's fields, sorted by name.
func rulesOf(group fakecloud.Resource) []rule {
	const wordsInName = 5
	var rules []rule
	for _, name := range rulePart.names(group) {
		words := strings.SplitN(name, " ", wordsInName)
		if len(words) != wordsInName {
			continue
		}
		rules = append(rules, rule{
			traffic:     traffic{direction: words[0], protocol: words[1], fromPort: words[2], toPort: words[3]},
			peer:        words[4],
			group:       group.ID,
			description: group.Fields[rulePart.field(name)],
		})
	}
	return rules
}

// rules reads a request's permissions, as one rule for each peer.
func (p *params) rules(group, direction string) []rule {
	var rules []rule
	for _, permission := range p.members("IpPermissions") {
		t := p.traffic(permission, direction)
		add := func(member, peer string) {
			if peer == group {
				peer = ownGroup
			}
			rules = append(rules, rule{traffic: t, peer: peer, group: group, description: p.optional(member + ".Description")})
		}
		for _, member := range p.members(permission + ".IpRanges") {
			add(member, p.cidr(member+".CidrIp", ipv4).String())
		}
		for _, member := range p.members(permission + ".Ipv6Ranges") {
			add(member, p.cidr(member+".CidrIpv6", ipv6).String())
		}
		for _, member := range p.members(permission + ".Groups") {
			p.optional(member + ".UserId") // There is only one account.
			add(member, p.required(member+".GroupId"))
		}
	}
	if len(rules) == 0 {
		p.fail(missingParameter("IpPermissions"))
	}
	return rules
}

// traffic reads the protocol and the ports of one element of IpPermissions.
func (p *params) traffic(permission, direction string) traffic {
	protocol := strings.ToLower(p.required(permission + ".IpProtocol"))
	t := traffic{
		direction: direction,
		protocol:  cmp.Or(protocolNames[protocol], protocol),
		fromPort:  p.port(permission + ".FromPort"),
		toPort:    p.port(permission + ".ToPort"),
	}
	switch t.protocol {
	case "tcp", "udp":
		if t.fromPort == anyValue || t.toPort == anyValue {
			p.fail(badRequest(invalidValue, "A rule for %s needs both of its ports.", t.protocol))
		}
	case "icmp", "icmpv6":
		// The ports hold an ICMP type and code, and both are optional.
	default:
		if _, err := strconv.Atoi(t.protocol); err != nil {
			p.fail(invalidParameter("IpProtocol", t.protocol))
		}
		// Other protocols have no ports, whatever the request says.
		t.fromPort, t.toPort = anyValue, anyValue
	}
	return t
}

// port reads an optional port number. An absent one means any port.
func (p *params) port(name string) string {
	value := cmp.Or(p.optional(name), anyValue)
	n, err := strconv.Atoi(value)
	if err != nil || n < -1 || n > 65535 {
		p.fail(invalidParameter(name, value))
	}
	return strconv.Itoa(n)
}

// authorize returns the handler of the action that adds ingress or egress rules to a group.
func authorize(direction string) func(*params) operation {
	return func(p *params) operation {
		group := p.required("GroupId")
		rules := p.rules(group, direction)
		reply := append(returnTrue(), itemSet("securityGroupRuleSet", rules, renderRule))
		return updateOperation(key(SecurityGroup, group), reply, func(g *fakecloud.Resource) error {
			for _, r := range rules {
				if rulePart.has(g, r.name()) {
					return badRequest("InvalidPermission.Duplicate", "the specified rule %q already exists", r.name())
				}
				g.Fields[r.field()] = r.description
			}
			return nil
		})
	}
}

// revoke returns the handler of the action that removes ingress or egress rules from a group.
func revoke(direction string) func(*params) operation {
	return func(p *params) operation {
		group := p.required("GroupId")
		rules := p.rules(group, direction)
		return updateOperation(key(SecurityGroup, group), returnTrue(), func(g *fakecloud.Resource) error {
			for _, r := range rules {
				if !rulePart.has(g, r.name()) {
					return badRequest("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
				}
				delete(g.Fields, r.field())
			}
			return nil
		})
	}
}

func describeRules(p *params) operation {
	filters := p.filters(func(name string) filterField { return map[string]filterField{"group-id": byID}[name] })
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		found, _, err := search{kind: SecurityGroup, filters: filters}.run(ctx, c)
		var rules []rule
		for _, g := range found {
			rules = append(rules, rulesOf(g)...)
		}
		return []element{itemSet("securityGroupRuleSet", rules, renderRule)}, err
	}
}

func renderRule(r rule) []element {
	peer := node("referencedGroupInfo", leaf("groupId", r.peerID()), leaf("userId", Account))
	switch {
	case r.peerIsIPv4():
		peer = leaf("cidrIpv4", r.peer)
	case r.peerIsIPv6():
		peer = leaf("cidrIpv6", r.peer)
	}
	return []element{
		leaf("securityGroupRuleId", partID("sgr-", key(SecurityGroup, r.group), r.name())),
		leaf("groupId", r.group), leaf("groupOwnerId", Account), boolLeaf("isEgress", r.direction == egress),
		leaf("ipProtocol", r.protocol), leaf("fromPort", r.fromPort), leaf("toPort", r.toPort),
		peer, optionalLeaf("description", r.description),
	}
}

// permissionsOf groups the rules of one direction into EC2's permissions. A permission is the
// rules that differ only in their peer. rulesOf sorts by name, so those rules are adjacent.
func permissionsOf(group fakecloud.Resource, direction string) [][]rule {
	var permissions [][]rule
	for _, r := range rulesOf(group) {
		if r.direction != direction {
			continue
		}
		last := len(permissions) - 1
		if last >= 0 && permissions[last][0].traffic == r.traffic {
			permissions[last] = append(permissions[last], r)
		} else {
			permissions = append(permissions, []rule{r})
		}
	}
	return permissions
}

// renderPermission returns the XML of rules that allow the same traffic, with one list for
// each type of peer.
func renderPermission(rules []rule) []element {
	peers := func(setName, peerName string, belongs func(rule) bool, more ...element) element {
		matching := slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return !belongs(r) })
		return itemSet(setName, matching, func(r rule) []element {
			return append([]element{leaf(peerName, r.peerID()), optionalLeaf("description", r.description)}, more...)
		})
	}
	t := rules[0].traffic
	permission := []element{
		leaf("ipProtocol", t.protocol), peers("ipRanges", "cidrIp", rule.peerIsIPv4), peers("ipv6Ranges", "cidrIpv6", rule.peerIsIPv6),
		peers("groups", "groupId", rule.peerIsGroup, leaf("userId", Account)), node("prefixListIds"),
	}
	if t.protocol != anyValue {
		permission = append(permission, leaf("fromPort", t.fromPort), leaf("toPort", t.toPort))
	}
	return permission
}
