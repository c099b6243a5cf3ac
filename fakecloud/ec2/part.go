package ec2

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// A partType is a type of item that is stored inside a resource, such as a route in a route
// table. Each such part is one field of the resource. The field's key is the partType followed
// by the part's name, as in "route 0.0.0.0/0".
type partType string

const (
	blockPart       partType = "cidr "        // a secondary CIDR block of a VPC
	routePart       partType = "route "       // a route of a route table, named by its destination
	associationPart partType = "association " // a route table's association with a subnet or a gateway
	rulePart        partType = "rule "        // a rule of a security group
)

// field returns the key of the field that stores the part with this name.
func (p partType) field(name string) string { return string(p) + name }

// has reports whether r has a part of this type with this name.
func (p partType) has(r *fakecloud.Resource, name string) bool {
	_, ok := r.Fields[p.field(name)]
	return ok
}

// names returns the sorted names of r's parts of this type.
func (p partType) names(r fakecloud.Resource) []string {
	var names []string
	for _, field := range slices.Sorted(maps.Keys(r.Fields)) {
		if name, ok := strings.CutPrefix(field, string(p)); ok {
			names = append(names, name)
		}
	}
	return names
}

// added returns the names of the parts of this type that after has and before lacks.
func (p partType) added(before, after *fakecloud.Resource) []string {
	return slices.DeleteFunc(p.names(*after), func(name string) bool { return p.has(before, name) })
}

// hashDigits is the number of hex digits, at the end of a part's ID, that are a hash of the
// part's name.
const hashDigits = 8

// partID returns the EC2 ID of a part: the prefix, the digits of its owner's ID, and a hash of
// its name. A request that gives only the part's ID therefore needs no search for the owner.
func partID(prefix string, owner fakecloud.Key, name string) string {
	_, digits, _ := strings.Cut(owner.ID, "-")
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return fmt.Sprintf("%s%s%0*x", prefix, digits, hashDigits, hash.Sum32())
}

// ownerOf returns the key of the resource that holds the part with this ID. If partID did not
// make the ID, no resource has that key.
func ownerOf(prefix, kind, id string) fakecloud.Key {
	digits := strings.TrimPrefix(id, prefix)
	return key(kind, kindNamed(kind).IDPrefix+digits[:max(0, len(digits)-hashDigits)])
}
