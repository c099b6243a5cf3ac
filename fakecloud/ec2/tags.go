package ec2

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// tagSet returns the XML of a resource's tags, sorted by key.
func tagSet(r fakecloud.Resource) element {
	return itemSet("tagSet", slices.Sorted(maps.Keys(r.Tags)), func(name string) []element {
		return []element{leaf("key", name), leaf("value", r.Tags[name])}
	})
}

// tags reads a list parameter whose elements have a Key and a Value.
func (p *params) tags(name string) map[string]string {
	tags := map[string]string{}
	for _, member := range p.members(name) {
		tags[p.required(member+".Key")] = p.optional(member + ".Value")
	}
	return tags
}

// tagsFor reads the tags that a create gives its resource.
func (p *params) tagsFor(kind string) map[string]string {
	tags := map[string]string{}
	for _, member := range p.members("TagSpecification") {
		p.oneOf(member+".ResourceType", kind)
		maps.Copy(tags, p.tags(member+".Tag"))
	}
	return tags
}

func createTags(p *params) operation {
	tags := p.tags("Tag")
	if len(tags) == 0 {
		p.fail(missingParameter("Tag"))
	}
	return updateTags(p, func(present map[string]string) { maps.Copy(present, tags) })
}

// deleteTags removes a tag that is given with a value only if it has that value,
// and removes all tags if none is given.
func deleteTags(p *params) operation {
	type tag struct{ name, value string }
	byName := map[string]bool{}
	byNameAndValue := map[tag]bool{}
	members := p.members("Tag")
	for _, member := range members {
		name := p.required(member + ".Key")
		if p.has(member + ".Value") {
			value := p.optional(member + ".Value")
			byNameAndValue[tag{name: name, value: value}] = true
		} else {
			byName[name] = true
		}
	}
	return updateTags(p, func(present map[string]string) {
		maps.DeleteFunc(present, func(name, value string) bool {
			return len(members) == 0 || byName[name] || byNameAndValue[tag{name: name, value: value}]
		})
	})
}

// updateTags reads the request's ResourceId list, and returns an operation that applies change
// to the tags of each resource, with one call to the cloud for each.
func updateTags(p *params, change func(tags map[string]string)) operation {
	var keys []fakecloud.Key
	for _, id := range p.list("ResourceId") {
		i := slices.IndexFunc(kinds, func(k kind) bool { return k.Name != prefixList && strings.HasPrefix(id, k.IDPrefix) })
		if i < 0 {
			p.fail(unsupported("tags on %q", id))
			continue
		}
		keys = append(keys, key(kinds[i].Name, id))
	}
	if len(keys) == 0 {
		p.fail(missingParameter("ResourceId"))
	}
	return func(ctx context.Context, c fakecloud.Cloud) ([]element, error) {
		for _, k := range keys {
			_, err := c.Update(ctx, k, func(r *fakecloud.Resource) error {
				change(r.Tags)
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
		return returnTrue(), nil
	}
}
