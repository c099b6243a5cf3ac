package kube

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

// aggregatedMedia is the media type of aggregated discovery, which describes all groups and
// their resources in one document.
const aggregatedMedia = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

// modelledVersion is the release against which the model is tested.
var modelledVersion = version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.3+soaksim"}

// A discoveryKey identifies a discovery document: its URL path, and whether it is in the
// aggregated format or in the older one.
type discoveryKey struct {
	path       string
	aggregated bool
}

// Discover answers a request whose Verb is Discovery. Any goroutine may call it.
func (t *Types) Discover(r *Request) *Response {
	if doc, ok := t.discovery[discoveryKey{path: r.path, aggregated: true}]; ok && r.format == formatAggregated {
		return &Response{Code: http.StatusOK, body: doc, mediaType: aggregatedMedia}
	}
	if doc, ok := t.discovery[discoveryKey{path: r.path}]; ok {
		return &Response{Code: http.StatusOK, body: doc}
	}
	return Failure(noSuchPath())
}

// discoveryDocuments encodes every discovery document, in both formats.
func discoveryDocuments(resources []*resource) map[discoveryKey][]byte {
	groups := groupResources(resources)
	coreGroup, namedGroups := groups[0], groups[1:]
	encodeAggregated := func(items []discoveryv2.APIGroupDiscovery) []byte {
		return encode(discoveryv2.APIGroupDiscoveryList{
			TypeMeta: metav1.TypeMeta{Kind: "APIGroupDiscoveryList", APIVersion: discoveryv2.SchemeGroupVersion.String()},
			Items:    items,
		})
	}
	docs := map[discoveryKey][]byte{
		{path: "/version"}: encode(modelledVersion),
		{path: "/api"}:     encode(metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}),
		{path: "/api/v1"}:  encode(legacyResources("v1", coreGroup.Versions[0])),

		{path: "/api", aggregated: true}:  encodeAggregated([]discoveryv2.APIGroupDiscovery{coreGroup}),
		{path: "/apis", aggregated: true}: encodeAggregated(namedGroups),
	}
	all := metav1.APIGroupList{TypeMeta: v1TypeMeta("APIGroupList")}
	for _, g := range namedGroups {
		group := metav1.APIGroup{Name: g.Name}
		for _, v := range g.Versions {
			gv := path.Join(g.Name, v.Version)
			group.Versions = append(group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: gv, Version: v.Version})
			docs[discoveryKey{path: "/apis/" + gv}] = encode(legacyResources(gv, v))
		}
		group.PreferredVersion = group.Versions[0]
		all.Groups = append(all.Groups, group)
		group.TypeMeta = v1TypeMeta("APIGroup")
		docs[discoveryKey{path: "/apis/" + g.Name}] = encode(group)
	}
	docs[discoveryKey{path: "/apis"}] = encode(all)
	return docs
}

// groupResources arranges resources by API group and version. The core group comes first, and
// each group's preferred version comes first within it.
func groupResources(resources []*resource) []discoveryv2.APIGroupDiscovery {
	sorted := slices.SortedFunc(slices.Values(resources), func(a, b *resource) int {
		return cmp.Or(
			cmp.Compare(a.gvk.Group, b.gvk.Group),
			version.CompareKubeAwareVersionStrings(b.gvk.Version, a.gvk.Version),
			cmp.Compare(a.names.Plural, b.names.Plural))
	})
	var groups []discoveryv2.APIGroupDiscovery
	for _, res := range sorted {
		if len(groups) == 0 || groups[len(groups)-1].Name != res.gvk.Group {
			groups = append(groups, discoveryv2.APIGroupDiscovery{ObjectMeta: metav1.ObjectMeta{Name: res.gvk.Group}})
		}
		g := &groups[len(groups)-1]
		if len(g.Versions) == 0 || g.Versions[len(g.Versions)-1].Version != res.gvk.Version {
			g.Versions = append(g.Versions, discoveryv2.APIVersionDiscovery{Version: res.gvk.Version, Freshness: discoveryv2.DiscoveryFreshnessCurrent})
		}
		v := &g.Versions[len(g.Versions)-1]
		v.Resources = append(v.Resources, describeResource(res))
	}
	return groups
}

// describeResource returns a resource's entry in aggregated discovery.
func describeResource(res *resource) discoveryv2.APIResourceDiscovery {
	kind := metav1.GroupVersionKind(res.gvk)
	d := discoveryv2.APIResourceDiscovery{
		Resource:         res.names.Plural,
		SingularResource: res.names.Singular,
		ShortNames:       res.names.ShortNames,
		Categories:       res.names.Categories,
		ResponseKind:     &kind,
		Scope:            discoveryv2.ScopeCluster,
		Verbs:            res.verbs(""),
	}
	if res.namespaced {
		d.Scope = discoveryv2.ScopeNamespace
	}
	// The first key is "", which stands for the object itself.
	for _, sub := range slices.Sorted(maps.Keys(res.subresources))[1:] {
		d.Subresources = append(d.Subresources, discoveryv2.APISubresourceDiscovery{Subresource: sub, ResponseKind: &kind, Verbs: res.verbs(sub)})
	}
	return d
}

var (
	objectVerbs    = []string{"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}
	namespaceVerbs = []string{"create", "delete", "get", "list", "patch", "update", "watch"}
	statusVerbs    = []string{"get", "patch", "update"}
)

// verbs returns the verbs that a subresource supports, or the resource itself if subresource
// is empty.
func (r *resource) verbs(subresource string) []string {
	switch {
	case subresource == subStatus:
		return statusVerbs
	case subresource == subFinalize:
		return []string{"update"}
	case r.gvk == accessReviewKind:
		return []string{"create"}
	case r.isNamespace():
		return namespaceVerbs
	default:
		return objectVerbs
	}
}

// legacyResources converts one version's resources from the aggregated format to the older
// one.
func legacyResources(groupVersion string, v discoveryv2.APIVersionDiscovery) metav1.APIResourceList {
	list := metav1.APIResourceList{TypeMeta: v1TypeMeta("APIResourceList"), GroupVersion: groupVersion}
	for _, r := range v.Resources {
		namespaced := r.Scope == discoveryv2.ScopeNamespace
		list.APIResources = append(list.APIResources, metav1.APIResource{
			Name: r.Resource, SingularName: r.SingularResource, Namespaced: namespaced,
			Kind: r.ResponseKind.Kind, Verbs: r.Verbs, ShortNames: r.ShortNames, Categories: r.Categories,
		})
		for _, sub := range r.Subresources {
			list.APIResources = append(list.APIResources, metav1.APIResource{
				Name: r.Resource + "/" + sub.Subresource, Namespaced: namespaced, Kind: r.ResponseKind.Kind, Verbs: sub.Verbs,
			})
		}
	}
	return list
}
