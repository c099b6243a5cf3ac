package ec2

import (
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// params are a request's parameters. Reading one removes it, so that whatever
// is left at the end is what the action does not model.
type params struct {
	// api holds the options under which they are read.
	api    API
	unread url.Values
	// err is the first error found in the parameters. The methods that read them record errors
	// here instead of returning them.
	err error
}

// readParams collects the parameters in a request's URL and body. It drops those that make no
// difference to the fake: the API version, the signing parameters, and a DryRun that is false.
func readParams(r *http.Request) (*params, error) {
	query := r.URL.RawQuery
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return nil, err
		}
		query += "&" + string(body)
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, badRequest("MalformedQueryString", "%v", err)
	}
	maps.DeleteFunc(values, func(name string, _ []string) bool { return name == "Version" || strings.HasPrefix(name, "X-Amz-") })
	p := &params{unread: values}
	p.ignoreIfFalse("DryRun")
	return p, nil
}

// finish returns the request's error, if any, once the action has read its parameters. A
// parameter that is not modelled is reported in preference to one that is invalid or missing,
// because the first may be the cause of the second.
func (p *params) finish(action string) error {
	if len(p.unread) > 0 {
		return unsupported("%s in %s", strings.Join(slices.Sorted(maps.Keys(p.unread)), ", "), action)
	}
	return p.err
}

// fail records err, unless an earlier error is recorded.
func (p *params) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *params) has(name string) bool { return p.unread.Has(name) }

// optional reads a parameter, or returns "" if it is absent.
func (p *params) optional(name string) string {
	defer p.unread.Del(name)
	return p.unread.Get(name)
}

// required reads a parameter, and records an error if it is absent or empty.
func (p *params) required(name string) string {
	value := p.optional(name)
	if value == "" {
		p.fail(missingParameter(name))
	}
	return value
}

// ignoreIfFalse accepts a boolean parameter that is not modelled, as long as it is false. Any
// other value stays unread, and so is reported as unsupported.
func (p *params) ignoreIfFalse(name string) {
	if p.unread.Get(name) == "false" {
		p.unread.Del(name)
	}
}

// oneOf reads a required parameter that must have one of the allowed values.
func (p *params) oneOf(name string, allowed ...string) string {
	value := p.required(name)
	if !slices.Contains(allowed, value) {
		p.fail(invalidParameter(name, value))
	}
	return value
}

// An ipVersion is the family of an address.
type ipVersion int

const (
	ipv4 ipVersion = iota
	ipv6
)

// cidr reads a required CIDR block and, as EC2 does, clears its host bits.
func (p *params) cidr(name string, version ipVersion) netip.Prefix {
	value := p.required(name)
	block, err := netip.ParsePrefix(value)
	if err != nil || block.Addr().Is6() != (version == ipv6) {
		p.fail(invalidParameter(name, value))
	}
	return block.Masked()
}

// networkCIDR reads the CIDR block of a VPC or a subnet, which must have a size from /16 to
// /28. rangeCode is the error code for any other size.
func (p *params) networkCIDR(rangeCode string) netip.Prefix {
	block := p.cidr("CidrBlock", ipv4)
	if block.Bits() < 16 || block.Bits() > 28 {
		p.fail(badRequest(rangeCode, "The CIDR '%s' is invalid.", block))
	}
	return block
}

// members returns the parameter names of a list's elements: name.1, name.2 and so on, for as
// long as the request has that element or a field of it. It reads none of them.
func (p *params) members(name string) []string {
	var members []string
	for {
		member := name + "." + strconv.Itoa(len(members)+1)
		if !p.has(member) && !p.hasFieldsOf(member) {
			return members
		}
		members = append(members, member)
	}
}

// hasFieldsOf reports whether a parameter of the form member.Field is still unread.
func (p *params) hasFieldsOf(member string) bool {
	for name := range p.unread {
		if strings.HasPrefix(name, member+".") {
			return true
		}
	}
	return false
}

// list reads the values of name.1, name.2 and so on.
func (p *params) list(name string) []string {
	values := p.members(name)
	for i, member := range values {
		values[i] = p.optional(member)
	}
	return values
}
