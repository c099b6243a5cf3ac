package ec2

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
)

// A filterField returns the values of a resource that a filter of a Describe action is
// compared with.
type filterField func(fakecloud.Resource) []string

func byID(r fakecloud.Resource) []string  { return []string{r.ID} }
func byVPC(r fakecloud.Resource) []string { return []string{vpcOf(r)} }

// byField compares a filter with one of the resource's stored fields.
func byField(name string) filterField {
	return func(r fakecloud.Resource) []string { return []string{r.Fields[name]} }
}

// byTag returns the filterField for the filter "tag-key" or "tag:NAME", and nil for any other
// filter.
func byTag(filter string) filterField {
	if filter == "tag-key" {
		return func(r fakecloud.Resource) []string { return slices.Collect(maps.Keys(r.Tags)) }
	}
	name, isTag := strings.CutPrefix(filter, "tag:")
	if !isTag {
		return nil
	}
	return func(r fakecloud.Resource) []string {
		if value, ok := r.Tags[name]; ok {
			return []string{value}
		}
		return nil
	}
}

// A filter is one Filter parameter of a Describe action. A resource matches if the field has
// any one of the values.
type filter struct {
	field  filterField
	values []string
}

func (f filter) rejects(r fakecloud.Resource) bool {
	return !slices.ContainsFunc(f.field(r), func(v string) bool { return slices.Contains(f.values, v) })
}

// filters reads a request's filters. lookUp returns the field for a filter's name, or nil if
// that filter is not modelled.
func (p *params) filters(lookUp func(name string) filterField) []filter {
	var filters []filter
	for _, member := range p.members("Filter") {
		name := p.required(member + ".Name")
		f := filter{field: lookUp(name), values: p.list(member + ".Value")}
		if f.field == nil {
			p.fail(unsupported("the filter %q", name))
		}
		if slices.ContainsFunc(f.values, func(v string) bool { return strings.ContainsAny(v, "*?") }) {
			p.fail(unsupported("wildcards, as in the filter %q", name))
		}
		filters = append(filters, f)
	}
	return filters
}

// A describer holds what the Describe action of one kind of resource needs.
type describer struct {
	kind string
	// idParam is the request parameter that lists the IDs to describe.
	idParam string
	// setName is the response element that holds the results.
	setName string
	// filterFields has an entry for each filter that is modelled, apart from those on tags.
	filterFields map[string]filterField
	// render returns the XML of one resource.
	render func(fakecloud.Resource) []element
}

// describe handles a Describe action, which selects resources by IDs and by filters.
func (d describer) describe(p *params) operation {
	ids := p.list(d.idParam)
	filters := p.filters(func(name string) filterField {
		if f := d.filterFields[name]; f != nil {
			return f
		}
		return byTag(name)
	})
	q := search{kind: d.kind, ids: ids, filters: filters, page: p.page(d.kind, ids)}
	return func(ctx context.Context, cloud fakecloud.Cloud) ([]element, error) {
		found, next, err := q.run(ctx, cloud)
		return []element{itemSet(d.setName, found, d.render), optionalLeaf("nextToken", next)}, err
	}
}

// stateOf returns EC2's word for a resource's state. A resource that is being deleted is still
// "available", because EC2 has no such state for these kinds.
func stateOf(r fakecloud.Resource) string {
	availableAt, _ := strconv.ParseInt(r.Fields[availableAtField], 10, 64) // Most have no such field.
	if r.State == fakecloud.Creating || time.Now().UnixNano() < availableAt {
		return "pending"
	}
	return "available"
}

func byState(r fakecloud.Resource) []string { return []string{stateOf(r)} }
