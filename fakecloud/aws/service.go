package aws

import (
	"maps"
	"regexp"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

// A Service is the checked description of one of AWS's services. It does not change, so targets can share it.
type Service struct {
	spec      description
	resources []*resource
	actions   []*action
	// kit is the description of package rest that carries the actions out. It is nil if there are no resources.
	kit      fakecloud.API
	handlers map[string]Handler
}

// A resource is a resourceSpec with its templates parsed, and with what it takes over from its service.
type resource struct {
	resourceSpec
	// kitPath starts the paths of its routes in the kit.
	kitPath                       string
	defaults                      jsonvalue.Object
	serverFields, tombstoneFields []field
	// links are its References and its Uses.
	links []link
	// forms match its ARNs and URLs.
	forms []form
}

// A field is a path and the template of its value.
type field struct {
	path string
	template.Template
}

// A link is a field that names another resource.
type link struct {
	path     string
	to       *resource
	isParent bool
}

// A form matches a text that can stand for an ID. It has a group for each of names.
type form struct {
	*regexp.Regexp
	names []string
}

// An action is an actionSpec with its templates parsed.
type action struct {
	actionSpec
	name string
	// resource is nil for one of the service's own actions, which only has a reply.
	resource *resource
	// route is for the REST protocols.
	route       route
	reply, item template.Template
}

func (s Service) name() string { return s.spec.Service }

func (s Service) resourceOf(kind string) *resource {
	if i := slices.IndexFunc(s.resources, func(r *resource) bool { return r.Kind == kind }); i >= 0 {
		return s.resources[i]
	}
	return nil
}

// kinds declares the service's resources to the cloud.
func (s Service) kinds() []fakecloud.Kind {
	if s.kit == nil {
		return nil
	}
	kinds := s.kit.Kinds()
	for i, r := range s.resources {
		// A resource with no word for either could not show that its create or its delete is still going on.
		kinds[i].Immediate = r.States[fakecloud.Creating] == "" && r.States[fakecloud.Deleting] == ""
		if len(r.Uses) > 0 {
			kinds[i].Uses = r.linkedFrom
		}
	}
	return kinds
}

// linkedFrom returns the resources that a stored one names.
func (r *resource) linkedFrom(stored fakecloud.Resource) []fakecloud.Key {
	var keys []fakecloud.Key
	for _, l := range r.links {
		ids, _ := jsonvalue.Decode(stored.Fields[l.idsField()])
		for _, id := range jsonvalue.Items(ids) {
			keys = append(keys, l.to.key(jsonvalue.Text(id)))
		}
	}
	return keys
}

func (r *resource) key(id string) fakecloud.Key { return fakecloud.Key{Kind: r.Kind, ID: id} }

// storesParams reports whether the action's parameters become the resource's fields.
func (a *action) storesParams() bool {
	return a.Handler == "" && (a.Does == create || (a.Does == update && !a.changesFields()))
}

func (a actionSpec) changesFields() bool { return len(a.Sets)+len(a.Adds)+len(a.Removes) > 0 }

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
