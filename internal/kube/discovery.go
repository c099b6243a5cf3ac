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

const aggregatedMedia = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

// modelledVersion is the release against which the model is tested.
var modelledVersion = version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.3+soaksim"}

type discoveryKey struct {
	path       string
	aggregated bool
}

// Discover answers a request whose Verb is Discovery. Any goroutine may call it.
func (t *Types) Discover(r *Request) *Response {
	if doc, ok := t.discovery[discoveryKey{r.path, true}]; ok && r.format == formatAggregated {
		return &Response{Code: http.StatusOK, body: doc, media: aggregatedMedia}
	}
	if doc, ok := t.discovery[discoveryKey{r.path, false}]; ok {
		return &Response{Code: http.StatusOK, body: doc}
	}
	return Failure(noSuchPath())
}

func discoveryDocuments(resources []*resource) map[discoveryKey][]byte {
	groups := aggregate(resources)
	listOf := func(items []discoveryv2.APIGroupDiscovery) []byte {
		return encode(discoveryv2.APIGroupDiscoveryList{
			TypeMeta: metav1.TypeMeta{Kind: "APIGroupDiscoveryList", APIVersion: discoveryv2.SchemeGroupVersion.String()},
			Items:    items,
		})
	}
	docs := map[discoveryKey][]byte{
		{"/version", false}: encode(modelledVersion),
		{"/api", false}:     encode(metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}),
		{"/api/v1", false}:  encode(legacyResources("v1", groups[0].Versions[0])),
		{"/api", true}:      listOf(groups[:1]),
		{"/apis", true}:     listOf(groups[1:]),
	}
	all := metav1.APIGroupList{TypeMeta: metaType("APIGroupList")}
	for _, g := range groups[1:] {
		group := metav1.APIGroup{Name: g.Name}
		for _, v := range g.Versions {
			gv := path.Join(g.Name, v.Version)
			group.Versions = append(group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: gv, Version: v.Version})
			docs[discoveryKey{"/apis/" + gv, false}] = encode(legacyResources(gv, v))
		}
		group.PreferredVersion = group.Versions[0]
		all.Groups = append(all.Groups, group)
		group.TypeMeta = metaType("APIGroup")
		docs[discoveryKey{"/apis/" + g.Name, false}] = encode(group)
	}
	docs[discoveryKey{"/apis", false}] = encode(all)
	return docs
}

// aggregate puts the core group first, and each group's preferred version first.
func aggregate(resources []*resource) []discoveryv2.APIGroupDiscovery {
	var groups []discoveryv2.APIGroupDiscovery
	for _, res := range slices.SortedFunc(slices.Values(resources), func(a, b *resource) int {
		return cmp.Or(
			cmp.Compare(a.gvk.Group, b.gvk.Group),
			version.CompareKubeAwareVersionStrings(b.gvk.Version, a.gvk.Version),
			cmp.Compare(a.names.Plural, b.names.Plural))
	}) {
		if len(groups) == 0 || groups[len(groups)-1].Name != res.gvk.Group {
			groups = append(groups, discoveryv2.APIGroupDiscovery{ObjectMeta: metav1.ObjectMeta{Name: res.gvk.Group}})
		}
		g := &groups[len(groups)-1]
		if len(g.Versions) == 0 || g.Versions[len(g.Versions)-1].Version != res.gvk.Version {
			g.Versions = append(g.Versions, discoveryv2.APIVersionDiscovery{Version: res.gvk.Version, Freshness: discoveryv2.DiscoveryFreshnessCurrent})
		}
		v := &g.Versions[len(g.Versions)-1]
		v.Resources = append(v.Resources, describe(res))
	}
	return groups
}

func describe(res *resource) discoveryv2.APIResourceDiscovery {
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

func legacyResources(groupVersion string, v discoveryv2.APIVersionDiscovery) metav1.APIResourceList {
	list := metav1.APIResourceList{TypeMeta: metaType("APIResourceList"), GroupVersion: groupVersion}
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
