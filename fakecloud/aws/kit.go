package aws

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/mistake"
	"github.com/soaksim/soaksim/fakecloud/rest"
)

// The kit is a description for package rest, with one collection for each resource and one route for each action. It
// stores, filters, pages and refuses what is not covered. This package only translates to it and from it.

// These are the fields in which the kit keeps or shows what is not the caller's. No parameter of AWS starts as they do.
const (
	ownPrefix     = "_"
	idField       = "_id"
	stateField    = "_state"
	phaseField    = "_phase"
	tagsField     = "_tags"
	createdField  = "_created"
	updatedField  = "_updated"
	deployedField = "_deployed"
)

// These are the kit's routes for what is only a step of an action.
const (
	readStep    = "_read"
	recoverStep = "_recover"
)

// tokenHeader carries the token of a create to the kit.
const tokenHeader = "Soaksim-Token"

// sdkHeaders are those that AWS's SDKs send of their own accord.
var sdkHeaders = []string{"Amz-Sdk-*", "X-Amz-Content-Sha256", "X-Amz-Date", "X-Amz-Security-Token", "X-Amz-Target", "X-Amz-User-Agent", "X-Amzn-Query-Mode", "X-Amzn-Trace-Id"}

// idsField returns the field in which a resource keeps the IDs that a link names.
func (l link) idsField() string { return ownPrefix + strings.ReplaceAll(l.path, ".", "/") + " IDs" }

// kitRoute returns the route of the kit for an action or a step. It has an {id} unless it is for a create or a list.
func (s Service) kitRoute(r *resource, method, name string, hasID bool) string {
	path := r.kitPath + "/" + name
	if !s.spec.Global {
		path += "/{region}"
	}
	if hasID {
		path += "/{id}"
	}
	return method + " " + path
}

func (s Service) kitRouteOf(a *action) string {
	method := http.MethodPost
	if a.Whole {
		method = http.MethodPut
	}
	return s.kitRoute(a.resource, method, a.name, a.Does != create && a.Does != list)
}

// compileKit makes the kit, and notes each mistake that package rest finds in it at its place in the file.
func (c *compiler) compileKit() {
	api := rest.API{
		Strict: true, Hosts: []string{c.name()}, Scopes: []string{"region"}, TokenHeader: tokenHeader,
		IgnoredHeaders: slices.Concat(sdkHeaders, c.spec.IgnoredHeaders),
	}
	var places []string
	for i, r := range c.resources {
		collection := c.collectionOf(r)
		for _, a := range c.actions {
			if a.resource == r && a.Handler == "" {
				places = append(places, fmt.Sprintf("collections[%d].actions[%d]", i, len(collection.Actions)), resourceAt(i)+".actions."+a.name)
				collection.Actions = append(collection.Actions, c.kitAction(a))
				api.IgnoredHeaders = append(api.IgnoredHeaders, partsOf("header", a.templates())...)
			}
		}
		api.Collections = append(api.Collections, collection)
	}
	var err error
	c.kit, err = api.Compile()
	found, _ := errors.AsType[mistake.List](err)
	inFile := strings.NewReplacer(append(places, "collections[", "resources[")...)
	for _, m := range found {
		c.require(false, inFile.Replace(m.Path), "%s", strings.TrimPrefix(m.Message, "collection "))
	}
}

func (c *compiler) collectionOf(r *resource) rest.Collection {
	collection := rest.Collection{
		Kind: r.Kind, Get: c.kitRoute(r, http.MethodPost, readStep, true), ListEnvelope: "items",
		IDField: idField, NameField: cmp.Or(r.Unique, ownPrefix), IDs: r.IDs, IDPrefix: r.IDPrefix,
		TagsField: tagsField, StateField: r.stateField(), States: r.States, DriftField: r.DriftField, Immutable: r.Immutable, ShownAs: r.ShownAs,
		ServerFields:      map[string]string{createdField: `"{created.millis}"`, updatedField: `"{updated.millis}"`},
		Replies:           map[rest.Verb]string{rest.Delete: `"{resource}"`},
		DeletedWithParent: r.DeletedWithParent, Defaults: map[string]string{}, References: map[string]string{},
	}
	switch {
	case r.ID != "":
		collection.NameField = idField
	case r.Unique != "" && c.spec.Global:
		collection.UniqueNames = true
	case r.Unique != "":
		collection.UniqueWithin = []string{"region"}
	}
	for path, value := range r.defaults {
		collection.Defaults[path] = jsonvalue.Encode(value)
	}
	for _, l := range r.links {
		if l.isParent {
			collection.References[l.idsField()] = l.to.Kind
		}
	}
	for _, s := range r.Selectors {
		field, _ := r.selects(s)
		collection.Selectors = append(collection.Selectors, rest.Selector{Body: s.Param, Field: field, Match: s.Match})
	}
	if p := r.Paging; p != nil {
		collection.Paging = &rest.Paging{
			By: rest.ByCursor, Param: p.Param, SizeParam: p.SizeParam, Size: cmp.Or(p.Size, defaultPageSize),
			Body: `{"next": "{next}", "more": "{more}", "size": "{size}"}`,
		}
	}
	if soft := r.SoftDelete; soft != nil {
		collection.SoftDelete = &rest.SoftDelete{
			Retention: soft.Retention, Visible: soft.Visible, Fields: map[string]string{phaseField: `"deleted"`},
			Recover: c.kitRoute(r, http.MethodPost, recoverStep, true),
		}
	}
	return collection
}

const defaultPageSize = 100

func (r *resource) stateField() string { return cmp.Or(r.StateField, stateField) }

func (c *compiler) kitAction(a *action) rest.Action {
	given := rest.Action{Route: c.kitRouteOf(a), IgnoredParams: a.usedParams(), Sets: forKit(a.Sets), Adds: forKit(a.Adds), Removes: forKit(a.Removes)}
	switch {
	case a.changesFields() || a.Does == restore:
	case a.Does == tag || a.Does == untag:
		given.Does = rest.Update
	default:
		given.Does = rest.Verb(a.Does)
	}
	return given
}

// forKit fills in the placeholder that package rest does not know.
func forKit(templates map[string]string) map[string]string {
	filled := maps.Clone(templates)
	for path, text := range filled {
		filled[path] = withAccount(text)
	}
	return filled
}
